// One species: its dates, its habits and its visits.
import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { clock, date, number } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { empty, facts, heading, link, notice, photo } from "../parts/blocks.js";
import { contactSheet } from "../parts/contact-sheet.js";
import { lifeList } from "../parts/life-list.js";
import { activityCharts, compareYears } from "../parts/years.js";

export default async function oneSpecies(page, species) {
  const [birds, activity, { years }, { names }, sheet] = await Promise.all([
    lifeList(),
    get("activity", { species, year: page.query.year }),
    get("years", { species }),
    get("names", { q: species }),
    contactSheet(page, { species }, empty("bird", "No visits", "This species has not been seen or heard here.")),
  ]);
  const bird = birds.find((one) => one.species === species);
  const title = heading(names.find((one) => one.species === species)?.common_name ?? species, h("i", species));
  if (!bird)
    return [title, notice("info", "It is not on the life list. It joins when you confirm a real visit."), sheet];
  const record = facts({
    Seen: number(bird.visits),
    Heard: number(bird.heard),
    "First record": date(bird.first),
    Latest: `${date(bird.last)}, ${clock(bird.last)}`,
  });
  const individuals = bird.visits > 0 && link(`individuals?species=${encodeURIComponent(species)}`, "Its individuals");
  return [
    h(
      "section.card.portrait",
      photo(bird.picture, icon(bird.visits ? "bird" : "sound")),
      h("div.stack", title, record, h("div.row", individuals)),
    ),
    activityCharts(page, bird.first, activity, "By hour"),
    compareYears(years),
    sheet,
  ];
}
