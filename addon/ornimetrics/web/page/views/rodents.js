// Rats and mice: how many, when and where, and whether what was done about them has helped.
import { get } from "../lib/api.js";
import { h, share, svg } from "../lib/dom.js";
import { clock, count, hourName, hoursOf, number, shortDay } from "../lib/format.js";
import { card, empty, figure, heading, link, notice } from "../parts/blocks.js";
import { bars, chart, legend } from "../parts/chart.js";
import { choice, dayFilter } from "../parts/fields.js";
import { healthNotices, healthOf } from "../parts/health.js";
import { nearMissLink } from "../parts/near-miss.js";

const CHANGES = {
  fewer: ["good", "There have been clearly fewer visits since then."],
  more: ["danger", "There have been clearly more visits since then."],
  unclear: ["info", "Nights vary this much by chance, so there is no clear change."],
  too_soon: ["info", "It takes at least four whole nights on each side to tell."],
};

function perNight(nights) {
  const columns = nights.map(({ night, visits, silent }) => ({
    label: shortDay(night),
    title: `Night of ${shortDay(night)}: ${silent ? "no animal at all was seen" : count(visits, "visit")}`,
    tone: silent ? "silent" : "",
    values: { rodent: visits },
  }));
  const unknown = nights.some((night) => night.silent) && { silent: "No animal seen: was the camera on?" };
  return card("Visits each night", legend({ rodent: "Visits", ...unknown }), bars("Rodent visits each night", columns));
}

function arrivals(nights) {
  const columns = nights.map(({ night, first }) => ({
    label: shortDay(night),
    title: `Night of ${shortDay(night)}: ${first ? clock(first) : "none came"}`,
    marks: first && h("i.dot.rodent", { style: { top: share(((hoursOf(first) + 12) % 24) / 24) } }),
  }));
  const scale = [12, 18, 0, 6, 12].map(hourName);
  return card(
    "First arrival",
    legend({ rodent: "The night's first visit" }),
    chart("Time of the first arrival", columns, scale),
  );
}

async function ways(source, name, routes) {
  const { visits } = await get("visits", { source, sense: "sight", kind: "rodent", limit: 20 });
  const frame = visits.find((visit) => visit.media.frame)?.media.frame;
  const lines = routes.map((route) => svg("polyline", { points: route.join(" ") }));
  const spot = (series, [x, y]) => h(`i.dot.${series}`, { style: { left: share(x), top: share(y) } });
  const scene = h(
    "div.scene.routes",
    { role: "img", "aria-label": `The routes of ${count(routes.length, "visit")}` },
    frame && h("img", { src: frame, alt: "" }),
    svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none" }, lines),
    routes.map((route) => [spot("came", route[0]), spot("left", route.at(-1))]),
  );
  return card(`Where they come and go: ${name}`, legend({ came: "Came", left: "Left" }), scene);
}

function comparison(page, result) {
  const side = ({ nights, visits }, name) =>
    figure(nights ? number(visits / nights) : "–", `a night ${name}, over ${count(nights, "night")}`);
  const silent = result ? result.before.silent + result.after.silent : 0;
  return card(
    "Did it help?",
    h(
      "p.muted",
      "Pick the day when you fitted a baffle, moved the feeder or swept up. Up to 14 nights on each side are compared.",
    ),
    dayFilter(page, "Day of the change", "around"),
    result && [
      h("div.figures.two", side(result.before, "before"), side(result.after, "after")),
      notice(...CHANGES[result.change]),
    ],
    silent > 0 &&
      notice(
        "warning",
        `On ${count(silent, "night")} no animal at all was seen. If the camera was off, the comparison is wrong.`,
      ),
  );
}

export default async function rodents(page) {
  const { source, around, nights: span = "30" } = page.query;
  const [report, status, misses] = await Promise.all([
    get("rodents", { source, around, nights: span }),
    get("status"),
    nearMissLink(),
  ]);
  const { nights } = report;
  const cameras = Object.entries(status.cameras).map(([id, camera]) => [id, camera.name]);
  const control = (name, value) => ({ name, value, onchange: ({ target }) => page.choose({ [name]: target.value }) });
  const top = [
    heading(
      "Rodents",
      "Rats and mice. A night runs from noon to noon.",
      cameras.length > 1 && choice("Camera", control("source", source ?? ""), [["", "All"], ...cameras]),
      choice(
        "Nights",
        control("nights", span),
        ["14", "30", "90", "365"].map((one) => [one, `Last ${one}`]),
      ),
    ),
    healthNotices(healthOf({ ...status, microphones: {}, problems: {}, models: {} })),
    cameras.length > 0 && h("div.row", h("span.muted", "Was a rat missed?"), misses),
  ];
  const visits = nights.reduce((sum, night) => sum + night.visits, 0);
  if (!visits && !around) {
    const text = cameras.length
      ? `None has been seen in ${count(nights.length, "night")}.`
      : "It takes a camera that can see at night.";
    return [top, empty("rodent", "No rodents seen", text, !cameras.length && link("setup", "Add a camera", "primary"))];
  }
  const firsts = nights.map((night) => night.first).filter(Boolean);
  firsts.sort((one, other) => ((hoursOf(one) + 12) % 24) - ((hoursOf(other) + 12) % 24));
  const used = Object.entries(report.routes).filter(([, routes]) => routes.length);
  const maps = await Promise.all(used.map(([id, routes]) => ways(id, status.cameras[id]?.name ?? id, routes)));
  return [
    top,
    h(
      "div.figures",
      figure(number(nights.at(-1).visits), "visits tonight", nights.at(-1).visits ? "danger" : ""),
      figure(number(visits / nights.length), "visits a night"),
      figure(`${firsts.length} of ${nights.length}`, "nights had a visit"),
      figure(firsts.length ? clock(firsts[firsts.length >> 1]) : "–", "usual first arrival"),
    ),
    h("div.pair", perNight(nights), arrivals(nights), maps, comparison(page, report.comparison)),
    h("div.row", link("visits?kind=rodent", "See the visits")),
  ];
}
