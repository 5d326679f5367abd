// The day so far: its best picture, who came, and the latest visits.
import { get } from "../lib/api.js";
import { fill, h, redrawer } from "../lib/dom.js";
import { action } from "../lib/feedback.js";
import { addDays, clock, dayName, dayOf, longDay, number } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { t } from "../lib/words.js";
import { alertRow } from "../parts/alerts.js";
import { card, empty, figure, heading, link, photo } from "../parts/blocks.js";
import { byHour } from "../parts/chart.js";
import { healthNotices, healthOf, healthSummary, sourcesOf } from "../parts/health.js";
import { pictureOf, visitCard, visitPicture } from "../parts/visit-card.js";
import { VisitList } from "../parts/visit-list.js";
import { openVisit } from "../parts/visit-viewer.js";

const TILES = 12;

function hero({ visit, day }) {
  if (!visit) return null;
  const then = dayOf(visit.started);
  const words = `${then === day ? t("Best of the day") : dayName(then)} · ${clock(visit.started)}`;
  return visitPicture(visit, () => openVisit(visit, { visits: [visit] }), words, true);
}

function whoCame(species) {
  function face({ species: name, local_name, sight, sound, confirmed, picture }) {
    const tally = [sight > 0 && t("{count} seen", { count: sight }), sound > 0 && t("{count} heard", { count: sound })];
    return h(
      "a.face",
      { href: `#/species/${encodeURIComponent(name)}` },
      photo(picture, icon(sight ? "bird" : "sound")),
      h("strong", local_name),
      h("small.muted", [...tally, !confirmed && t("unconfirmed")].filter(Boolean).join(" · ")),
    );
  }
  return species.length > 0 && h("section.stack.close", h("h2", t("Who came")), h("div.faces", species.map(face)));
}

function figures({ seen, heard, species, rodents_tonight: rodents, hours }) {
  const kinds = species.filter((one) => one.confirmed).length;
  return [
    h(
      "div.figures",
      figure(number(seen), t("bird visit seen|bird visits seen", { count: seen })),
      figure(number(heard), t("song or call heard|songs and calls heard", { count: heard })),
      figure(number(kinds), t("species", { count: kinds })),
      figure(
        number(rodents),
        t("rodent visit tonight|rodent visits tonight", { count: rodents }),
        rodents ? "danger" : "",
      ),
    ),
    seen + heard > 0 && card(t("By hour"), byHour(hours)),
  ];
}

function latestVisits(review) {
  const [element, grid] = [h("section.stack.close"), h("div.tiles.latest")];
  const title = h("header.heading", h("h2", t("Seen and heard")), review);
  const nothing = empty("bird", t("No visitor yet today"), t("Each one appears here as it arrives."));
  const more = action("button.centred", t("Show earlier"), () => list.loadMore());
  const samples = h("small.muted", t("Visits of the sample camera are not counted, and go when the station stops."));
  const list = new VisitList({ animals: true }, draw, { pageSize: TILES });
  function draw() {
    const tiles = list.elements((visit) => visitCard(visit, () => openVisit(visit, list)));
    const hasSamples = list.visits.some((visit) => visit.sample);
    fill(element, title, hasSamples && samples, tiles.length ? fill(grid, tiles) : nothing, list.hasMore && more);
  }
  return [element, list];
}

/** Before the day's first picture, yesterday's stays up. */
async function bestVisit(best, day) {
  if (best[0]?.picture) return best[0];
  return (await get("highlights", { day: addDays(day, -1), sense: "sight", limit: 1 })).visits[0] ?? best[0];
}

export default async function today(page) {
  const [status, { visits: any }] = await Promise.all([get("status"), get("visits", { limit: 1 })]);
  if (!sourcesOf(status).length && !any.length) return location.replace("#/setup");

  const part = (draw, selector = "div.stack") => {
    const element = h(selector);
    return { element, show: redrawer(element, draw) };
  };
  const date = part(longDay, "span");
  const state = part(healthSummary, "div");
  const review = part((count) => count > 0 && link("review", t("{count} to review", { count })), "div");
  const [alerts, best, faces, waiting, totals] = [alertRow(), hero, whoCame, healthNotices, figures].map((one) =>
    part(one),
  );
  const [visits, list] = latestVisits(review.element);
  const trouble = { problems: [], sources: [], intruders: [], flags: [] };

  async function refresh() {
    const [counts, { hours }, { flags }, { total }] = await Promise.all([
      get("today"),
      get("activity", { days: 1 }),
      get("welfare"),
      get("visits/count", { review: true }),
    ]);
    const { day, intruders, species } = counts;
    alerts.show(Object.assign(trouble, { intruders, flags }));
    list.filter.day = day;
    const [{ visits: each }] = await Promise.all([get("highlights/species", { day, limit: 500 }), list.load()]);
    const pictures = new Map(each.map((visit) => [visit.species, pictureOf(visit)]));
    best.show({ visit: await bestVisit(each, day), day });
    faces.show(species.map((one) => ({ ...one, picture: pictures.get(one.species) })));
    date.show(day);
    review.show(total);
    totals.show({ ...counts, hours });
  }

  async function checkHealth() {
    const now = healthOf(await get("status"));
    const isFault = ({ tone }) => tone !== "info";
    state.show(now);
    alerts.show(Object.assign(trouble, { problems: now.problems, sources: now.sources.filter(isFault) }));
    waiting.show({ sources: now.sources.filter((one) => !isFault(one)), downloads: now.downloads });
  }

  await Promise.all([page.follow(refresh), page.repeat(3000, checkHealth)]);
  return [
    heading(t("Today"), date.element, state.element),
    alerts.element,
    h("div.columns", best.element, faces.element),
    waiting.element,
    visits,
    totals.element,
  ];
}
