// What a tap on a notification opens: /ornimetrics-visit/STATION/VISIT, or without the visit, the station's day.
import { Card } from "./card.js";
import { SHARED_STYLE, element } from "./dom.js";
import { Viewer } from "./viewer.js";

const STYLE = `
  :host { display: block; color: var(--primary-text-color); }
  header { display: flex; align-items: center; gap: 8px; height: var(--header-height); padding: 0 12px;
    font-size: 1.25rem; background: var(--app-header-background-color); color: var(--app-header-text-color); }
  main { max-width: 720px; margin: 0 auto; padding: 8px; }
  ornimetrics-viewer { border-radius: 16px; background: var(--card-background-color); }
`;

class Panel extends HTMLElement {
  #hass;
  #path;
  #menu = element("ha-menu-button");
  #main = element("main");

  constructor() {
    super();
    const header = element("header", {}, this.#menu, "Ornimetrics");
    this.attachShadow({ mode: "open" }).append(element("style", {}, SHARED_STYLE, STYLE), header, this.#main);
  }

  set hass(hass) {
    this.#hass = this.#menu.hass = hass;
    if (this.#main.firstChild) this.#main.firstChild.hass = hass;
  }

  set narrow(narrow) {
    this.#menu.narrow = narrow;
  }

  set route({ prefix, path }) {
    if (path === this.#path) return;
    this.#path = path;
    const [, station, visit] = path.split("/");
    const close = () => {
      history.replaceState(history.state, "", `${prefix}/${station}`);
      dispatchEvent(new CustomEvent("location-changed", { detail: { replace: true } }));
    };
    const content = visit ? new Viewer(station, visit, close) : new Card();
    content.setConfig?.({ station, show_counts: true });
    this.#main.replaceChildren(content);
    if (this.#hass) content.hass = this.#hass;
  }
}

customElements.define("ornimetrics-panel", Panel);
