// Today's visitors, and any alert. Whatever a station sends is shown as text, never as markup.

// The frontend swaps its element registry as it starts, and loses what was defined before.
await customElements.whenDefined("home-assistant");

const DEFAULTS = { title: "Today at the feeder", limit: 12, show_problems: true };
const SIGNED_FOR = 3600; // seconds
const RETRY_AFTER = 3000; // milliseconds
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
  .content { display: grid; gap: 8px; padding: 0 16px 16px; }
  .content.untitled { padding-top: 16px; }
  h2 { font-size: 1rem; font-weight: 500; margin: 8px 0 0; }
  p { margin: 0; color: var(--secondary-text-color); }
  .alert { --tone: var(--warning-color); display: flex; gap: 12px; align-items: center; padding: 8px 12px;
    border-radius: 8px; background: color-mix(in srgb, var(--tone) 15%, transparent); overflow-wrap: anywhere; }
  .alert.urgent { --tone: var(--error-color); }
  .alert ha-icon { color: var(--tone); flex: none; }
  .alert div { flex: 1; }
  .alert img { width: 56px; height: 56px; object-fit: cover; border-radius: 6px; }
  b { font-weight: 500; }
  .grid { display: grid; grid-template-columns: repeat(auto-fill, minmax(128px, 1fr)); gap: 12px; margin-top: 4px; }
  .visitor { display: grid; align-content: start; padding: 0; border: 0; background: none; color: inherit;
    font: inherit; text-align: start; min-width: 0; }
  button.visitor { cursor: pointer; }
  .photo { display: grid; place-items: center; aspect-ratio: 4 / 3; margin-bottom: 4px; border-radius: 8px;
    overflow: hidden; position: relative; background: var(--secondary-background-color); --mdc-icon-size: 40px;
    color: var(--secondary-text-color); }
  .photo img { position: absolute; width: 100%; height: 100%; object-fit: cover; }
  small { color: var(--secondary-text-color); }
  dialog { padding: 0; border: 0; border-radius: 12px; background: black; max-width: 96vw; }
  dialog::backdrop { background: rgb(0 0 0 / 70%); }
  dialog video { display: block; width: min(96vw, 960px); max-height: 90vh; }
`;

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

// Each gives an icon, a headline, more words, and whether it is urgent.
const ALERTS = {
  offline: () => ["mdi:lan-disconnect", "The station is not connected", "It can raise no alerts.", true],
  intruder: ({ kinds }) => ["mdi:alert", `In view now: ${kinds.join(", ")}`, "", true],
  welfare: ({ label, reason }) => ["mdi:heart-pulse", `Have a look: ${label}`, reason],
  rodents: ({ visits }) => ["mdi:rodent", `${count(visits, "rodent visit")} tonight`],
  paused: () => ["mdi:pause", "The station is paused", "It raises no alerts."],
  problem: ({ name, reason }) => ["mdi:wrench", name, reason],
};

class OrnimetricsCard extends HTMLElement {
  #config = DEFAULTS;
  #hass;
  #stations;
  #subscription;
  #photos = new Map(); // by path, so that redrawing loads nothing twice
  #card = element("ha-card");
  #viewer = element("dialog");

  static getStubConfig() {
    return {};
  }

  static getConfigForm() {
    const labels = {
      title: "Title",
      station: "Station (all, if empty)",
      limit: "Most visitors to show",
      show_problems: "Show problems",
    };
    return {
      schema: [
        { name: "title", default: DEFAULTS.title, selector: { text: {} } },
        { name: "station", selector: { config_entry: { integration: "ornimetrics" } } },
        { name: "limit", default: DEFAULTS.limit, selector: { number: { min: 1, max: 100, mode: "box" } } },
        { name: "show_problems", default: DEFAULTS.show_problems, selector: { boolean: {} } },
      ],
      computeLabel: ({ name }) => labels[name],
    };
  }

  constructor() {
    super();
    this.attachShadow({ mode: "open" }).append(element("style", {}, STYLE), this.#card, this.#viewer);
    this.#viewer.onclick = ({ target }) => target === this.#viewer && this.#viewer.close();
    this.#viewer.onclose = () => this.#viewer.replaceChildren();
  }

  setConfig(config) {
    if (config.limit !== undefined && !(config.limit >= 1)) throw new Error("limit must be a number, 1 or more.");
    this.#config = { ...DEFAULTS, ...config };
    this.#draw();
  }

  set hass(hass) {
    this.#hass = hass;
    if (!hass.connected && this.#subscription) {
      this.#subscription = undefined;
      this.#show(undefined); // what was shown may no longer be true
    }
    this.#subscribe();
  }

  connectedCallback() {
    this.#subscribe();
  }

  disconnectedCallback() {
    this.#subscription?.then((stop) => stop()).catch(() => {}); // the connection may have gone first
    this.#subscription = undefined;
  }

  getCardSize() {
    return 5;
  }

  getGridOptions() {
    return { columns: 12, min_columns: 6 };
  }

  // The connection's own resubscribing gives up for good if it comes before the integration has loaded.
  async #subscribe() {
    if (this.#subscription || !this.isConnected || !this.#hass?.connected) return;
    const subscription = (this.#subscription = this.#hass.connection.subscribeMessage(
      ({ stations }) => this.#show(stations),
      { type: "ornimetrics/subscribe" },
      { resubscribe: false },
    ));
    try {
      await subscription;
    } catch {
      await new Promise((resolve) => setTimeout(resolve, RETRY_AFTER));
      if (this.#subscription === subscription) this.#subscription = undefined;
      this.#subscribe();
    }
  }

  #show(stations) {
    this.#stations = stations;
    this.#draw();
  }

  #draw() {
    const { title, station } = this.#config;
    const shown = this.#stations?.filter(({ entry }) => !station || entry === station);
    const parts = shown?.flatMap((one) => this.#station(one, shown.length > 1)) ?? [];
    const empty = shown ? "No such station is set up." : "Waiting for Ornimetrics…";
    this.#card.header = title;
    if (!parts.length) parts.push(element("p", {}, empty));
    this.#card.replaceChildren(element("div", { className: `content ${title ? "" : "untitled"}` }, ...parts));
    for (const [path, photo] of this.#photos) if (!this.#card.contains(photo)) this.#photos.delete(path);
  }

  #station({ name, alerts, visitors }, named) {
    const { limit, show_problems } = this.#config;
    const tiles = visitors?.slice(0, limit).map((visitor) => this.#visitor(visitor));
    return [
      named && element("h2", {}, name),
      ...alerts.filter(({ type }) => show_problems || type !== "problem").map((alert) => this.#alert(alert)),
      tiles?.length > 0 && element("div", { className: "grid" }, ...tiles),
      tiles?.length === 0 && element("p", {}, "No visitors yet today."),
      visitors?.length > limit && element("p", {}, `and ${visitors.length - limit} more`),
    ];
  }

  #alert(alert) {
    const [icon, headline, more, urgent] = ALERTS[alert.type](alert);
    return element(
      "div",
      { className: `alert ${urgent ? "urgent" : ""}`, role: "status" },
      element("ha-icon", { icon }),
      element("div", {}, element("b", {}, headline), more && element("p", {}, more)),
      alert.picture && this.#photo(alert.picture, "alert"),
    );
  }

  #visitor(visitor) {
    const { label, visits, started, picture, kind, sample, duration } = visitor;
    const { locale, config } = this.#hass;
    const time = new Date(started).toLocaleTimeString(locale.language, {
      timeStyle: "short",
      timeZone: locale.time_zone === "server" ? config.time_zone : undefined,
      hour12: { 12: true, 24: false }[locale.time_format],
    });
    return element(
      picture ? "button" : "div",
      { className: "visitor", onclick: picture ? () => this.#play(visitor) : null },
      element(
        "span",
        { className: "photo" },
        element("ha-icon", { icon: ICONS[kind] ?? "mdi:paw" }),
        picture && this.#photo(picture, duration),
      ),
      element("b", {}, sample ? `${label} (sample)` : label),
      element("small", {}, `${count(visits, "visit")} · ${time}`),
    );
  }

  // A visit's picture gets better while it lasts, so `version` is part of what is remembered.
  #photo(path, version) {
    const key = `${path} ${version}`;
    if (!this.#photos.has(key)) {
      const photo = element("img", { alt: "", onerror: () => (photo.style.display = "none") });
      this.#photos.set(key, photo);
      this.#sign(path).then((url) => (photo.src = url), photo.onerror);
    }
    return this.#photos.get(key);
  }

  // A visit with no clip shows its picture, as the poster.
  async #play({ picture, clip }) {
    const [poster, src] = await Promise.all([this.#sign(picture), this.#sign(clip)]);
    const video = element("video", { poster, src, controls: true, autoplay: true, muted: true, playsInline: true });
    video.onerror = () => (video.controls = false);
    this.#viewer.replaceChildren(video);
    this.#viewer.showModal();
  }

  async #sign(path) {
    const signed = await this.#hass.callWS({ type: "auth/sign_path", path, expires: SIGNED_FOR });
    return this.#hass.hassUrl(signed.path);
  }
}

if (!customElements.get("ornimetrics-card")) {
  customElements.define("ornimetrics-card", OrnimetricsCard);
  (window.customCards ??= []).push({
    type: "ornimetrics-card",
    name: "Ornimetrics",
    description: "Today's visitors at the feeder, and any alert.",
    preview: true,
  });
}
