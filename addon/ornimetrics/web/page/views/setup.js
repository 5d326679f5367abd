// The first run, and later the list of cameras and microphones.
import { changeSource, get, send } from "../lib/api.js";
import { h, redrawer } from "../lib/dom.js";
import { action, confirmed } from "../lib/feedback.js";
import { icon } from "../lib/icons.js";
import { roleName } from "../lib/roles.js";
import { t } from "../lib/words.js";
import { card, heading, link, meter } from "../parts/blocks.js";
import { fileDrop } from "../parts/file-drop.js";
import { sourceBadge } from "../parts/health.js";
import { modelNote, modelOffers, stateBadge } from "../parts/model-picker.js";
import { placeForm } from "../parts/setting-form.js";
import { openSourceForm } from "../parts/source-form.js";

function sourceRow(page, group, source, state, editable) {
  async function remove() {
    if (
      !(await confirmed(
        t("Remove {name}?", source),
        t("Its entities leave Home Assistant. Its visits stay."),
        t("Remove"),
      ))
    )
      return;
    await changeSource(group, source.id, () => null);
    page.reload();
  }
  const buttons = [
    action("button.plain", icon("edit"), () => openSourceForm(group, source, page.reload), {
      "aria-label": t("Change {name}", source),
    }),
    action("button.plain", icon("trash"), remove, { "aria-label": t("Remove {name}", source) }),
  ];
  return h(
    "li",
    h(
      "div.caption",
      h("span.row.tight", h("strong", source.name), state && sourceBadge(state)),
      h("small.muted", editable ? source.source : t("{source} (from the command line)", source)),
      state?.reason && h("small", state.reason),
    ),
    editable && buttons,
  );
}

function modelRows(models) {
  const row = (one) =>
    h(
      "li",
      h(
        "div.caption",
        h("strong", roleName(one.role)),
        one.state === "downloading" && meter(one.progress, roleName(one.role)),
        modelNote(one),
      ),
      stateBadge(one),
    );
  return models.length
    ? h("ul.list", models.map(row))
    : h("p.muted", t("They are fetched once, when a camera, a microphone or a file first needs them."));
}

function welcome(page) {
  const trySample = () =>
    send("POST", "cameras", { name: t("Sample"), source: "sample" }).then(() => (location.hash = "#/today"));
  return h(
    "section.welcome",
    icon("bird"),
    h("h1", { tabindex: -1 }, t("Who comes to your feeder?")),
    h(
      "p",
      t(
        "Point a camera at it, and Ornimetrics names each bird and tells you when a rat turns up. Nothing leaves the house.",
      ),
    ),
    h(
      "div.row",
      action("button.primary", t("Add your camera"), () => openSourceForm("cameras", {}, page.reload)),
      action("button", t("Try the sample camera"), trySample),
    ),
  );
}

export default async function setup(page) {
  const [{ settings, effective }, offered] = await Promise.all([get("settings"), get("models")]);
  const updates = [];

  function sources(group, title, adding, text) {
    const list = h("ul.list");
    const stored = (source) => (settings[group] ?? []).some((one) => one.id === source.id);
    const show = redrawer(list, (states) =>
      effective[group].map((one, index) => sourceRow(page, group, one, states[index], stored(one))),
    );
    const steady = (state) => state && { can_tell: state.can_tell, reason: state.reason, problems: state.problems };
    updates.push((status) => show(effective[group].map((one) => steady(status[group][one.id]))));
    const add = action("button", [icon("plus"), adding], () => openSourceForm(group, {}, page.reload));
    return card(title, effective[group].length ? list : h("p.muted", text), h("div.row", add));
  }

  const models = h("div");
  const showModels = redrawer(models, modelRows);
  const cards = [
    sources(
      "cameras",
      t("Cameras"),
      t("Add a camera"),
      t("A network or USB camera close to the feeder. With infrared, it sees rats at night too."),
    ),
    sources(
      "microphones",
      t("Microphones"),
      t("Add a microphone"),
      t("Optional. A microphone names the birds that sing nearby but never land."),
    ),
    card(t("Place"), placeForm(effective.place)),
    card(t("Models"), modelOffers(page, offered.models), models),
  ];
  await page.repeat(1500, async () => {
    const status = await get("status");
    for (const update of updates) update(status);
    showModels(Object.values(status.models));
  });
  const first = !effective.cameras.length && !effective.microphones.length;
  const top = first
    ? welcome(page)
    : heading(t("Set up"), null, effective.cameras.length > 0 && link("live", t("Watch live"), "primary"));
  return [top, h("div.pair", cards), first && card(t("Or try a file"), fileDrop)];
}
