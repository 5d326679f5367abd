// The least confidence for a record, overall and for single species.
import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { t } from "../lib/words.js";
import { field } from "./fields.js";
import { nameSearch } from "./name-search.js";
import { settingForm } from "./setting-form.js";

const FOR_A_SPECIES = 0.8;

const percentField = (label, name, fraction, hint) =>
  field(
    label,
    { name, type: "number", min: 0, max: 100, step: "any", required: true, value: +(fraction * 100).toFixed(2) },
    hint,
  );

export function confidenceForm({ min_confidence, min_confidence_for }, localNames) {
  const rows = h("div.stack.close");
  const listed = new Set(); // also those that have been removed, which the station must be told of

  function add(species, name, fraction) {
    listed.add(species);
    const remove = h(
      "button.plain",
      { type: "button", "aria-label": t("Remove {name}", { name }), onclick: () => row.remove() },
      icon("close"),
    );
    const row = h("div.row", percentField(`${name} (%)`, species, fraction), remove);
    if (!rows.querySelector(`[name="${CSS.escape(species)}"]`)) rows.append(row);
  }
  for (const [species, fraction] of Object.entries(min_confidence_for)) add(species, localNames[species], fraction);

  const hint = t("Under it, a name is a guess: not counted or announced until you confirm it.");
  return settingForm(
    [
      percentField(t("Least confidence (%)"), "min_confidence", min_confidence, hint),
      nameSearch(t("Give a species its own"), (bird) => add(bird.species, bird.local_name, FOR_A_SPECIES)),
      rows,
    ],
    (data) => {
      const fraction = (name) => (data.has(name) ? +(data.get(name) / 100).toFixed(4) : null);
      const own = Object.fromEntries([...listed].map((species) => [species, fraction(species)]));
      return { species: { min_confidence: fraction("min_confidence"), min_confidence_for: own } };
    },
  );
}
