// A visit in short: as a tile, or as the large picture at the top of a view.
import { h } from "../lib/dom.js";
import { clock, dayOf, percent, shortDay } from "../lib/format.js";
import { icon, kindIcon } from "../lib/icons.js";
import { t } from "../lib/words.js";
import { badge, photo } from "./blocks.js";

const REVIEWS = { unsure: t("Unsure"), first_record: t("New species?"), welfare: t("Have a look") };

export const labelOf = (visit) => (visit.kind === "nothing" && !visit.guess ? t("Not an animal") : visit.label);
const isVague = ({ species, kind }) => !species && ["bird", "animal"].includes(kind);

/** It has best guesses, and waits for the user to pick one. */
export const isNameless = (visit) => isVague(visit) && !visit.corrected && visit.answer.candidates.length > 0;

/** How sure it is that a visitor is a bird would read as how sure it is of the species. */
export function certainty(visit) {
  if (visit.corrected) return t("Checked");
  return isVague(visit) ? t("Not named") : percent(visit.confidence);
}

/** An open visit's picture gets better under the same address. */
export const pictureOf = (visit) =>
  visit.picture ? `${visit.picture}?at=${visit.duration}` : visit.media?.spectrogram;

export const thumbnail = (visit) =>
  photo(pictureOf(visit), visit.sense === "sound" ? icon("sound") : kindIcon(visit.kind));

export const badges = (visit) =>
  [
    visit.open && badge(t("Here now"), "good"),
    visit.intruder && badge(t("Intruder"), "danger"),
    visit.first_record && badge(t("First record"), "gold"),
    visit.first_this_year && !visit.first_record && badge(t("First this year"), "gold"),
    visit.back_after_days && badge(t("Back after {count} days", { count: visit.back_after_days }), "gold"),
    visit.review && badge(REVIEWS[visit.review] ?? t("To review"), "warning"),
    visit.guess && !visit.review && badge(t("A guess"), "warning"),
    visit.sense === "sound" && badge(t("Heard"), "heard"),
    visit.imported && badge(t("Imported")),
    visit.sample && badge(t("Sample")),
    visit.test && badge(t("Test")),
  ].filter(Boolean);

export const titleOf = (visit) => [visit.individual_name, labelOf(visit)].filter(Boolean).join(" · ");

const name = (visit) =>
  h(
    "strong",
    titleOf(visit),
    visit.favourite && h("span.starred", { role: "img", "aria-label": t("Favourite") }, icon("star")),
  );

function opener(selector, visit, open, ...content) {
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    open(visit, event);
  };
  const marks = h("span.marks", badges(visit));
  return h(selector, { href: `#/visits/${visit.visit}`, onclick }, thumbnail(visit), content, marks);
}

export const dateAndTime = ({ started }) => `${shortDay(dayOf(started))}, ${clock(started)}`;

export function visitCard(visit, open, dated) {
  const guess = ({ local_name, confidence }) => h("small", `${local_name}? ${percent(confidence)}`);
  const guesses = isNameless(visit) && visit.answer.candidates.slice(0, 2).map(guess);
  const about = [dated ? dateAndTime(visit) : clock(visit.started), visit.source_name, !guesses && certainty(visit)];
  const caption = h("span.caption", name(visit), guesses, h("small.muted", about.filter(Boolean).join(" · ")));
  return opener("a.tile", visit, open, caption);
}

/** Only its picture, with `words` over it. */
export function visitPicture(visit, open, words, large) {
  const plays = large && (visit.media.clip || visit.media.recording) && h("span.play", icon("play"));
  const caption = h("span.over", h("span.caption", large && name(visit), h("small", words)), plays);
  return opener(`a.picture.${large ? "hero" : ""}`, visit, open, caption);
}
