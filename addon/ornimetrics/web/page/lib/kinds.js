// The kinds of visitor, with look-alikes side by side, and their names in a list of choices.
const NAMES = {
  bird: "Bird",
  rodent: "Rodent",
  squirrel: "Squirrel",
  rabbit: "Rabbit or hare",
  hedgehog: "Hedgehog",
  marten: "Marten, stoat or weasel",
  badger: "Badger",
  skunk: "Skunk",
  raccoon: "Raccoon",
  opossum: "Opossum (Americas)",
  possum: "Possum (Australasia)",
  fox: "Fox",
  coyote: "Coyote",
  dog: "Dog",
  cat: "Cat",
  poultry: "Poultry",
  deer: "Deer",
  bear: "Bear",
  person: "Person",
  animal: "Other animal",
};

export const KINDS = Object.keys(NAMES);
export const kindName = (kind) => NAMES[kind];
