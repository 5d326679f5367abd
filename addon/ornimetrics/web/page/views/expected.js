// The birds that live here this week, and what can name each.
import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { t } from "../lib/words.js";
import { badge, card, empty, figure, heading, link } from "../parts/blocks.js";
import { lifeList } from "../parts/life-list.js";

// Each with the least range score that it takes.
const BANDS = [
  [0.3, t("Common")],
  [0.1, t("Less common")],
  [0, t("Scarce")],
];
const SIGHT = {
  models: [t("By sight"), "good"],
  taught: [t("By sight, as you taught it"), "good"],
  second_opinion: [t("By sight, in a clear picture"), ""],
};
const SOUND = {
  models: [t("By ear"), "heard"],
  taught: [t("By ear, as you taught it"), "heard"],
};
const NEEDS = {
  place: t("The station needs to know where it is."),
  use_range: t("The range model is turned off."),
};

function row(bird, recorded) {
  const name = recorded.has(bird.species)
    ? h("a", { href: `#/species/${encodeURIComponent(bird.species)}` }, bird.local_name)
    : bird.local_name;
  return h(
    "li",
    h("span.caption", h("strong", name), h("small.muted", bird.species)),
    badge(...(SIGHT[bird.sight] ?? [t("Must be taught by sight"), "warning"])),
    badge(...(SOUND[bird.sound] ?? [t("Must be taught by ear"), "warning"])),
  );
}

export default async function expected() {
  const [{ needs, species }, records] = await Promise.all([get("expected"), lifeList()]);
  const title = t("Birds to expect");
  if (needs) {
    return [heading(title), empty("bird", t("No list of local birds"), NEEDS[needs], link("settings", t("Settings")))];
  }
  const recorded = new Set(records.map((one) => one.species));
  const tally = (test) => species.filter(test).length;
  const band = (bird) => BANDS.find(([least]) => bird.occurrence >= least)[1];
  const section = ([, name]) => {
    const rows = species.filter((bird) => band(bird) === name).map((bird) => row(bird, recorded));
    return rows.length > 0 && card(name, h("ul.list.expected", rows));
  };
  return [
    heading(
      title,
      t("{count} species lives here this week|{count} species live here this week", { count: species.length }),
    ),
    h(
      "div.figures",
      figure(
        tally((bird) => bird.sight),
        t("Can be named by sight"),
      ),
      figure(
        tally((bird) => bird.sound),
        t("Can be named by ear"),
      ),
      figure(
        tally((bird) => !(bird.sight && bird.sound)),
        t("Must be taught"),
      ),
      figure(
        tally((bird) => recorded.has(bird.species)),
        t("On your life list"),
      ),
    ),
    h(
      "p.muted",
      t("To teach a species, correct a few of its visits. That also helps those that need a clear picture."),
    ),
    BANDS.map(section),
  ];
}
