// One showing of a view. Its timers and listeners end when the user moves on.
import { search } from "./api.js";
import { news } from "./station.js";

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export class Page {
  #life = new AbortController();

  constructor(query, reload) {
    this.query = Object.fromEntries(new URLSearchParams(query));
    this.reload = reload;
  }

  get closed() {
    return this.#life.signal.aborted;
  }

  close() {
    this.#life.abort();
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  }

  onClose(listener) {
    this.#life.signal.addEventListener("abort", listener);
  }

  on(type, listener) {
    news.addEventListener(type, (event) => listener(event.detail), { signal: this.#life.signal });
  }

  /** Keeps choices in the address, so that a view can be bookmarked. */
  choose(changes) {
    location.hash = location.hash.split("?")[0] + search({ ...this.query, ...changes });
  }

  /** Runs `work` now and then again and again, except in a hidden tab. Resolves after the first time. */
  async repeat(milliseconds, work) {
    await work();
    (async () => {
      while ((await pause(milliseconds), !this.closed)) {
        // A station that has gone is reported once, by the banner.
        if (!document.hidden) await work().catch(() => {});
      }
    })();
  }

  /** Runs `work` now, soon after visits change, and each minute, which notices midnight. */
  async follow(work) {
    let waiting = false;
    const soon = async () => {
      if (waiting) return;
      waiting = true;
      await pause(700);
      waiting = false;
      if (!this.closed) await work().catch(() => {});
    };
    for (const type of ["visit", "event", "deleted", "imported", "returned"]) this.on(type, soon);
    await this.repeat(60_000, work);
  }
}
