// Something that may have been an animal, and what the user can make of it.
import { get, send } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { action } from "../lib/feedback.js";
import { capital, clock, count, dayName, dayOf, percent } from "../lib/format.js";
import { kindIcon } from "../lib/icons.js";
import { kindName } from "../lib/kinds.js";
import { pickAnswer } from "./answer-picker.js";
import { link, photo } from "./blocks.js";

/** The view that shows it must open even if they cannot be counted. */
export async function nearMissLink() {
  const { near_misses: misses = [] } = await get("near-misses").catch(() => ({}));
  return link("near-misses", misses.length ? count(misses.length, "near miss", "near misses") : "Near misses");
}

/** A settled card keeps its place, or the second of a double tap would land on the next card's button. */
export function nearMissCard(miss) {
  const path = `near-misses/${encodeURIComponent(miss.id)}`;
  const when = `${dayName(dayOf(miss.started))}, ${clock(miss.started)}`;
  const guess = miss.best_guess === "animal" ? "some animal" : kindName(miss.best_guess);
  const picture = () => photo(miss.picture, kindIcon(miss.best_guess), "What moved");
  const controls = h("div.row");
  const element = h(
    "article.tile.near-miss",
    { "aria-label": `${when}, ${miss.source_name}` },
    picture(),
    h(
      "div.caption",
      h("strong", `Best guess: ${guess.charAt(0).toLowerCase()}${guess.slice(1)}`),
      h("small.muted", `${when} · ${miss.source_name} · ${percent(miss.p_animal)} likely an animal`),
      h("small", miss.why),
    ),
    controls,
  );
  // What has taken a button's place does not answer to the rest of a double tap.
  function ignoreRepeat(event) {
    if (event.detail < 2) return;
    event.preventDefault();
    event.stopPropagation();
  }
  controls.addEventListener("click", ignoreRepeat, { capture: true });

  function show(settled, ...content) {
    element.classList.toggle("settled", settled);
    fill(controls, content);
    if (element.isConnected) controls.firstChild.focus({ preventScroll: true });
  }
  const settle = (words, ...more) => show(true, h("span", { role: "status", tabindex: -1 }, words), more);

  async function promote(change, words) {
    const { id, visits } = await send("POST", `${path}/visit`, change);
    document.querySelector("dialog[open]")?.close();
    if (change.kind === "person") element.querySelector("img")?.remove();
    async function undo() {
      await send("DELETE", `corrections/${id}`);
      element.firstChild.replaceWith(picture());
      offer();
    }
    settle(
      ["Now a visit: ", h("a", { href: `#/visits/${visits[0]}` }, capital(words))],
      action("button", "Undo", undo),
    );
  }

  function offer() {
    const dismiss = () => send("DELETE", path).then(() => settle("Dismissed."));
    show(
      false,
      action("button.primary", "That was a rat", () => promote({ kind: "rodent" }, "rodent")),
      action("button", "Other…", () => pickAnswer("What was it?", null, promote)),
      action("button.plain", "Dismiss", dismiss),
    );
  }

  offer();
  return element;
}
