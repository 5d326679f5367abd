// A search of all bird names, whose results are buttons.
import { get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { action, toast } from "../lib/feedback.js";
import { t } from "../lib/words.js";

/**
 * `likely` birds are shown, before the feeder's usual ones, until something is typed. Without any, nothing is.
 * With `kinds`, "grey squirrel" finds a squirrel. `unknown(text)` may offer something when no bird fits.
 */
export function nameSearch(label, pick, likely, { kinds = false, unknown = () => null } = {}) {
  const results = h(`div.names.${likely ? "suggesting" : ""}`);
  const input = h("input", {
    type: "search",
    placeholder: t("Common or scientific name"),
    autocomplete: "off",
    maxlength: 100,
  });
  let latest, first;

  const option = (one) =>
    action("button.name", [h("span", one.local_name ?? one.label), h("i.muted", one.species)], async () => {
      await pick(one);
      if (!likely) {
        input.value = "";
        input.focus();
        fill(results);
      }
    });
  const options = (found) =>
    [...new Map(found.filter((one) => kinds || one.species).map((one) => [one.species ?? one.kind, one])).values()].map(
      option,
    );

  async function look() {
    const q = input.value.trim();
    const reply = q || likely ? await get("names", { q }) : { names: [], kinds: [], suggestions: [] };
    if (q !== input.value.trim()) return;
    const found = options([...(q ? [] : (likely ?? [])), ...reply.kinds, ...reply.names]);
    const suggested = options(reply.suggestions);
    // Enter takes only what the text says. A suggestion needs a choice of the user's own.
    first = suggested.length ? null : found[0];
    fill(
      results,
      q !== "" && !found.length && h("p.muted", t("No bird is called “{name}”.", { name: q })),
      suggested.length > 0 && [h("p.muted", t("Did you mean:")), suggested],
      found,
      q !== "" && !found.length && unknown(q),
    );
  }

  input.oninput = () => {
    first = null;
    latest = look().catch((error) => toast(error.message, { failed: true }));
  };
  const element = h("div.field", h("label", h("span", label), input), results);
  element.onkeydown = async (event) => {
    const stops = [input, ...results.querySelectorAll("button")];
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const takesFirst = event.key === "Enter" && event.target === input && !event.isComposing;
    if (move || takesFirst) event.preventDefault();
    if (move) stops[stops.indexOf(event.target) + move]?.focus();
    if (takesFirst && input.value.trim()) {
      await latest;
      first?.click();
    }
  };
  input.oninput();
  return element;
}
