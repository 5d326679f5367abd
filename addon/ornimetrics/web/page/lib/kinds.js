// The kinds of visitor, with look-alikes side by side, and their names in a list of choices.
import { t } from "./words.js";

const NAMES = {
  bird: t("Bird"),
  rodent: t("Rodent"),
  squirrel: t("Squirrel"),
  rabbit: t("Rabbit or hare"),
  hedgehog: t("Hedgehog"),
  marten: t("Marten, stoat or weasel"),
  badger: t("Badger"),
  skunk: t("Skunk"),
  raccoon: t("Raccoon"),
  opossum: t("Opossum (Americas)"),
  possum: t("Possum (Australasia)"),
  fox: t("Fox"),
  coyote: t("Coyote"),
  dog: t("Dog"),
  cat: t("Cat"),
  poultry: t("Poultry"),
  deer: t("Deer"),
  bear: t("Bear"),
  person: t("Person"),
  animal: t("Other animal"),
};

export const KINDS = Object.keys(NAMES);
export const kindName = (kind) => NAMES[kind];
