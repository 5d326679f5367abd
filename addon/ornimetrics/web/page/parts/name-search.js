// A search of all bird names, whose results are buttons.
import { get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { action, toast } from "../lib/feedback.js";
import { t } from "../lib/words.js";

/** `suggestions` are shown, before the feeder's usual birds, until something is typed. Without any, nothing is. */
export function nameSearch(label, pick, suggestions) {
  const results = h(`div.names.${suggestions ? "suggesting" : ""}`);
  const input = h("input", {
    type: "search",
    placeholder: t("Common or scientific name"),
    autocomplete: "off",
    maxlength: 100,
  });
  let latest;

  const option = (bird) =>
    action("button.name", [h("span", bird.common_name), h("i.muted", bird.species)], async () => {
      await pick(bird);
      if (!suggestions) {
        input.value = "";
        input.focus();
        fill(results);
      }
    });

  async function look() {
    const q = input.value.trim();
    const { names } = q || suggestions ? await get("names", { q }) : { names: [] };
    if (q !== input.value.trim()) return;
    const birds = new Map([...(q ? [] : (suggestions ?? [])), ...names].map((bird) => [bird.species, bird]));
    fill(
      results,
      [...birds.values()].map(option),
      q !== "" && !birds.size && h("p.muted", t("No bird is called “{name}”.", { name: q })),
    );
  }

  input.oninput = () => (latest = look().catch((error) => toast(error.message, { failed: true })));
  const element = h("div.field", h("label", h("span", label), input), results);
  element.onkeydown = async (event) => {
    const stops = [input, ...results.querySelectorAll("button")];
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const takesFirst = event.key === "Enter" && event.target === input;
    if (move || takesFirst) event.preventDefault();
    if (move) stops[stops.indexOf(event.target) + move]?.focus();
    if (takesFirst && input.value.trim()) {
      await latest;
      results.querySelector("button")?.click();
    }
  };
  input.oninput();
  return element;
}
