// All of one visit: its media, the answer and the reasons, and what can be done about it or undone.
import { get, send } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { action } from "../lib/feedback.js";
import { capital, clock, date, duration } from "../lib/format.js";
import { kindName } from "../lib/kinds.js";
import { t } from "../lib/words.js";
import { bestGuesses, reasons } from "./answer.js";
import { facts, notice } from "./blocks.js";
import { correct, visitActions } from "./visit-actions.js";
import { badges, certainty, isNameless, titleOf } from "./visit-card.js";
import { takeAlong, visitMedia } from "./visit-media.js";

function whyToLook({ visit, review }) {
  if (review === "first_record")
    return notice("warning", t("This would be a new species here. It joins the life list if you confirm it."));
  if (review !== "welfare") return null;
  const reason = h("span", t("This bird looks or acts unlike the usual visitors."));
  const found = ({ flags }) => fill(reason, flags.find((flag) => flag.visit === visit)?.reason ?? reason.textContent);
  get("welfare").then(found, () => {});
  return notice("warning", [reason, h("small.muted", t("That is a reason to look, not a diagnosis."))]);
}

/** What the user has done to it, each with its undo. */
function changes({ visit, correction, looks_fine, deleted, kept_until }, changed) {
  if (deleted) return notice("warning", t("Deleted. It can be brought back until {date}.", { date: date(kept_until) }));
  const line = (words, name, undo) =>
    h("p.change", h("span", words), action("button.plain", t("Undo"), undo, { name }));
  const undo = () => send("DELETE", `corrections/${correction}?${new URLSearchParams({ visit })}`);
  return [
    correction !== null && line(changed ? t("You corrected this.") : t("You confirmed this."), "undo", undo),
    looks_fine && line(t("You said that it looks fine."), "reopen", () => send("POST", "welfare/reopen", { visit })),
  ];
}

function words(visit, then, along) {
  const { answer } = visit;
  const changed = visit.corrected && (answer.species !== visit.species || answer.kind !== visit.kind);
  const firstName = answer.candidates.find((one) => one.species === answer.species)?.local_name;
  const speciesLink =
    visit.species && h("a", { href: `#/species/${encodeURIComponent(visit.species)}` }, h("i", visit.species));
  const pick = !visit.deleted && (({ species, local_name }) => correct([visit], { species }, local_name, then));
  const [settling, [star, remove]] = visitActions([visit], then);
  const asks = isNameless(visit) && pick;
  return [
    h("div", h("h2.display", titleOf(visit)), h("p.row.tight", speciesLink, badges(visit))),
    whyToLook(visit),
    asks && bestGuesses(t("Was it one of these?"), answer.candidates, pick),
    h("div.row.even", settling),
    !visit.deleted && h("div.tools", star, along, remove),
    changes(visit, changed),
    facts({
      [t("When")]: `${date(visit.started)}, ${clock(visit.started)}`,
      [visit.sense === "sound" ? t("Heard by") : t("Seen by")]: visit.source_name,
      [t("Stayed")]: visit.duration >= 0.5 && duration(visit.duration),
      [t("Confidence")]: certainty(visit),
      [t("Plumage")]: !changed && answer.detail,
      [t("First answer")]: changed && (firstName ?? answer.species ?? kindName(answer.kind) ?? capital(answer.kind)),
      [t("Individual")]:
        visit.individual &&
        h("a", { href: `#/individuals/${visit.individual}` }, visit.individual_name ?? t("See its other visits")),
    }),
    !asks && bestGuesses(t("Best guesses"), answer.candidates, pick),
    reasons(answer),
  ];
}

/** As it is now, deleted or not. */
export function loadVisit(id) {
  const path = `visits/${encodeURIComponent(id)}`;
  return get(path).catch((error) => get(`deleted-${path}`).catch(() => Promise.reject(error)));
}

/** Returns the element, and the call that shows a visit in it. `then(visit)` says what follows a change to it. */
export function visitDetail(then = () => ({})) {
  const [left, right, along] = [h("div.stack.close"), h("div.stack"), h("span.contents")];
  let shown, shownMedia, role;
  function offer(now) {
    role = now;
    fill(along, takeAlong(shown, role));
  }
  function show(visit) {
    if (JSON.stringify(visit) === JSON.stringify(shown)) return;
    shown = visit;
    // Media that are playing go on if only words change.
    const media = JSON.stringify([visit.visit, visit.media, visit.withheld, visit.open, visit.kind === "person"]);
    const focused = right.contains(document.activeElement) && document.activeElement.name;
    if (media === shownMedia) offer(role);
    else fill(left, visitMedia(visit, offer));
    shownMedia = media;
    fill(right, words(visit, then(visit), along));
    if (focused) (right.querySelector(`[name="${focused}"]`) ?? right.querySelector("[name=edit], button")).focus();
  }
  return [h("div.detail", left, right), show];
}
