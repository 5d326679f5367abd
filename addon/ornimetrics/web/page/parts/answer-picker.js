// Asks what a visitor was: a species, or a kind.
import { h } from "../lib/dom.js";
import { action, confirmed, openDialog } from "../lib/feedback.js";
import { capital } from "../lib/format.js";
import { KINDS, kindName } from "../lib/kinds.js";
import { t } from "../lib/words.js";
import { nameSearch } from "./name-search.js";

const SCIENTIFIC = /^[a-z]+\s+[a-z]+$/i;

function newSpecies(text, apply) {
  if (!SCIENTIFIC.test(text)) return h("p.muted", t("To add a bird that no list has, type its scientific name."));
  const name = capital(text.toLowerCase());
  const warning = t(
    "No list has “{name}”. Add it only if that is a bird's scientific name: it joins the life list and the exports.",
    { name },
  );
  return action("button.name", t("Add “{name}” as a new species", { name }), async () => {
    if (await confirmed(t("Add a new species?"), warning, t("Add it"), "primary"))
      await apply({ species: name, new_species: true }, name);
  });
}

/** `apply(change, words)` gets the answer as the API takes it. `more` are names and changes to put first. */
export function pickAnswer(title, likely, apply, more = []) {
  const kinds = KINDS.map((kind) => [kind === "bird" ? t("Some bird") : kindName(kind), { kind }]);
  const chip = ([name, change]) => action("button.chip", name, () => apply(change, name));
  const pick = ({ kind, species, local_name, label }) => apply(species ? { species } : { kind }, local_name ?? label);
  return openDialog(title, [
    nameSearch(t("Species"), pick, likely, { kinds: true, unknown: (text) => newSpecies(text, apply) }),
    h("h3", t("Or something else")),
    h("div.row.tight", [...more, ...kinds].map(chip)),
  ]);
}
