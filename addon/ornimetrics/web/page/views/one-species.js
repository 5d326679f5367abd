// One species: its best pictures and recording, when to expect it, and its visits.
import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { clock, date, number } from "../lib/format.js";
import { t } from "../lib/words.js";
import { card, empty, facts, heading, link, notice } from "../parts/blocks.js";
import { contactSheet } from "../parts/contact-sheet.js";
import { whenToExpect } from "../parts/habits.js";
import { lifeList } from "../parts/life-list.js";
import { dateAndTime, visitPicture } from "../parts/visit-card.js";
import { openVisit } from "../parts/visit-viewer.js";
import { activityCharts, compareYears } from "../parts/years.js";

const PICTURES = 5;

function gallery(visits) {
  const picture = (visit) => visitPicture(visit, () => openVisit(visit, { visits }), dateAndTime(visit));
  return visits.length > 0 && h("section.gallery", { "aria-label": t("Best pictures") }, visits.map(picture));
}

const recording = ([visit]) =>
  visit &&
  card(
    t("Best recording"),
    visitPicture(visit, () => openVisit(visit, { visits: [visit] }), dateAndTime(visit)),
    h("audio", { src: visit.media.recording, controls: true, preload: "metadata" }),
  );

function record(bird) {
  if (!bird) return notice("info", t("It is not on the life list. It joins when you confirm a real visit."));
  const individuals = `individuals?species=${encodeURIComponent(bird.species)}`;
  return card(
    null,
    facts({
      [t("Seen")]: number(bird.visits),
      [t("Heard")]: number(bird.heard),
      [t("First record")]: date(bird.first),
      [t("Latest")]: `${date(bird.last)}, ${clock(bird.last)}`,
    }),
    bird.visits > 0 && h("div.row", link(individuals, t("Its individuals"))),
  );
}

export default async function oneSpecies(page, species) {
  const { year } = page.query;
  const best = (sense, limit) => async () => (await get("highlights", { species, sense, limit })).visits;
  const figures = () =>
    Promise.all([
      lifeList().then((birds) => birds.find((one) => one.species === species)),
      get("activity", { species, year }),
      get("years", { species }),
    ]);
  const history = ([bird, activity, { years }]) => [
    h("div.pair", record(bird), bird && whenToExpect(activity.hours, years)),
    bird && [activityCharts(page, bird.first, activity, t("By hour")), compareYears(years)],
  ];
  const nothing = empty("bird", t("No visits"), t("This species has not been seen or heard here."));
  const [{ names }, pictures, sound, ...rest] = await Promise.all([
    get("names", { q: species }),
    page.live(best("sight", PICTURES), gallery),
    page.live(best("sound", 1), recording),
    page.live(figures, history),
    contactSheet(page, { species }, nothing),
  ]);
  const name = names.find((one) => one.species === species)?.local_name ?? species;
  return [heading(name, h("i", species)), h("div.columns", pictures, sound), rest];
}
