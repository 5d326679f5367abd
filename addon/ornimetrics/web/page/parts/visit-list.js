// The visits that fit a filter, newest first: loaded by the page, and kept up to date.
import { get } from "../lib/api.js";
import { dayOf } from "../lib/format.js";

function fits(visit, filter) {
  return Object.entries(filter).every(([key, wanted]) => {
    if (!wanted) return true;
    if (key === "day") return dayOf(visit.started) === wanted;
    return key === "favourite" || key === "review" ? Boolean(visit[key]) : String(visit[key]) === String(wanted);
  });
}

export class VisitList {
  #visits = new Map();
  #elements = new WeakMap();
  #next = null;

  constructor(page, filter, changed, pageSize = 60) {
    this.pageSize = pageSize;
    this.filter = filter;
    this.changed = changed;
    page.on("visit", (visit) => this.#hear(visit));
    page.on("returned", () => this.load().catch(() => {}));
    page.on("deleted", (ids) => {
      for (const id of ids) this.#visits.delete(id);
      changed();
    });
  }

  get visits() {
    return [...this.#visits.values()].sort((one, other) => other.started.localeCompare(one.started));
  }

  get hasMore() {
    return this.#next !== null;
  }

  /** One element for each state of a visit, so that only those which change are drawn again. */
  element(visit, draw) {
    if (!this.#elements.has(visit)) this.#elements.set(visit, draw(visit));
    return this.#elements.get(visit);
  }

  async load(before) {
    const { visits, next } = await get("visits", { ...this.filter, before, limit: this.pageSize });
    const known = new Map(this.#visits);
    if (!before) this.#visits.clear();
    for (const visit of visits) {
      const same = JSON.stringify(known.get(visit.visit)) === JSON.stringify(visit);
      this.#visits.set(visit.visit, same ? known.get(visit.visit) : visit);
    }
    this.#next = next;
    this.changed();
  }

  loadMore() {
    return this.load(this.#next);
  }

  #hear(visit) {
    const beyondLoaded = this.hasMore && visit.started < this.visits.at(-1)?.started;
    if (fits(visit, this.filter) && !beyondLoaded) this.#visits.set(visit.visit, visit);
    else if (!this.#visits.delete(visit.visit)) return;
    this.changed();
  }
}
