// The contact sheet, with its filters.
import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { percent } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { KINDS, kindName } from "../lib/kinds.js";
import { locale, t } from "../lib/words.js";
import { empty, heading, link } from "../parts/blocks.js";
import { contactSheet } from "../parts/contact-sheet.js";
import { choice, dayFilter } from "../parts/fields.js";

const atLeast = (least) => [t("{percent} or more", { percent: percent(least) }), { min_confidence: least }];
const atMost = (most) => [t("{percent} or less", { percent: percent(most) }), { max_confidence: most }];
const CONFIDENCES = {
  from90: atLeast(0.9),
  from80: atLeast(0.8),
  from70: atLeast(0.7),
  to80: atMost(0.8),
  to60: atMost(0.6),
};

export default async function visits(page) {
  const { day, species, kind, source, sense, confidence, favourite } = page.query;
  const filter = { day, species, kind, source, sense, confidence, favourite };
  const filtered = Object.values(filter).some(Boolean);
  const nothing = filtered
    ? empty("grid", t("No visit fits"), t("Try another day, or fewer filters."), link("visits", t("Show all")))
    : empty("grid", t("No visits yet"), t("Every animal that is seen or heard gets a place here."));
  const [sheet, lifeList, status] = await Promise.all([
    contactSheet(page, { ...filter, confidence: null, ...CONFIDENCES[confidence]?.[1] }, nothing),
    get("species"),
    get("status"),
  ]);

  const control = (name) => ({
    name,
    value: filter[name] ?? "",
    onchange: ({ target }) => page.choose({ [name]: target.value }),
  });
  function select(label, name, options) {
    const unlisted =
      filter[name] && !options.some(([value]) => value === filter[name]) ? [[filter[name], filter[name]]] : [];
    return choice(label, control(name), [["", t("Any")], ...unlisted, ...options]);
  }
  const birds = [...lifeList.species, ...lifeList.unconfirmed]
    .map((one) => [one.species, one.local_name])
    .sort((one, other) => one[1].localeCompare(other[1], locale));
  const sources = [
    ...Object.entries({ ...status.microphones, ...status.cameras }).map(([id, one]) => [id, one.name]),
    ...Object.entries(status.removed_sources).map(([id, name]) => [id, t("{name} (removed)", { name })]),
  ];
  const starred = {
    name: "favourite",
    "aria-pressed": String(Boolean(favourite)),
    onclick: () => page.choose({ favourite: !favourite }),
  };
  const unfold = ({ currentTarget: button }) => (button.ariaExpanded = String(button.ariaExpanded !== "true"));
  return [
    heading(
      t("Visits"),
      null,
      filtered && link("visits", t("Clear filters"), "plain"),
      h("button.brief", starred, icon("star"), h("span", t("Favourites"))),
      h(
        "button.brief.unfolds",
        { onclick: unfold, "aria-expanded": String(filtered) },
        icon("sliders"),
        h("span", t("Filters")),
      ),
    ),
    h(
      "div.filters",
      { role: "search" },
      dayFilter(page, t("Day"), "day"),
      select(t("Species"), "species", birds),
      select(t("Kind"), "kind", [...KINDS.map((one) => [one, kindName(one)]), ["nothing", t("Not an animal")]]),
      select(t("Source"), "source", sources),
      select(t("Sense"), "sense", [
        ["sight", t("Seen")],
        ["sound", t("Heard")],
      ]),
      select(
        t("Confidence"),
        "confidence",
        Object.entries(CONFIDENCES).map(([key, [text]]) => [key, text]),
      ),
    ),
    sheet,
  ];
}
