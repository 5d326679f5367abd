// Rats and mice: how many, when and where, and whether what was done about them has helped.
import { get } from "../lib/api.js";
import { h, share, svg } from "../lib/dom.js";
import { clock, hourName, hoursOf, number, shortDay } from "../lib/format.js";
import { t } from "../lib/words.js";
import { card, empty, figure, heading, link, notice } from "../parts/blocks.js";
import { bars, chart, legend } from "../parts/chart.js";
import { choice, dayFilter } from "../parts/fields.js";
import { healthNotices, healthOf } from "../parts/health.js";
import { nearMissLink } from "../parts/near-miss.js";

const nightOf = (night) => t("Night of {day}", { day: shortDay(night) });
const CHANGES = {
  fewer: ["good", t("There have been clearly fewer visits since then.")],
  more: ["danger", t("There have been clearly more visits since then.")],
  unclear: ["info", t("Nights vary this much by chance, so there is no clear change.")],
  too_soon: ["info", t("It takes at least four whole nights on each side to tell.")],
};

function perNight(nights, around) {
  const columns = nights.map(({ night, visits, silent }) => ({
    label: shortDay(night),
    title: `${nightOf(night)}: ${silent ? t("no animal at all was seen") : t("{count} visit|{count} visits", { count: visits })}`,
    tone: [silent && "silent", night === around && "changed"].filter(Boolean).join("."),
    values: { rodent: visits },
  }));
  const unknown = nights.some((night) => night.silent) && { silent: t("No animal seen: was the camera on?") };
  const change = nights.some(({ night }) => night === around) && { changed: t("Day of the change") };
  return card(
    t("Visits each night"),
    legend({ rodent: t("Visits"), ...unknown, ...change }),
    bars(t("Rodent visits each night"), columns),
  );
}

function arrivals(nights) {
  const columns = nights.map(({ night, first }) => ({
    label: shortDay(night),
    title: `${nightOf(night)}: ${first ? clock(first) : t("none came")}`,
    marks: first && h("i.dot.rodent", { style: { top: share(((hoursOf(first) + 12) % 24) / 24) } }),
  }));
  const scale = [12, 18, 0, 6, 12].map(hourName);
  return card(
    t("First arrival"),
    legend({ rodent: t("The night's first visit") }),
    chart(t("Time of the first arrival"), columns, scale),
  );
}

async function backdrop(source) {
  const { visits } = await get("visits", { source, sense: "sight", kind: "rodent", limit: 20 });
  return visits.find((visit) => visit.media.frame)?.media.frame;
}

function ways({ name, routes, frame }) {
  const lines = routes.map((route) => svg("polyline", { points: route.join(" ") }));
  const spot = (series, [x, y]) => h(`i.dot.${series}`, { style: { left: share(x), top: share(y) } });
  const scene = h(
    "div.scene.routes",
    {
      role: "img",
      "aria-label": t("The route of {count} visit|The routes of {count} visits", { count: routes.length }),
    },
    frame && h("img", { src: frame, alt: "" }),
    svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none" }, lines),
    routes.map((route) => [spot("came", route[0]), spot("left", route.at(-1))]),
  );
  return card(t("Where they come and go: {name}", { name }), legend({ came: t("Came"), left: t("Left") }), scene);
}

function comparison(page, result) {
  const side = ({ nights, visits }, words) =>
    figure(
      nights ? number(visits / nights) : "–",
      `${words}, ${t("over {count} night|over {count} nights", { count: nights })}`,
    );
  const silent = result ? result.before.silent + result.after.silent : 0;
  return card(
    t("Did it help?"),
    h(
      "p.muted",
      t(
        "Pick the day when you fitted a baffle, moved the feeder or swept up. Up to 14 nights on each side are compared.",
      ),
    ),
    dayFilter(page, t("Day of the change"), "around"),
    result && [
      h("div.figures.two", side(result.before, t("a night before")), side(result.after, t("a night after"))),
      notice(...CHANGES[result.change]),
    ],
    silent > 0 &&
      notice(
        "warning",
        t("Nights on which no animal at all was seen: {count}. If the camera was off, the comparison is wrong.", {
          count: silent,
        }),
      ),
  );
}

/** Only a night on which the camera saw something shows that it was on. */
function noRodents(nights, hasCamera) {
  const count = nights.filter((night) => !night.silent).length;
  let text = t("None has been seen in {count} night.|None has been seen in {count} nights.", { count });
  if (!count) text = t("No other animal has been seen either, so it is too soon to tell.");
  if (!hasCamera) text = t("It takes a camera that can see at night.");
  return empty("rodent", t("No rodents seen"), text, !hasCamera && link("setup", t("Add a camera"), "primary"));
}

function report(page, { nights, maps, comparison: result }, hasCamera) {
  const visits = nights.reduce((sum, night) => sum + night.visits, 0);
  if (!visits && !page.query.around) return noRodents(nights, hasCamera);
  const firsts = nights.map((night) => night.first).filter(Boolean);
  firsts.sort((one, other) => ((hoursOf(one) + 12) % 24) - ((hoursOf(other) + 12) % 24));
  const tonight = nights.at(-1).visits;
  return [
    h(
      "div.figures",
      figure(number(tonight), t("visit tonight|visits tonight", { count: tonight }), tonight ? "danger" : ""),
      figure(number(visits / nights.length), t("visits a night")),
      figure(t("{place} of {total}", { place: firsts.length, total: nights.length }), t("nights had a visit")),
      figure(firsts.length ? clock(firsts[firsts.length >> 1]) : "–", t("usual first arrival")),
    ),
    h("div.pair", perNight(nights, page.query.around), arrivals(nights), maps.map(ways), comparison(page, result)),
    h("div.row", link("visits?kind=rodent", t("See the visits"))),
  ];
}

export default async function rodents(page) {
  const { source, around, nights = "30" } = page.query;
  const status = await get("status");
  const cameras = Object.entries(status.cameras).map(([id, camera]) => [id, camera.name]);

  async function load() {
    const { routes, ...rest } = await get("rodents", { source, around, nights });
    const map = async ([id, all]) => ({ name: status.cameras[id]?.name ?? id, routes: all, frame: await backdrop(id) });
    return {
      ...rest,
      maps: await Promise.all(
        Object.entries(routes)
          .filter(([, all]) => all.length)
          .map(map),
      ),
    };
  }

  const health = async () => ({ sources: healthOf({ ...(await get("status")), microphones: {} }).sources });
  const [notices, misses, body] = await Promise.all([
    page.live(health, healthNotices),
    nearMissLink(page),
    page.live(load, (data) => report(page, data, cameras.length > 0)),
  ]);
  const control = (name, value) => ({ name, value, onchange: ({ target }) => page.choose({ [name]: target.value }) });
  const spans = [14, 30, 90, 365].map((count) => [count, t("Last {count}", { count })]);
  return [
    heading(
      t("Rodents"),
      t("Rats and mice. A night runs from noon to noon."),
      cameras.length > 1 && choice(t("Camera"), control("source", source ?? ""), [["", t("All")], ...cameras]),
      choice(t("Nights"), control("nights", nights), spans),
    ),
    notices,
    cameras.length > 0 && h("div.row", h("span.muted", t("Was a rat missed?")), misses),
    body,
  ];
}
