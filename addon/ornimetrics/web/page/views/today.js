// The day so far, under whatever needs attention.
import { get } from "../lib/api.js";
import { fill, h, redrawer } from "../lib/dom.js";
import { action } from "../lib/feedback.js";
import { clock, count, dayName, dayOf, longDay, number } from "../lib/format.js";
import { card, empty, figure, heading, link, meter, notice } from "../parts/blocks.js";
import { byHour } from "../parts/chart.js";
import { healthNotices, healthOf, healthSummary, sourcesOf } from "../parts/health.js";
import { visitRow } from "../parts/visit-card.js";
import { openVisit } from "../parts/visit-detail.js";
import { VisitList } from "../parts/visit-list.js";
import { welfareFlag } from "../parts/welfare.js";

const MAX_TO_REVIEW = 20;
const MAX_FLAGS = 2;
const ROWS = 15;

function figures(today) {
  return [
    figure(number(today.seen), "bird visits seen"),
    figure(number(today.heard), "songs and calls heard"),
    figure(number(today.species.filter((one) => one.confirmed).length), "species"),
    figure(number(today.rodents_tonight), "rodent visits tonight", today.rodents_tonight ? "danger" : ""),
  ];
}

function summaries({ species, hours }) {
  const most = species[0] && species[0].sight + species[0].sound;
  const row = ({ species: name, common_name, sight, sound, confirmed }) =>
    h(
      "li",
      h(
        "a",
        { href: `#/species/${encodeURIComponent(name)}` },
        common_name,
        !confirmed && h("small.muted", " unconfirmed"),
      ),
      h("span.muted", number(sight + sound)),
      meter((sight + sound) / most, common_name),
    );
  return [
    card("By hour", byHour(hours)),
    card("Who came", species.length ? h("ol.shares", species.map(row)) : h("p.muted", "No bird has been named yet.")),
  ];
}

function alerts({ flags, intruders, waiting }, refresh) {
  const intruder = ({ visit, label, source_name, started, open }) =>
    notice(
      "danger",
      [
        h("strong", label),
        ` at ${source_name}, ${open ? "now" : `${dayName(dayOf(started)).toLowerCase()} at ${clock(started)}`}.`,
      ],
      link(`visits/${visit}`, "Look"),
    );
  const many = waiting > MAX_TO_REVIEW ? `Over ${MAX_TO_REVIEW} visits` : count(waiting, "visit");
  return [
    flags.slice(0, MAX_FLAGS).map((flag) => welfareFlag(flag, refresh)),
    intruders.map(intruder),
    waiting > 0 && notice("info", `${many} to review.`, link("review", "Review")),
  ];
}

async function timeline(page, day) {
  const element = h("div.timeline");
  const nothing = empty("bird", "No visitor yet today", "Each one appears here as it arrives.");
  const more = action("button.centred", "Show earlier", () => list.loadMore());
  const samples = h("small.muted", "Visits of the sample camera are not counted, and go when the station stops.");
  const list = new VisitList(page, { day }, draw, ROWS);
  function draw() {
    const rows = list.visits.map((visit) => list.element(visit, () => visitRow(visit, () => openVisit(visit, list))));
    fill(
      element,
      list.visits.some((visit) => visit.sample) && samples,
      rows.length ? rows : nothing,
      list.hasMore && more,
    );
  }
  await list.load();
  return element;
}

export default async function today(page) {
  const [status, { day }, { visits: any }] = await Promise.all([
    get("status"),
    get("today"),
    get("visits", { limit: 1 }),
  ]);
  if (!sourcesOf(status).length && !any.length) return location.replace("#/setup");

  const [state, health, attention, totals, side] = [
    h("div"),
    h("div.stack.close"),
    h("div.stack.close"),
    h("div.figures"),
    h("div.stack"),
  ];
  const [showState, showHealth] = [redrawer(state, healthSummary), redrawer(health, healthNotices)];
  const [showTotals, showSide] = [redrawer(totals, figures), redrawer(side, summaries)];
  const showAlerts = redrawer(attention, (data) => alerts(data, refresh));

  async function refresh() {
    const [counts, { hours }, { flags }, review] = await Promise.all([
      get("today"),
      get("activity", { days: 1 }),
      get("welfare"),
      get("visits", { review: true, limit: MAX_TO_REVIEW + 1 }),
    ]);
    if (counts.day !== day) return page.reload();
    showTotals(counts);
    showSide({ species: counts.species, hours });
    showAlerts({ flags, intruders: counts.intruders, waiting: review.visits.length });
  }

  async function checkHealth() {
    const now = healthOf(await get("status"));
    showState(now);
    showHealth(now);
  }

  const [visits] = await Promise.all([timeline(page, day), page.follow(refresh), page.repeat(3000, checkHealth)]);
  return [
    heading("Today", longDay(day), state),
    health,
    attention,
    totals,
    h("div.columns", card("Seen and heard", visits), side),
  ];
}
