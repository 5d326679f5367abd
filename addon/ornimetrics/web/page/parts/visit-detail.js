// All of one visit: its media, the answer and the reasons, and what can be done about it.
import { fill, h, redrawer } from "../lib/dom.js";
import { openDialog } from "../lib/feedback.js";
import { capital, clock, date, duration } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { news } from "../lib/station.js";
import { answerDetails } from "./answer.js";
import { facts, notice } from "./blocks.js";
import { visitActions } from "./visit-actions.js";
import { badges, certainty, labelOf, thumbnail } from "./visit-card.js";

const REVIEWS = {
  first_record: "This would be a new species here. It joins the life list if you confirm it.",
  welfare: "This bird looks or acts unlike the usual visitors. That is a reason to look, not a diagnosis.",
};

function media({ media: files, withheld, sense, kind, open }) {
  const image = (source, alt) => () => h("img", { src: source, alt });
  const clip = () => {
    const failed = () => fill(stage, notice("warning", "This clip cannot be played."));
    return h("video", {
      src: files.clip,
      controls: true,
      autoplay: true,
      loop: true,
      playsinline: true,
      onerror: failed,
    });
  };
  const views = [
    files.picture && ["Picture", image(files.picture, "The visitor")],
    files.clip && ["Clip", clip],
    files.frame && ["Whole frame", image(files.frame, "The whole frame")],
    files.spectrogram && ["Spectrogram", image(files.spectrogram, "The sound's spectrogram")],
  ].filter(Boolean);
  const stage = h(
    `div.stage.${files.spectrogram ? "spectrogram" : ""}`,
    views.length ? views[0][1]() : thumbnail({ sense, kind }),
  );
  const buttons = views.map(([name, draw], index) => {
    const onclick = () => {
      fill(stage, draw());
      buttons.forEach((button, other) => (button.ariaPressed = String(other === index)));
    };
    return h("button", { onclick, "aria-pressed": String(index === 0) }, name);
  });
  const missing = kind === "person" ? "Pictures of people are not kept." : "Its files have been cleared to make room.";
  return [
    stage,
    files.recording && h("audio", { src: files.recording, controls: true, preload: "metadata" }),
    buttons.length > 1 && h("div.switch", buttons),
    withheld && h("small.muted", `No ${sense === "sound" ? "recording" : "clip"} was kept. ${withheld}`),
    !withheld && !views.length && !open && h("small.muted", missing),
  ];
}

function words(visit, done) {
  const { answer } = visit;
  const changed = visit.corrected && (answer.species !== visit.species || answer.kind !== visit.kind);
  const firstName = answer.candidates.find((one) => one.species === answer.species)?.common_name;
  const speciesLink =
    visit.species && h("a", { href: `#/species/${encodeURIComponent(visit.species)}` }, h("i", visit.species));
  return [
    h("div", h("h2.display", labelOf(visit)), h("p.row.tight", speciesLink, badges(visit))),
    REVIEWS[visit.review] && notice("warning", REVIEWS[visit.review]),
    h("div.row.tight", visitActions([visit], done)),
    facts({
      When: `${date(visit.started)}, ${clock(visit.started)}`,
      [visit.sense === "sound" ? "Heard by" : "Seen by"]: visit.source_name,
      Stayed: duration(visit.duration),
      Confidence: certainty(visit),
      Plumage: !changed && answer.detail,
      "First answer": changed && (firstName ?? answer.species ?? capital(answer.group ?? answer.kind)),
      Individual:
        visit.individual &&
        h("a", { href: `#/individuals/${visit.individual}` }, visit.individual_name ?? "See its other visits"),
    }),
    answerDetails(answer),
  ];
}

/** Returns the element, and the call that shows a visit in it. Media that are playing go on if only words change. */
export function visitDetail(done) {
  const [left, right] = [h("div.stack.close"), h("div.stack")];
  const showMedia = redrawer(left, media);
  const show = (visit) => {
    const { media: files, withheld, sense, kind, open } = visit;
    const focused = right.contains(document.activeElement) && document.activeElement.name;
    showMedia({ media: files, withheld, sense, kind, open });
    fill(right, words(visit, done));
    if (focused) (right.querySelector(`[name="${focused}"]`) ?? right.querySelector("button")).focus();
  };
  return [h("div.detail", left, right), show];
}

/** Over a list, through which the arrow keys step. With `advance`, settling one visit brings up the next. */
export function openVisit(visit, list, { advance = false } = {}) {
  const visits = list.visits;
  let at = visits.findIndex((one) => one.visit === visit.visit);
  const [element, show] = visitDetail(() => advance && dialog.open && !step(1) && dialog.close());
  const arrow = (name, label, by) => h("button.plain", { "aria-label": label, onclick: () => step(by) }, icon(name));
  const arrows = [arrow("left", "Newer visit", -1), arrow("right", "Older visit", 1)];

  function step(by) {
    if (!visits[at + by]) return false;
    show(visits[(at += by)]);
    arrows.forEach((button, side) => (button.ariaDisabled = String(!visits[at + side * 2 - 1])));
    return true;
  }

  const dialog = openDialog("Visit", element, "wide");
  const life = new AbortController();
  const listen = (type, listener) =>
    news.addEventListener(type, (event) => listener(event.detail), { signal: life.signal });
  dialog.querySelector("header h2").after(...arrows);
  dialog.addEventListener("close", () => life.abort());
  dialog.onkeydown = ({ key, target }) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (by && !target.matches("video, audio")) step(by);
  };
  listen("deleted", () => dialog.close());
  listen("visit", (changed) => {
    const index = visits.findIndex((one) => one.visit === changed.visit);
    if (index >= 0) visits[index] = changed;
    if (index === at) show(changed);
  });
  step(0);
}
