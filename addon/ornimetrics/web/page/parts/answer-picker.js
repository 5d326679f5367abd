// Asks what a visitor was: a species, or a kind.
import { h } from "../lib/dom.js";
import { action, openDialog } from "../lib/feedback.js";
import { KINDS, kindName } from "../lib/kinds.js";
import { t } from "../lib/words.js";
import { nameSearch } from "./name-search.js";

/** `apply(change, words)` gets the answer as the API takes it. `more` are names and changes to put first. */
export function pickAnswer(title, suggestions, apply, more = []) {
  const kinds = KINDS.map((kind) => [kind === "bird" ? t("Some bird") : kindName(kind), { kind }]);
  const chip = ([name, change]) => action("button.chip", name, () => apply(change, name));
  return openDialog(title, [
    nameSearch(t("Species"), (bird) => apply({ species: bird.species }, bird.common_name), suggestions),
    h("h3", t("Or something else")),
    h("div.row.tight", [...more, ...kinds].map(chip)),
  ]);
}
