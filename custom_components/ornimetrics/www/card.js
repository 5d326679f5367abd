// Today's visitors, and any alert.
import { Feed, perform, sign } from "./backend.js";
import { SHARED_STYLE, action, element, icon } from "./dom.js";
import { Viewer } from "./viewer.js";
import { kinds, nameOf, t, when } from "./words.js";

const DEFAULTS = { limit: 12, show_problems: true, show_counts: false };
const UNDO_FOR = 10_000; // milliseconds
const ICONS = {
  bird: "mdi:bird",
  rodent: "mdi:rodent",
  rabbit: "mdi:rabbit",
  cat: "mdi:cat",
  dog: "mdi:dog",
  poultry: "mdi:turkey",
  person: "mdi:account",
};

const STYLE = `
  :host { display: block; }
  ha-card { height: 100%; }
  .content { display: grid; gap: 8px; padding: 0 16px 16px; overflow-wrap: anywhere; }
  .content.untitled { padding-top: 16px; }
  h2 { font-size: 1rem; font-weight: 500; margin-top: 8px; }
  .alert { --tone: var(--warning-color); display: flex; flex-wrap: wrap; gap: 4px 12px; align-items: center;
    justify-content: end; padding: 6px 12px; border-radius: 12px;
    background: color-mix(in srgb, var(--tone) 14%, transparent); }
  .alert.urgent { --tone: var(--error-color); }
  .alert.calm { --tone: var(--info-color); }
  .about { display: flex; flex: 1 1 180px; gap: 12px; align-items: center; min-height: 44px; }
  button.about { flex-basis: 100%; }
  .about > ha-icon { color: var(--tone); flex: none; }
  .about > div { flex: 1; }
  .about .photo { flex: none; width: 56px; aspect-ratio: 1; --mdc-icon-size: 24px; }
  .counts { display: flex; gap: 8px; margin-bottom: 4px; }
  .counts p { flex: 1; line-height: 1.25; }
  .counts b { display: block; font-size: 1.6rem; color: var(--primary-text-color); }
  .grid { display: grid; grid-template-columns: repeat(auto-fill, minmax(128px, 1fr)); gap: 12px; margin-top: 4px; }
  .visitor { display: grid; align-content: start; }
  .visitor .photo { margin-bottom: 4px; }
  .photo { display: grid; place-items: center; aspect-ratio: 4 / 3; border-radius: 8px; overflow: hidden;
    position: relative; background: var(--secondary-background-color); --mdc-icon-size: 40px;
    color: var(--secondary-text-color); }
  .photo img { position: absolute; width: 100%; height: 100%; object-fit: cover; }
  dialog { width: min(100vw, 720px); max-width: none; max-height: 92dvh; padding: 0; border: 0; border-radius: 16px;
    background: var(--card-background-color); color: var(--primary-text-color); overscroll-behavior: contain; }
  dialog::backdrop { background: rgb(0 0 0 / 70%); }
`;

// Each gives an icon, a headline, lines below it, and perhaps a tone and a button.
const ALERTS = {
  offline: () => ({ icon: "mdi:lan-disconnect", title: t("offline"), lines: [t("offline_why")], tone: "urgent" }),
  intruder: ({ kind, visit }, time) => ({
    icon: "mdi:alert",
    title: t("in_view", { name: visit ? nameOf(visit) : kinds()[kind] }),
    lines: [visit && `${visit.source_name} · ${time(visit.started)}`],
    tone: visit?.test ? "calm" : "urgent",
  }),
  welfare: ({ visit, count }, time) => ({
    icon: "mdi:heart-pulse",
    title: t("have_a_look", { name: nameOf(visit) }),
    lines: [
      visit.reason,
      `${visit.source_name} · ${time(visit.raised)}`,
      count > 1 && t("more_flags", { count: count - 1 }),
    ],
    button: {
      text: t("looks_fine"),
      service: "dismiss_welfare_flag",
      data: { visit: visit.visit },
      leaves: { type: "looked_fine", dismissed: visit },
    },
  }),
  looked_fine: ({ dismissed }) => ({
    icon: "mdi:check",
    title: nameOf(dismissed),
    lines: [t("looked_fine")],
    tone: "calm",
    button: { text: t("undo"), service: "reopen_welfare_flag", data: { visit: dismissed.visit } },
  }),
  rodents: ({ count, visit }, time) => ({
    icon: "mdi:rodent",
    title: t("rodents_tonight", { count }),
    lines: [visit && `${visit.source_name} · ${time(visit.started)}`],
  }),
  snooze: ({ kind, phone, name, until }, time) => ({
    icon: "mdi:bell-sleep",
    title: t("snoozed", { kind: kinds()[kind] }),
    lines: [t("snoozed_on", { phone: name, time: time(until) })],
    tone: "calm",
    button: { text: t("end_snooze"), service: "end_snooze", data: { phone, kind } },
  }),
  paused: () => ({ icon: "mdi:pause", title: t("paused"), lines: [t("paused_why")] }),
  problem: ({ name, reason }) => ({ icon: "mdi:wrench", title: name, lines: [reason] }),
};

export class Card extends HTMLElement {
  #config = DEFAULTS;
  #hass;
  #stations;
  #lastPress;
  #undoTimer;
  #photos = new Map(); // by path, so that redrawing loads nothing twice
  #card = element("ha-card");
  #dialog = element("dialog");
  #closeOnBack = () => this.#dialog.close();
  #feed = new Feed(this, { type: "ornimetrics/subscribe" }, (message) => {
    this.#stations = message?.stations;
    this.#draw();
  });

  static getStubConfig() {
    return {};
  }

  static getConfigForm() {
    return {
      schema: [
        { name: "title", default: t("card_title"), selector: { text: {} } },
        { name: "station", selector: { config_entry: { integration: "ornimetrics" } } },
        { name: "limit", default: DEFAULTS.limit, selector: { number: { min: 1, max: 100, mode: "box" } } },
        { name: "show_counts", default: DEFAULTS.show_counts, selector: { boolean: {} } },
        { name: "show_problems", default: DEFAULTS.show_problems, selector: { boolean: {} } },
      ],
      computeLabel: ({ name }) => t(`option_${name}`),
    };
  }

  constructor() {
    super();
    this.attachShadow({ mode: "open" }).append(element("style", {}, SHARED_STYLE, STYLE), this.#card, this.#dialog);
    this.#dialog.addEventListener("click", ({ target }) => target === this.#dialog && this.#dialog.close());
    this.#dialog.onclose = () => {
      this.#dialog.replaceChildren();
      if (history.state?.ornimetricsViewer) history.back();
    };
  }

  setConfig(config) {
    if (config.limit !== undefined && !(config.limit >= 1)) {
      throw new Error(t("bad_limit") || "limit must be a number, 1 or more."); // the words may not have come yet
    }
    this.#config = { ...DEFAULTS, ...config };
    this.#draw();
  }

  set hass(hass) {
    this.#hass = hass;
    this.#feed.update(hass);
    if (this.#dialog.firstChild) this.#dialog.firstChild.hass = hass;
  }

  connectedCallback() {
    addEventListener("popstate", this.#closeOnBack);
    this.#feed.update();
  }

  disconnectedCallback() {
    removeEventListener("popstate", this.#closeOnBack);
    this.#dialog.close();
    this.#feed.update();
  }

  getCardSize() {
    return 5;
  }

  getGridOptions() {
    return { columns: 12, min_columns: 6 };
  }

  #draw() {
    const { title = t("card_title"), station } = this.#config;
    const shown = this.#stations?.filter(({ entry, id }) => !station || [entry, id].includes(station));
    const parts = shown?.flatMap((one) => this.#station(one, shown.length > 1)) ?? [];
    this.#card.header = title;
    if (!parts.length) parts.push(element("p", {}, shown ? t("no_station") : t("waiting") || "Ornimetrics…"));
    this.#card.replaceChildren(element("div", { className: `content ${title ? "" : "untitled"}` }, ...parts));
    for (const [key, photo] of this.#photos) if (!this.#card.contains(photo)) this.#photos.delete(key);
  }

  #station(station, named) {
    const { name, alerts, visitors, counts } = station;
    const { limit, show_problems, show_counts } = this.#config;
    const tiles = visitors?.slice(0, limit).map((visitor) => this.#visitor(station, visitor));
    const figures = Object.entries(counts).map(([key, count]) =>
      element("p", {}, element("b", {}, count.toLocaleString(this.#hass.language)), t(`count_${key}`, { count })),
    );
    return [
      named && element("h2", {}, name),
      show_counts && Object.values(counts).some(Boolean) && element("div", { className: "counts" }, ...figures),
      ...alerts.filter(({ type }) => show_problems || type !== "problem").map((one) => this.#alert(station, one)),
      this.#lastPress?.entry === station.entry && this.#alert(station, this.#lastPress),
      tiles?.length > 0 && element("div", { className: "grid" }, ...tiles),
      tiles?.length === 0 && element("p", {}, t("no_visitors")),
      visitors?.length > limit && element("p", {}, t("more_visitors", { count: visitors.length - limit })),
    ];
  }

  #alert(station, alert) {
    const { visit, type } = alert;
    const shown = ALERTS[type](alert, (moment) => when(this.#hass, moment));
    const lines = shown.lines.map((line) => line && element("p", {}, line));
    return element(
      "div",
      { className: `alert ${shown.tone ?? ""}`, role: "status" },
      element(
        visit ? "button" : "div",
        { className: "about", onclick: visit ? () => this.#open(station, visit) : null },
        visit?.picture ? this.#photo(visit, shown.icon, type) : icon(shown.icon),
        element("div", {}, element("b", {}, shown.title), ...lines),
        visit && icon("mdi:chevron-right"),
      ),
      shown.button && this.#button(station, shown.button),
    );
  }

  // `leaves` is a row that takes the alert's place for a while, from which the press can be undone.
  #button({ entry }, { text, service, data, leaves }) {
    return action(text, async () => {
      if (!(await perform(this.#hass, entry, service, data).catch((error) => this.#tell(error)))) return;
      const show = (row) => {
        this.#lastPress = row && { ...row, entry };
        this.#draw();
      };
      show(leaves);
      clearTimeout(this.#undoTimer);
      this.#undoTimer = setTimeout(show, UNDO_FOR);
    });
  }

  #visitor(station, visitor) {
    const { visits, started, kind } = visitor;
    return element(
      "button",
      { className: "visitor", onclick: () => this.#open(station, visitor) },
      this.#photo(visitor, ICONS[kind] ?? "mdi:paw", "visitor"),
      element("b", {}, nameOf({ ...visitor, individual_name: null })), // the count is the whole species'
      element("small", {}, `${t("visits", { count: visits })} · ${when(this.#hass, started)}`),
    );
  }

  // A visit's picture gets better while it lasts, so its duration is part of what is remembered.
  #photo({ picture, duration }, fallback, place) {
    const key = `${picture} ${duration} ${place}`;
    if (picture && !this.#photos.has(key)) {
      const photo = element("img", { alt: "", onerror: () => (photo.hidden = true) });
      this.#photos.set(key, photo);
      sign(this.#hass, picture).then((url) => (photo.src = url), photo.onerror);
    }
    return element("span", { className: "photo" }, icon(fallback), this.#photos.get(key));
  }

  // The viewer is a step in the history, so that Back closes it and stays on the dashboard.
  #open(station, { visit, label }) {
    if (this.preview || this.#dialog.open) return; // in the editor, that step would be the editor's own
    const viewer = new Viewer(station.id, visit, this.#closeOnBack);
    this.#dialog.replaceChildren(viewer);
    viewer.hass = this.#hass;
    history.pushState({ ornimetricsViewer: true }, "");
    this.#dialog.ariaLabel = label;
    this.#dialog.showModal();
  }

  #tell({ message }) {
    this.dispatchEvent(new CustomEvent("hass-notification", { detail: { message }, bubbles: true, composed: true }));
  }
}

customElements.define("ornimetrics-card", Card);
