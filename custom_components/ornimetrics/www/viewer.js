// One visit: its clip, what it is, and what the user can say about it.
import { Feed, perform, sign } from "./backend.js";
import { correctionForm } from "./correction.js";
import { SHARED_STYLE, action, element, icon } from "./dom.js";
import { nameOf, t, when } from "./words.js";

const STYLE = `
  :host { display: block; overflow-wrap: anywhere; }
  header { display: flex; gap: 8px; align-items: start; padding: 8px 8px 8px 16px; position: sticky; top: 0;
    z-index: 1; border-radius: 16px 16px 0 0; background: var(--card-background-color); }
  header div { flex: 1; align-self: center; }
  h2 { font-size: 1.25rem; font-weight: 500; line-height: 1.3; }
  video, img { display: block; width: 100%; max-height: 60dvh; object-fit: contain;
    background: var(--secondary-background-color); }
  audio { display: block; width: calc(100% - 32px); margin: 12px 16px 0; }
  .below, .below > div, form { display: grid; gap: 12px; }
  .below { padding: 12px 16px 16px; }
  .below > :empty { display: none; }
  .flag { display: grid; gap: 8px; justify-items: start; padding: 12px; border-radius: 12px;
    background: color-mix(in srgb, var(--warning-color) 14%, transparent); }
  .row { display: flex; flex-wrap: wrap; gap: 8px; align-items: center; }
  .row:empty { display: none; }
  .row p { flex: 1; }
  .failure { color: var(--error-color); }
  label { display: grid; gap: 4px; color: var(--secondary-text-color); }
  input, select { width: 100%; min-height: 44px; padding: 0 12px; border-radius: 8px; font: inherit; font-size: 16px;
    border: 1px solid var(--divider-color); background: var(--card-background-color); color: var(--primary-text-color); }
`;

function whyNoClip({ media, sense, test, withheld, open }) {
  if (media.clip || media.recording) return "";
  if (test) return t("no_clip_test");
  if (withheld) return `${t(sense === "sight" ? "no_clip" : "no_recording")} ${withheld}`;
  return t(open ? "no_clip_yet" : sense === "sight" ? "no_clip_kept" : "no_recording");
}

export class Viewer extends HTMLElement {
  #hass;
  #station;
  #feed;
  #shown; // the feed's last message
  #mediaKey;
  #close;
  #caption = element("div");
  #media = element("div");
  #notes = element("div");
  #failure = element("p", { className: "failure", role: "alert" });
  #correcting = element("div");

  constructor(station, visit, close) {
    super();
    this.#station = station;
    this.#feed = new Feed(this, { type: "ornimetrics/visit", station, visit }, (message) => this.#draw(message));
    this.#close = element("button", { className: "icon", onclick: close, ariaLabel: t("close") }, icon("mdi:close"));
    this.attachShadow({ mode: "open" }).append(
      element("style", {}, SHARED_STYLE, STYLE),
      element("header", {}, this.#caption, this.#close),
      this.#media,
      element("div", { className: "below" }, this.#notes, this.#failure, this.#correcting),
    );
  }

  set hass(hass) {
    this.#hass = hass;
    this.#feed.update(hass);
  }

  connectedCallback() {
    this.#feed.update();
  }

  disconnectedCallback() {
    this.#feed.update();
  }

  // Only what has changed is replaced, so that a clip plays on and half a name stays typed.
  #draw(message) {
    const { visit, flag, missing } = (this.#shown = message ?? { missing: "waiting" });
    this.#close.ariaLabel = t("close");
    this.#correcting.hidden = !visit || visit.test;
    if (!visit) {
      this.#notes.replaceChildren(element("p", {}, t(missing === "gone" ? "visit_gone" : missing)));
      if (missing === "gone") for (const part of [this.#caption, this.#media, this.#failure]) part.replaceChildren();
      this.#mediaKey = undefined;
      return;
    }
    const sure = new Intl.NumberFormat(this.#hass.language, { style: "percent" }).format(visit.confidence);
    const answer = visit.corrected ? t("corrected") : !visit.test && t("confidence", { share: sure });
    const guess = visit.guess && t("guess", { name: visit.guess.local_name }); // the confidence is that name's
    const facts = [when(this.#hass, visit.started), visit.source_name, guess, answer].filter(Boolean);
    const name = visit.kind === "nothing" && !guess ? t("not_an_animal") : nameOf(visit);
    this.#caption.replaceChildren(element("h2", {}, name), element("p", {}, facts.join(" · ")));
    const why = whyNoClip(visit);
    const { visit: id, correction } = visit;
    const notes = [
      why && element("p", {}, why),
      flag && this.#flag(flag),
      visit.looks_fine && this.#undoable(t("looked_fine"), "reopen_welfare_flag", { visit: id }),
      correction && this.#undoable(t("saved"), "undo_correction", { correction, visit: id }),
    ];
    this.#notes.replaceChildren(...notes.filter(Boolean));
    if (!this.#correcting.firstChild) this.#offerCorrection();
    this.#drawMedia(visit);
  }

  async #drawMedia({ media, open }) {
    const key = JSON.stringify([media.clip ?? media, open]);
    if (key === this.#mediaKey) return;
    this.#mediaKey = key;
    const paths = [media.picture ?? media.spectrogram, media.clip, media.recording];
    const [still, clip, recording] = await Promise.all(paths.map((path) => path && sign(this.#hass, path)));
    if (key !== this.#mediaKey) return;
    const picture = still && element("img", { src: still, alt: "" });
    const video =
      clip && element("video", { src: clip, controls: true, autoplay: true, muted: true, playsInline: true });
    if (video) {
      if (still) video.poster = still;
      const failure = element("p", { className: "below" }, t("clip_failed"));
      video.onerror = () => video.replaceWith(element("div", {}, picture, failure));
    }
    const sound = recording && element("audio", { src: recording, controls: true });
    this.#media.replaceChildren(...[video || picture, sound].filter(Boolean));
  }

  #flag({ visit, reason, raised }) {
    return element(
      "div",
      { className: "flag" },
      element("b", {}, `${reason} (${when(this.#hass, raised)})`),
      element("p", {}, t("welfare_advice")),
      action(t("looks_fine"), () => this.#perform("dismiss_welfare_flag", { visit })),
    );
  }

  #offerCorrection() {
    const search = (text) => this.#hass.callWS({ type: "ornimetrics/names", station: this.#station, text });
    const start = () => {
      const form = correctionForm(search, (answer) => this.#correct(answer));
      this.#correcting.replaceChildren(form);
      form.querySelector("input").focus();
    };
    this.#correcting.replaceChildren(element("div", { className: "row" }, action(t("correct"), start)));
  }

  async #correct(answer) {
    if (await this.#perform("correct_visit", { visit: this.#shown.visit.visit, ...answer })) this.#offerCorrection();
  }

  #undoable(text, service, data) {
    const undo = action(t("undo"), () => this.#perform(service, data));
    return element("div", { className: "row" }, element("p", {}, text), undo);
  }

  // Gives the response, or shows why there is none.
  async #perform(service, data) {
    this.#failure.replaceChildren();
    return perform(this.#hass, this.#shown.entry, service, data).catch(({ message }) => {
      this.#failure.append(message);
      this.#failure.scrollIntoView({ block: "nearest" });
    });
  }
}

customElements.define("ornimetrics-viewer", Viewer);
