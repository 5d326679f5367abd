// A visit in short: as a card of the contact sheet, or a row of the timeline.
import { h } from "../lib/dom.js";
import { clock, dayOf, duration, percent, shortDay } from "../lib/format.js";
import { icon, kindIcon } from "../lib/icons.js";
import { badge, photo } from "./blocks.js";

const REVIEWS = { unsure: "Unsure", first_record: "New species?", welfare: "Have a look" };

export const labelOf = (visit) => (visit.kind === "nothing" ? "Not an animal" : visit.label);

/** How sure it is that a visitor is a bird would read as how sure it is of the species. */
export function certainty({ corrected, kind, species, confidence }) {
  if (corrected) return "Checked";
  return species || !["bird", "animal"].includes(kind) ? percent(confidence) : "Not named";
}

/** An open visit's picture gets better under the same address. */
export const pictureOf = (visit) =>
  visit.picture ? `${visit.picture}?at=${visit.duration}` : visit.media?.spectrogram;

export const thumbnail = (visit) =>
  photo(pictureOf(visit), visit.sense === "sound" ? icon("sound") : kindIcon(visit.kind));

export const badges = (visit) =>
  [
    visit.open && badge("Here now", "good"),
    visit.intruder && badge("Intruder", "danger"),
    visit.first_record && badge("First record", "gold"),
    visit.first_this_year && !visit.first_record && badge("First this year", "gold"),
    visit.back_after_days && badge(`Back after ${visit.back_after_days} days`, "gold"),
    visit.review && badge(REVIEWS[visit.review] ?? "To review", "warning"),
    visit.sense === "sound" && badge("Heard", "heard"),
    visit.imported && badge("Imported"),
    visit.sample && badge("Sample"),
    visit.test && badge("Test"),
  ].filter(Boolean);

const name = (visit) =>
  h(
    "strong",
    visit.individual_name ? `${visit.individual_name} · ${labelOf(visit)}` : labelOf(visit),
    visit.favourite && h("span.starred", { role: "img", "aria-label": "Favourite" }, icon("star")),
  );

function opener(selector, visit, open, ...content) {
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    open(visit, event);
  };
  return h(selector, { href: `#/visits/${visit.visit}`, onclick }, content);
}

export function visitCard(visit, open, dated) {
  const when = dated ? `${shortDay(dayOf(visit.started))}, ${clock(visit.started)}` : clock(visit.started);
  const about = h("small.muted", [when, visit.source_name, !dated && certainty(visit)].filter(Boolean).join(" · "));
  return opener(
    "a.tile",
    visit,
    open,
    thumbnail(visit),
    h("span.caption", name(visit), about),
    h("span.marks", badges(visit)),
  );
}

export function visitRow(visit, open) {
  const about = h("small.muted", `${visit.source_name} · ${duration(visit.duration)} · ${certainty(visit)}`);
  const words = h("span.caption", h("span.row.tight", name(visit), badges(visit)), about);
  return opener(
    `a.visit-row.${visit.intruder ? "rodent" : visit.sense}`,
    visit,
    open,
    h("time", clock(visit.started)),
    thumbnail(visit),
    words,
  );
}
