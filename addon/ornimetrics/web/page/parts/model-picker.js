// The models on offer for each role, with their licences.
import { changeSettings, get } from "../lib/api.js";
import { h, redrawer } from "../lib/dom.js";
import { action, confirmed } from "../lib/feedback.js";
import { bytes, percent } from "../lib/format.js";
import { roleName } from "../lib/roles.js";
import { t } from "../lib/words.js";
import { badge, notice } from "./blocks.js";

const OFF = "off";

/** What is wrong with a role's model, and what the station cannot do meanwhile. One that is off has only the latter. */
export function modelNote(state) {
  const words = [state?.problem, state?.cost].filter(Boolean).join(" ");
  return words && h("small", words);
}

/** One that is ready and has a problem stands in for the chosen model, which cannot be used. */
export function stateBadge({ model, state, progress, problem }) {
  if (state === "downloading") return badge(t("Downloading {share}", { share: percent(progress) }));
  if (state === "missing") return badge(t("Missing"), "danger");
  if (problem) return badge(t("Standing in"), "warning");
  return model === OFF ? badge(t("Off")) : badge(t("In use"), "good");
}

function agreed(model) {
  if (model.id === OFF)
    return confirmed(t("Turn off “{role}”?", { role: roleName(model.role) }), model.without, t("Turn it off"));
  const terms = [
    t("Its licence: {licence}.", { licence: model.licence }),
    !model.commercial && t("It may not be used commercially."),
    model.download_bytes > 0 && t("The station will download {size}.", { size: bytes(model.download_bytes) }),
  ];
  return confirmed(t("Use {name}?", { name: model.title }), terms.filter(Boolean).join(" "), t("Use it"), "primary");
}

function useButton(page, model) {
  async function use() {
    if (!(await agreed(model))) return;
    await changeSettings((settings) => ({
      models: { ...settings.models, [model.role]: model.default ? null : model.id },
    }));
    page.reload();
  }
  return action("button", t("Use"), use, {
    "aria-label": t("Use {name}", { name: model.title }),
    disabled: model.needs.length > 0,
  });
}

/** Models that suit this machine's hardware, for roles in which the user has chosen nothing yet. */
export function modelOffers(page, models) {
  const undecided = (role) => models.some((model) => model.role === role && model.default && model.chosen);
  const offer = (model) =>
    notice("info", [model.offer, h("small.muted", `${model.title} · ${model.licence}`)], useButton(page, model));
  return models.filter((model) => model.offer && undecided(model.role)).map(offer);
}

/** Returns the list, and the call that gives it the models' present states by role. */
export async function modelPicker(page) {
  const { models, folder, problems } = await get("models");

  function row(model, state) {
    const own = state?.model === model.id ? state : null;
    const about = [
      model.id !== OFF && model.licence,
      model.default && t("the default"),
      model.download_bytes > 0 && t("{size} to download", { size: bytes(model.download_bytes) }),
    ];
    const button = useButton(page, model);
    return h(
      "li",
      h(
        "div.caption",
        h("span.row.tight", h("strong", model.title), !model.commercial && badge(t("Non-commercial"), "warning")),
        h("small.muted", about.filter(Boolean).join(" · ")),
        model.needs.length > 0 &&
          h("small", t("It needs {files} in {folder}.", { files: model.needs.join(", "), folder })),
        model.chosen && modelNote(state),
      ),
      own && (model.chosen || own.problem) && stateBadge(own),
      !own && model.chosen && (state?.problem ? badge(t("Cannot be used"), "danger") : badge(t("Chosen"))),
      !model.chosen && button,
    );
  }

  const roles = [...new Set(models.map((model) => model.role))];
  const element = h("div.roles");
  const group = (role, state) => [
    h("h3", roleName(role)),
    h(
      "ul.list",
      models.filter((model) => model.role === role).map((model) => row(model, state)),
    ),
  ];
  const refused = Object.values(problems).map((problem) => notice("warning", problem));
  return [
    [modelOffers(page, models), refused, element],
    redrawer(element, (states) => roles.map((role) => group(role, states[role]))),
  ];
}
