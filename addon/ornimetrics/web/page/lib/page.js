// One showing of a view. Its timers and listeners end when the user moves on.
import { search } from "./api.js";
import { h, redrawer } from "./dom.js";
import { news } from "./station.js";

const SETTLE = 300; // milliseconds in which the news of one act arrives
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

  /** Runs `work` now, soon after the journal changes, and each minute. A hidden tab catches up when it is shown. */
  async follow(work) {
    let [running, due] = [work(), false];
    const soon = async () => {
      if (due) return;
      due = true;
      await Promise.allSettled([running, pause(SETTLE)]);
      due = false;
      if (!this.closed && !document.hidden) running = work().catch(() => {});
    };
    for (const type of ["visit", "event", "deleted", "imported", "day", "returned"]) this.on(type, soon);
    document.addEventListener("visibilitychange", soon, { signal: this.#life.signal });
    const timer = setInterval(soon, 60_000);
    this.onClose(() => clearInterval(timer));
    await running;
  }

  /** An element that shows `draw(await load())`, and follows the journal. */
  async live(load, draw) {
    const element = h("div.stack");
    const show = redrawer(element, draw);
    await this.follow(async () => show(await load()));
    return element;
  }
}
