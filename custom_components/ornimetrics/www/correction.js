// Asks what a visit really was: a bird by its name, another kind of animal, or nothing.
import { action, element } from "./dom.js";
import { kinds, t } from "./words.js";

const MAX_NAMES = 6;

// `search` gives the station's names for a text. `correct` takes the fields of the action `correct_visit`.
export function correctionForm(search, correct) {
  const found = element("div", { className: "row" });
  const input = element("input", { type: "search", maxLength: 100, autocomplete: "off", enterKeyHint: "done" });

  async function suggest() {
    const text = input.value;
    const names = (await search(text).catch(() => null))?.names ?? [];
    if (text !== input.value) return;
    const choose = ({ species, local_name }) => action(local_name ?? species, () => correct({ species }));
    found.replaceChildren(...names.slice(0, MAX_NAMES).map(choose));
  }
  input.oninput = suggest;
  suggest(); // with no text, the birds of this feeder

  const others = Object.entries(kinds()).sort(([, one], [, other]) => one.localeCompare(other));
  const select = element("select", {}, new Option(""), ...others.map(([kind, name]) => new Option(name, kind)));
  // Arrow keys change a select at each step, so its choice needs a press of its own.
  const save = Object.assign(
    action(t("save"), () => correct({ kind: select.value })),
    { hidden: true },
  );
  select.onchange = () => (save.hidden = !select.value);

  function onsubmit(event) {
    event.preventDefault();
    if (input.value.trim()) correct({ species: input.value }); // the station refuses a name that is not clear
  }

  const nothing = action(t("not_an_animal"), () => correct({ not_an_animal: true }));
  return element(
    "form",
    { onsubmit },
    element("div", { className: "row" }, nothing),
    element("label", {}, t("which_bird"), input),
    found,
    element("label", {}, t("which_kind"), select),
    save,
  );
}
