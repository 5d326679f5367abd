// Column charts, made of plain elements so that their text stays sharp at any width.
import { h, share } from "../lib/dom.js";
import { hourName, number, shortDay } from "../lib/format.js";
import { t } from "../lib/words.js";

/** `columns` have a `label`, a `title`, their `marks` and perhaps a `tone`. `scale` runs from the top down. */
export function chart(name, columns, scale, labels = 5) {
  const step = Math.ceil(columns.length / labels);
  const reading = h("figcaption.muted", { "aria-live": "polite" });
  let at = -1;
  const read = (index) => {
    at = Math.min(index, columns.length - 1);
    reading.textContent = columns[at]?.title ?? "";
    drawn.forEach((column, other) => column.classList.toggle("read", other === at));
  };
  const drawn = columns.map(({ label, marks, tone = "" }, index) =>
    h(`div.column.${tone}`, { onpointerenter: () => read(index) }, marks, index % step === 0 && h("span.tick", label)),
  );
  const onkeydown = ({ key }) => {
    const move = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (move) read(Math.max(at + move, 0));
  };
  const about = { role: "img", "aria-label": t("{name}. The arrow keys read each value.", { name }), tabindex: 0 };
  const plot = h(
    "div.plot",
    { ...about, onkeydown, onpointerleave: (event) => event.pointerType === "mouse" && read(-1) },
    drawn,
  );
  return h(
    "figure.chart",
    h(
      "div.scale",
      scale.map((text) => h("span", text)),
    ),
    plot,
    reading,
  );
}

/** Here each column has `values` by series, which are stacked. The scale reaches at least `least`. */
export function bars(name, columns, labels, least = 2) {
  const sums = columns.map(({ values }) => Object.values(values).reduce((sum, one) => sum + one, 0));
  const most = Math.max(2, least, ...sums);
  const unit = Math.max(2, 10 ** Math.floor(Math.log10(most)) / 5);
  const top = Math.ceil(most / unit) * unit;
  const bar = ([series, value]) => value > 0 && h(`i.bar.${series}`, { style: { height: share(value / top) } });
  const marked = columns.map((column) => ({ ...column, marks: Object.entries(column.values).map(bar) }));
  return chart(name, marked, [top, top / 2, 0].map(number), labels);
}

export const legend = (series) =>
  h(
    "p.legend",
    Object.entries(series).map(([name, text]) => h("span", h(`i.${name}`), text)),
  );

export const seenAndHeard = ({ sight, sound }) =>
  `${t("{count} seen", { count: sight })}, ${t("{count} heard", { count: sound })}`;

function bySense(name, rows, labelOf, titleOf = labelOf) {
  const columns = rows.map(({ sight, sound, ...when }) => ({
    label: labelOf(when),
    title: `${titleOf(when)}: ${seenAndHeard({ sight, sound })}`,
    values: { sight, sound },
  }));
  return [legend({ sight: t("Seen"), sound: t("Heard") }), bars(name, columns, 4)];
}

export const byHour = (hours) => bySense(t("Visits by hour"), hours, ({ hour }) => hourName(hour));

export function byWeek(weeks) {
  const day = ({ week }) => shortDay(week);
  return bySense(t("Visits by week"), weeks, day, (when) => t("Week of {day}", { day: day(when) }));
}
