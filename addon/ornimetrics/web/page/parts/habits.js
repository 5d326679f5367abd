// When to expect a species, going by its visits here.
import { h } from "../lib/dom.js";
import { hourName, monthName } from "../lib/format.js";
import { t } from "../lib/words.js";
import { card } from "./blocks.js";

const MIN_VISITS = 5;
const MOST = 2 / 3;
const visitsIn = ({ sight, sound }) => sight + sound;
const sum = (counts) => counts.reduce((all, one) => all + one, 0);

/** The shortest run of hours that holds most visits. An owl's runs past midnight. */
function usualHours(counts) {
  for (let length = 1; ; length++) {
    const runs = counts.map((_, from) => sum([...counts, ...counts].slice(from, from + length)));
    const from = runs.indexOf(Math.max(...runs));
    if (runs[from] >= sum(counts) * MOST) return { from: hourName(from), to: hourName((from + length) % 24) };
  }
}

export function whenToExpect(hours, years) {
  const counts = hours.map(visitsIn);
  const months = Array.from({ length: 12 }, (_, index) => sum(years.map((year) => visitsIn(year.months[index]))));
  function month(count, index) {
    const title = t("{count} visit|{count} visits", { count });
    const shade = count > 0 && h("i.sight", { style: { opacity: 0.3 + (0.7 * count) / Math.max(...months) } });
    return h("li", { title }, h("span", shade), monthName(index + 1), h("span.unseen", title));
  }
  return card(
    t("When to expect it"),
    sum(counts) < MIN_VISITS
      ? h("p.muted", t("It has come too seldom to tell its hours."))
      : h("p", t("It mostly comes between {from} and {to}.", usualHours(counts))),
    h("div", h("h3", t("The months in which it has come")), h("ol.months", months.map(month))),
  );
}
