// The life list.
import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { addDays, date, dayOf } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { locale, t } from "../lib/words.js";
import { badge, empty, heading, photo } from "../parts/blocks.js";
import { choice } from "../parts/fields.js";
import { lifeList } from "../parts/life-list.js";
import { unlistedOffers, unlistedSpecies } from "../parts/unlisted.js";
import { activityCharts } from "../parts/years.js";

const ORDERS = {
  visits: [t("Most visits"), (one, other) => other.visits + other.heard - one.visits - one.heard],
  last: [t("Latest visit"), (one, other) => other.last.localeCompare(one.last)],
  first: [t("Newest species"), (one, other) => other.first.localeCompare(one.first)],
  name: [t("Name"), (one, other) => one.local_name.localeCompare(other.local_name, locale)],
};

function tile(bird) {
  const tally = [
    bird.visits > 0 && t("{count} seen", { count: bird.visits }),
    bird.heard > 0 && t("{count} heard", { count: bird.heard }),
  ];
  const isNew = dayOf(bird.first) > addDays(dayOf(), -7);
  return h(
    "a.tile",
    { href: `#/species/${encodeURIComponent(bird.species)}` },
    photo(bird.picture ?? bird.spectrogram, icon(bird.visits ? "bird" : "sound")),
    h(
      "span.caption",
      h("strong", bird.local_name),
      h("small.muted", tally.filter(Boolean).join(" · ")),
      h("small.muted", t("First {date}", { date: date(bird.first) })),
      h("small.muted", t("Last {date}", { date: date(bird.last) })),
    ),
    h("span.marks", isNew && badge(t("New"), "gold")),
  );
}

function draw(page, [birds, activity, unlisted]) {
  if (!birds.length) {
    const text = t("A species joins the list when the station is sure of it, or when you confirm it.");
    return [heading(t("Life list")), empty("bird", t("The first bird is still to come"), text)];
  }
  const order = Object.hasOwn(ORDERS, page.query.order) ? page.query.order : "visits";
  const sorting = { name: "order", value: order, onchange: ({ target }) => page.choose({ order: target.value }) };
  const options = Object.entries(ORDERS).map(([key, [text]]) => [key, text]);
  return [
    heading(
      t("Life list"),
      t("{count} species at this feeder", { count: birds.length }),
      choice(t("Order"), sorting, options),
    ),
    unlistedOffers(unlisted),
    h("div.tiles.large", birds.sort(ORDERS[order][1]).map(tile)),
    activityCharts(page, birds.map((bird) => bird.first).sort()[0], activity, t("All birds, by hour")),
  ];
}

export default function species(page) {
  const load = () => Promise.all([lifeList(), get("activity", { year: page.query.year }), unlistedSpecies()]);
  return page.live(load, (data) => draw(page, data));
}
