// The visits that fit a filter, newest first: loaded by the page, and asked for again whenever the journal changes.
import { get, getMany } from "../lib/api.js";

export class VisitList {
  visits = [];
  total = 0;
  hasMore = false;
  #drawn = new Map();
  #loading;

  constructor(filter, changed, { path = "visits", pageSize = 60 } = {}) {
    Object.assign(this, { filter, changed, path, pageSize, size: pageSize });
  }

  /** One element for each state of a visit, so that only those which change are drawn again. */
  elements(draw) {
    const keys = this.visits.map((visit) => JSON.stringify(visit));
    this.#drawn = new Map(keys.map((key, index) => [key, this.#drawn.get(key) ?? draw(this.visits[index])]));
    return [...this.#drawn.values()];
  }

  /** The first `most`, whether or not they are shown. */
  fetch(most) {
    return getMany(this.path, "visits", this.filter, most);
  }

  /** One at a time, so that an older answer never replaces a newer. */
  load() {
    return (this.#loading = Promise.allSettled([this.#loading]).then(async () => {
      const { found: visits, hasMore } = await this.fetch(this.size);
      const total = hasMore ? (await get(`${this.path}/count`, this.filter)).total : visits.length;
      Object.assign(this, { visits, hasMore, total });
      this.changed();
    }));
  }

  loadMore() {
    this.size += this.pageSize;
    return this.load();
  }
}
