// Choosing a year for the charts, and comparing a species' years.
import { h } from "../lib/dom.js";
import { dayOf, monthName, shortDay } from "../lib/format.js";
import { t } from "../lib/words.js";
import { card } from "./blocks.js";
import { bars, byHour, byWeek, seenAndHeard } from "./chart.js";
import { choice } from "./fields.js";

/** The charts of `activity`, with a choice of every year since the time `first`. */
export function activityCharts(page, first, { hours, weeks }, hourTitle) {
  const [from, to] = [dayOf(first), dayOf()].map((day) => Number(day.slice(0, 4)));
  const years = Array.from({ length: to - from + 1 }, (_, back) => [to - back, to - back]);
  const { year = "" } = page.query;
  const choosing = { name: "year", value: year, onchange: ({ target }) => page.choose({ year: target.value }) };
  return [
    h("div.row", choice(t("Year"), choosing, [["", t("The past year")], ...years])),
    h(
      "div.pair",
      card(hourTitle, byHour(hours)),
      card(t("{year}, by week", { year: year || t("The past year") }), byWeek(weeks)),
    ),
  ];
}

/** Each year's months, on one scale. */
export function compareYears(years) {
  const total = ({ sight, sound }) => sight + sound;
  const most = Math.max(...years.flatMap(({ months }) => months.map(total)));
  const one = ({ year, first, last, months }) => {
    const columns = months.map(({ month, sight, sound }) => ({
      label: monthName(month),
      title: `${monthName(month)} ${year}: ${seenAndHeard({ sight, sound })}`,
      values: { sight, sound },
    }));
    const visits = months.reduce((sum, month) => sum + total(month), 0);
    const about = first
      ? t("{count} visit, from {first} to {last}|{count} visits, from {first} to {last}", {
          count: visits,
          first: shortDay(first),
          last: shortDay(last),
        })
      : t("No visits");
    return card(
      String(year),
      h("p.muted", about),
      bars(t("Visits by month in {year}", { year: String(year) }), columns, 4, most),
    );
  };
  return years.length > 1 && [h("h2", t("Year by year")), h("div.pair", years.map(one).reverse())];
}
