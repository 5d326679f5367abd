// Visits as a grid of pictures by day, from which one or many can be chosen.
import { fill, h } from "../lib/dom.js";
import { action } from "../lib/feedback.js";
import { clock, dayName, dayOf } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { visitActions } from "./visit-actions.js";
import { labelOf, visitCard } from "./visit-card.js";
import { openVisit } from "./visit-detail.js";
import { VisitList } from "./visit-list.js";

const MAX_CHOSEN = 500; // what one call takes

/** `nothing` is shown when no visit fits. `moreActions(visits, done)` adds buttons for the chosen ones. */
export async function contactSheet(page, filter, nothing, moreActions = () => []) {
  const [element, grid] = [h("div.stack"), h("div.tiles")];
  const bar = h("div.chosen", { role: "toolbar", "aria-label": "Chosen visits" });
  const more = action("button.centred", "Show more", () => list.loadMore());
  const list = new VisitList(page, filter, draw);
  const chosen = new Set();
  const sparse = Boolean(filter.review || filter.favourite || filter.individual); // too few a day for headings
  let lastChosen, barShows;

  function choose(visits, on) {
    for (const { visit } of visits) on && chosen.size < MAX_CHOSEN ? chosen.add(visit) : chosen.delete(visit);
    draw();
  }

  function pick(visit, { shiftKey }) {
    const ids = list.visits.map((one) => one.visit);
    const here = ids.indexOf(visit.visit);
    const from = shiftKey && ids.includes(lastChosen) ? ids.indexOf(lastChosen) : here;
    lastChosen = visit.visit;
    choose(list.visits.slice(Math.min(from, here), Math.max(from, here) + 1), !chosen.has(visit.visit));
  }

  function cell(visit) {
    const label = `Choose ${labelOf(visit)} at ${clock(visit.started)}`;
    const open = (_, event) => (chosen.size ? pick(visit, event) : openVisit(visit, list, { advance: filter.review }));
    const box = h("input", { type: "checkbox", "aria-label": label, onclick: (event) => pick(visit, event) });
    return h("div.cell", visitCard(visit, open, sparse), h("label.pick", box));
  }

  function drawBar(visits) {
    const shows = JSON.stringify(visits.map((visit) => [visit.visit, visit.favourite, visit.corrected, visit.review]));
    if (shows === barShows) return;
    barShows = shows;
    const clear = () => choose(visits, false);
    fill(
      bar,
      h("button.plain", { "aria-label": "Choose none", onclick: clear }, icon("close")),
      h("strong", `${visits.length} chosen`),
      h("button.plain", { onclick: () => choose(list.visits, true) }, "All"),
      h("div.row.tight", moreActions(visits, clear), visitActions(visits, clear)),
    );
  }

  function draw() {
    const visits = list.visits;
    const picked = visits.filter((visit) => chosen.has(visit.visit));
    chosen.clear();
    for (const visit of picked) chosen.add(visit.visit);
    const days = visits.map((visit) => dayOf(visit.started));
    const cells = visits.map((visit, index) => {
      const drawn = list.element(visit, cell);
      drawn.querySelector("input").checked = chosen.has(visit.visit);
      return [!sparse && days[index] !== days[index - 1] && h("h2.day", dayName(days[index])), drawn];
    });
    drawBar(picked);
    fill(
      element,
      visits.length || list.hasMore ? fill(grid, cells) : nothing,
      list.hasMore && more,
      picked.length > 0 && bar,
    );
  }

  await list.load();
  return element;
}
