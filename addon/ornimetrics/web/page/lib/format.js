// Words for numbers and times. Times are the home's, wherever the browser is.
import { station } from "./station.js";
import { locale, t } from "./words.js";

const DAY = 86_400_000;
const formats = new Map();

function format(time, options, language = locale) {
  const all = { timeZone: station.info.time_zone, ...options };
  const key = JSON.stringify([all, language]);
  if (!formats.has(key)) formats.set(key, new Intl.DateTimeFormat(language, all));
  return formats.get(key).format(new Date(time));
}

export const clock = (time) => format(time, { timeStyle: "short" });
export const date = (time) => format(time, { dateStyle: "medium" });
export const hourName = (hour) =>
  format(hour * 3_600_000, { timeStyle: "short", timeZone: "UTC" }).replace(/:00(?=\s[AP]M)/i, "");

/** As 2027-01-31, which is how Swedish writes it. */
export const dayOf = (time = Date.now()) => format(time, { dateStyle: "short" }, "sv");
export const addDays = (day, days) => new Date(Date.parse(day) + days * DAY).toISOString().slice(0, 10);
export const shortDay = (day) => format(day, { day: "numeric", month: "short", timeZone: "UTC" });
export const monthName = (month) => format(Date.UTC(2001, month - 1), { month: "short", timeZone: "UTC" });

export function longDay(day) {
  const year = day.slice(0, 4) === dayOf().slice(0, 4) ? undefined : "numeric";
  return format(day, { weekday: "long", day: "numeric", month: "long", year, timeZone: "UTC" });
}

export const dayName = (day) =>
  ({ [dayOf()]: t("Today"), [addDays(dayOf(), -1)]: t("Yesterday") })[day] ?? longDay(day);

export function hoursOf(time) {
  const [hours, minutes] = format(time, { timeStyle: "short" }, "en-GB").split(":");
  return Number(hours) + minutes / 60;
}

export const number = (value) => value.toLocaleString(locale, { maximumFractionDigits: 1 });
export const percent = (fraction) =>
  (Math.floor(fraction * 100 + 1e-9) / 100).toLocaleString(locale, { style: "percent" });
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const measure = (value, unit) => value.toLocaleString(locale, { style: "unit", unit, maximumFractionDigits: 1 });
export const duration = (seconds) =>
  seconds < 90 ? measure(Math.round(seconds), "second") : measure(Math.round(seconds / 60), "minute");

export function bytes(size) {
  const [unit, step] = size >= 1e9 ? ["gigabyte", 1e9] : size >= 1e6 ? ["megabyte", 1e6] : ["kilobyte", 1e3];
  return measure(size / step, unit);
}
