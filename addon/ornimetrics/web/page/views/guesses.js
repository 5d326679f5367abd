// Birds that were heard with too little confidence to be records.
import { t } from "../lib/words.js";
import { empty, heading } from "../parts/blocks.js";
import { contactSheet } from "../parts/contact-sheet.js";

export default async function guesses(page) {
  const nothing = empty("check", t("No guesses"), t("Birds that were heard too faintly to be sure of wait here."));
  const about = t("These are not counted or announced. Confirm one, and it becomes a record.");
  return [heading(t("Guesses"), about), await contactSheet(page, { guesses: true }, nothing)];
}
