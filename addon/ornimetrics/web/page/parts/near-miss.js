// Something that may have been an animal, and what the user can make of it.
import { get, send } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { action } from "../lib/feedback.js";
import { clock, dayName, dayOf, percent } from "../lib/format.js";
import { kindIcon } from "../lib/icons.js";
import { kindName } from "../lib/kinds.js";
import { t } from "../lib/words.js";
import { pickAnswer } from "./answer-picker.js";
import { link, photo } from "./blocks.js";

/** The view that shows it must open even if they cannot be counted. */
export function nearMissLink(page) {
  const load = async () => (await get("near-misses").catch(() => ({}))).near_misses?.length;
  return page.live(load, (count) =>
    link("near-misses", count ? t("{count} near miss|{count} near misses", { count }) : t("Near misses")),
  );
}

/** A settled card keeps its place, or the second of a double tap would land on the next card's button. */
export function nearMissCard(miss) {
  const path = `near-misses/${encodeURIComponent(miss.id)}`;
  const when = `${dayName(dayOf(miss.started))}, ${clock(miss.started)}`;
  const guess = miss.best_guess === "animal" ? t("Some animal") : kindName(miss.best_guess);
  const picture = () => photo(miss.picture, kindIcon(miss.best_guess), t("What moved"));
  const controls = h("div.row");
  const element = h(
    "article.tile.near-miss",
    { "aria-label": `${when}, ${miss.source_name}` },
    picture(),
    h(
      "div.caption",
      h("strong", t("Best guess: {name}", { name: guess })),
      h(
        "small.muted",
        [when, miss.source_name, t("{share} likely an animal", { share: percent(miss.p_animal) })].join(" · "),
      ),
      h("small", miss.why),
    ),
    controls,
  );

  function show(settled, ...content) {
    element.classList.toggle("settled", settled);
    fill(controls, content);
    if (element.isConnected) controls.firstChild.focus({ preventScroll: true });
  }

  function settle(words, undo) {
    async function undoing() {
      await undo();
      element.firstChild.replaceWith(picture());
      offer();
    }
    show(true, h("span", { role: "status", tabindex: -1 }, words), action("button", t("Undo"), undoing));
  }

  async function promote(change, words) {
    const { id, visits } = await send("POST", `${path}/visit`, change);
    document.querySelector("dialog[open]")?.close();
    if (change.kind === "person") element.querySelector("img")?.remove();
    const name = h("a", { href: `#/visits/${visits[0]}` }, words);
    settle(t("Now a visit: {name}", { name }), () => send("DELETE", `corrections/${id}`));
  }

  async function dismiss() {
    await send("DELETE", path);
    settle(t("Dismissed."), () => send("POST", `${path}/restore`));
  }

  function offer() {
    show(
      false,
      action("button.primary", t("That was a rat"), () => promote({ kind: "rodent" }, kindName("rodent"))),
      action("button", t("Other…"), () =>
        pickAnswer(t("What was it?|What were these {count}?", { count: 1 }), null, promote),
      ),
      action("button.plain", t("Dismiss"), dismiss),
    );
  }

  offer();
  return element;
}
