// Species that a misspelt correction has made, each with the offer to merge it into what was meant.
import { get, send } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { action, openDialog, toast } from "../lib/feedback.js";
import { t } from "../lib/words.js";
import { notice } from "./blocks.js";
import { nameSearch } from "./name-search.js";

function offer({ species, visits, suggestions }) {
  async function merge(into) {
    const { id } = await send("POST", "names/merge", { species, into: into.species ?? into.kind });
    const words = t("Changed to {name}.|{count} visits changed to {name}.", { count: visits, name: into.label });
    toast(words, { undo: () => send("DELETE", `corrections/${id}`) });
  }
  function choose() {
    const pick = (into) => merge(into).then(() => dialog.close());
    const dialog = openDialog(
      t("What is “{name}”?", { name: species }),
      nameSearch(t("Species"), pick, [], { kinds: true }),
    );
    dialog.querySelector("input").focus();
  }
  async function keep() {
    await send("POST", "names/keep", { species });
    element.remove();
  }
  const element = notice(
    "warning",
    t(
      "“{name}” is in no list of birds, and has {count} visit.|“{name}” is in no list of birds, and has {count} visits.",
      {
        name: species,
        count: visits,
      },
    ),
    suggestions
      .slice(0, 1)
      .map((one) => action("button.primary", t("Merge into {name}", { name: one.label }), () => merge(one))),
    action("button", t("Choose another name"), choose),
    action("button.plain", t("Keep it"), keep),
  );
  return element;
}

export const unlistedSpecies = async () => (await get("names/unlisted")).unlisted;
export const unlistedOffers = (unlisted) => unlisted.map(offer);
