// Visits as a grid of pictures by day, from which one or many can be chosen.
import { fill, h } from "../lib/dom.js";
import { action } from "../lib/feedback.js";
import { clock, dayName, dayOf } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { t } from "../lib/words.js";
import { visitActions } from "./visit-actions.js";
import { labelOf, visitCard } from "./visit-card.js";
import { VisitList } from "./visit-list.js";
import { openVisit } from "./visit-viewer.js";

const MAX_CHOSEN = 2000;
const placeInList = (visit) => visit.deleted ?? visit.started;

/** `nothing` is shown when no visit fits. `moreActions(visits, done)` adds buttons for the chosen ones. */
export async function contactSheet(page, filter, nothing, { path, moreActions = () => [] } = {}) {
  const [element, grid, total] = [h("div.stack"), h("div.tiles"), h("p.muted.total")];
  const bar = h("div.chosen", { role: "toolbar", "aria-label": t("Chosen visits") });
  const more = action("button.centred", t("Show more"), () => list.loadMore());
  const list = new VisitList(filter, followList, { path });
  const chosen = new Map(); // by id; "All" reaches beyond those that are shown
  const sparse = Boolean(path || filter.review || filter.favourite || filter.individual); // too few a day for headings
  let lastChosen, barShows;

  function choose(visits, on) {
    for (const visit of visits) on ? chosen.set(visit.visit, visit) : chosen.delete(visit.visit);
    draw();
  }

  /** One that no longer fits must not stay chosen unseen. */
  function followList() {
    const listed = new Map(list.visits.map((visit) => [visit.visit, visit]));
    const isBeyond = (visit) => list.hasMore && placeInList(visit) <= placeInList(list.visits.at(-1));
    for (const [id, visit] of chosen) {
      if (listed.has(id)) chosen.set(id, listed.get(id));
      else if (!isBeyond(visit)) chosen.delete(id);
    }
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
    const label = t("Choose {name} at {time}", { name: labelOf(visit), time: clock(visit.started) });
    const open = (_, event) => (chosen.size ? pick(visit, event) : openVisit(visit, list));
    const box = h("input", { type: "checkbox", "aria-label": label, onclick: (event) => pick(visit, event) });
    return h("div.cell", visitCard(visit, open, sparse), h("label.pick", box));
  }

  function drawBar(visits) {
    const states = visits.map((visit) => [visit.visit, visit.favourite, visit.correction, visit.review, visit.open]);
    const shows = JSON.stringify([list.total, states]);
    if (shows === barShows) return;
    barShows = shows;
    const clear = () => choose(visits, false);
    const count = Math.min(list.total, MAX_CHOSEN);
    const all = count < list.total ? t("Newest {count}", { count }) : t("All {count}", { count });
    fill(
      bar,
      h("button.plain", { "aria-label": t("Choose none"), onclick: clear }, icon("close")),
      h("strong", t("{count} chosen", { count: visits.length })),
      visits.length < count && action("button.plain", all, async () => choose((await list.fetch(count)).found, true)),
      h("div.row.tight", moreActions(visits, clear), visitActions(visits, { done: clear })),
    );
  }

  function draw() {
    const days = list.visits.map((visit) => dayOf(visit.started));
    const cells = list.elements(cell).map((drawn, index) => {
      drawn.querySelector("input").checked = chosen.has(list.visits[index].visit);
      return [!sparse && days[index] !== days[index - 1] && h("h2.day", dayName(days[index])), drawn];
    });
    drawBar([...chosen.values()]);
    total.textContent = t("{count} visit|{count} visits", { count: list.total });
    fill(element, cells.length ? [total, fill(grid, cells)] : nothing, list.hasMore && more, chosen.size > 0 && bar);
  }

  page.on("visit", (visit) => chosen.has(visit.visit) && choose([visit], !path));
  page.on("deleted", (ids) => ids.forEach((id) => chosen.delete(id)));
  await page.follow(() => list.load());
  return element;
}
