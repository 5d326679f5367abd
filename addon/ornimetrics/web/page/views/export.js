// Downloads, and the picture for an e-paper panel.
import { address, get, request, send } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { action, confirmed } from "../lib/feedback.js";
import { addDays, bytes } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { t } from "../lib/words.js";
import { card, heading } from "../parts/blocks.js";
import { field, form } from "../parts/fields.js";

const FORMATS = {
  csv: [t("Spreadsheet (CSV)"), t("One row for each visit, seen or heard.")],
  ebird: [
    t("eBird record format"),
    t(
      "One checklist a day, of the species that are sure. eBird takes files of up to 1 MB, and has rules for unattended recordings: read them first.",
    ),
  ],
  "camtrap-dp": [
    "Camtrap DP",
    t("The cameras' visits with their pictures, for camera-trap research. Your place is rounded to about a kilometre."),
  ],
};

/** The browser saves the file as it streams. A refusal would be saved too, so that is found out first. */
async function download(url) {
  const { body } = await request(url);
  await body.cancel();
  h("a", { href: url, download: "" }).click();
}

function visits() {
  const option = ([value, [title, text]]) =>
    h(
      "label.toggle",
      h("input", { type: "radio", name: "format", value, checked: value === "csv" }),
      h("span", h("strong", title), h("small.muted", text)),
    );
  const days = h(
    "div.fields",
    field(t("From"), { type: "date", name: "from" }),
    field(t("To"), { type: "date", name: "to" }),
  );
  const content = [
    Object.entries(FORMATS).map(option),
    days,
    h("small.muted", t("Leave the days empty for everything.")),
  ];
  return form(content, h("button.primary", icon("download"), t("Download")), (data) => {
    const [since, last] = [data.get("from"), data.get("to")];
    if (last && since > last) throw new Error(t("The first day is after the last."));
    return download(address(`exports/${data.get("format")}`, { since, until: last && addDays(last, 1) }));
  });
}

function panel() {
  const key = h(
    "div.row",
    action("button", t("Show the panel's key"), async () => fill(key, h("code", (await get("panel")).key))),
  );
  return [
    h("img.panel", {
      src: address("today.png", { bits: 1 }),
      width: 250,
      height: 122,
      alt: t("Today's counts as a panel shows them"),
    }),
    h(
      "p.muted",
      t("An ESPHome panel can fetch {address} at any size. Its key opens this picture and nothing else.", {
        address: h("code", "api/v1/today.png"),
      }),
    ),
    key,
  ];
}

function captures(page, { count: windows, bytes: size }) {
  if (!windows)
    return h("p.muted", t("Turn on capture mode in the settings to collect pictures for training a detector."));
  async function clear() {
    if (!(await confirmed(t("Delete the captures?"), t("Visits and their pictures stay."), t("Delete")))) return;
    await send("DELETE", "captures");
    page.reload();
  }
  return [
    h(
      "p.muted",
      t(
        "{count} window that the detector saw ({size}), with your corrections, as a YOLO data set.|{count} windows that the detector saw ({size}), with your corrections, as a YOLO data set.",
        { count: windows, size: bytes(size) },
      ),
    ),
    h(
      "div.row",
      h("a.button", { href: address("captures/dataset"), download: "" }, icon("download"), t("Data set")),
      action("button", t("Delete"), clear),
    ),
  ];
}

export default async function exports(page) {
  const side = h(
    "div.stack",
    card(t("E-paper panel"), panel()),
    card(t("Training data"), captures(page, await get("captures"))),
  );
  return [
    heading(t("Export"), t("Your records are yours to take anywhere.")),
    h("div.pair", card(t("Visits"), visits()), side),
  ];
}
