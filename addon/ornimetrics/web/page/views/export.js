// Downloads, and the picture for an e-paper panel.
import { address, get, request, send } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { action, confirmed } from "../lib/feedback.js";
import { addDays, bytes, count } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { card, heading } from "../parts/blocks.js";
import { field, form } from "../parts/fields.js";

const FORMATS = {
  csv: ["Spreadsheet (CSV)", "One row for each visit, seen or heard."],
  ebird: [
    "eBird record format",
    "One checklist a day, of the species that are sure. eBird takes files of up to 1 MB, and has rules for unattended recordings: read them first.",
  ],
  "camtrap-dp": [
    "Camtrap DP",
    "The cameras' visits with their pictures, for camera-trap research. Your place is rounded to about a kilometre.",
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
    field("From", { type: "date", name: "from" }),
    field("To", { type: "date", name: "to" }),
  );
  const content = [Object.entries(FORMATS).map(option), days, h("small.muted", "Leave the days empty for everything.")];
  return form(content, h("button.primary", icon("download"), "Download"), (data) => {
    const [since, last] = [data.get("from"), data.get("to")];
    if (last && since > last) throw new Error("The first day is after the last.");
    return download(address(`exports/${data.get("format")}`, { since, until: last && addDays(last, 1) }));
  });
}

function panel() {
  const key = h(
    "div.row",
    action("button", "Show the panel's key", async () => fill(key, h("code", (await get("panel")).key))),
  );
  return [
    h("img.panel", {
      src: address("today.png", { bits: 1 }),
      width: 250,
      height: 122,
      alt: "Today's counts as a panel shows them",
    }),
    h(
      "p.muted",
      "An ESPHome panel can fetch ",
      h("code", "api/v1/today.png"),
      " at any size. Its key opens this picture and nothing else.",
    ),
    key,
  ];
}

function captures(page, { count: windows, bytes: size }) {
  if (!windows)
    return h("p.muted", "Turn on capture mode in the settings to collect pictures for training a detector.");
  async function clear() {
    if (!(await confirmed("Delete the captures?", "Visits and their pictures stay.", "Delete"))) return;
    await send("DELETE", "captures");
    page.reload();
  }
  return [
    h(
      "p.muted",
      `${count(windows, "window")} that the detector saw (${bytes(size)}), with your corrections, as a YOLO data set.`,
    ),
    h(
      "div.row",
      h("a.button", { href: address("captures/dataset"), download: "" }, icon("download"), "Data set"),
      action("button", "Delete", clear),
    ),
  ];
}

export default async function exports(page) {
  const side = h(
    "div.stack",
    card("E-paper panel", panel()),
    card("Training data", captures(page, await get("captures"))),
  );
  return [heading("Export", "Your records are yours to take anywhere."), h("div.pair", card("Visits", visits()), side)];
}
