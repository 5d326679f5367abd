// The birds that the station tells apart.
import { get, send } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { action, confirmed, toast } from "../lib/feedback.js";
import { count, date } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { empty, heading, link, photo } from "../parts/blocks.js";
import { choice } from "../parts/fields.js";

export const nameOf = (bird) => bird.name ?? `${bird.common_name}\u00a0#${bird.id}`;

export default async function individuals(page) {
  const { species } = page.query;
  const [grid, footer] = [h("div.tiles.large"), h("div.stack")];
  const chosen = new Set();
  const more = action("button.centred", "Show more", load);
  let next;

  async function merge() {
    const birds = [...chosen];
    const names = [...new Set(birds.map((bird) => bird.name).filter(Boolean))];
    const options = [["", names.join(" / ")], ...names.map((name) => [name, name])];
    const naming = names.length > 1 && choice("Its name", { name: "name" }, options);
    const text = [`${birds.map(nameOf).join(", ")} will share one gallery.`, naming];
    if (!(await confirmed("Are these one bird?", text, "Merge", "primary"))) return;
    const name = naming ? naming.querySelector("select").value : null;
    const merged = await send("POST", "individuals/merge", { individuals: birds.map((bird) => bird.id), name });
    toast(`Merged as ${nameOf(merged)}.`);
    page.reload();
  }

  function drawFooter() {
    const mixed = new Set([...chosen].map((bird) => bird.species)).size > 1;
    const hint = mixed ? "Only birds of one species can be merged." : chosen.size < 2 && "Choose another to merge.";
    const bar = h(
      "div.chosen",
      h("strong", `${chosen.size} chosen`),
      hint ? h("span.muted", hint) : action("button.primary", "Merge", merge),
    );
    fill(footer, Boolean(next) && more);
    fill(element, grid, footer, chosen.size > 0 && bar);
  }

  function cell(bird) {
    const onchange = ({ target }) => {
      chosen[target.checked ? "add" : "delete"](bird);
      drawFooter();
    };
    const about = [bird.name && bird.common_name, count(bird.visits, "visit"), `Last ${date(bird.last_seen)}`];
    const caption = h(
      "span.caption",
      h("strong", nameOf(bird)),
      about.map((text) => text && h("small.muted", text)),
    );
    return h(
      "div.cell",
      h("a.tile", { href: `#/individuals/${bird.id}` }, photo(bird.picture, icon("bird")), caption),
      h("label.pick", h("input", { type: "checkbox", "aria-label": `Choose ${nameOf(bird)}`, onchange })),
    );
  }

  async function load() {
    const reply = await get("individuals", { species, before: next });
    next = reply.next;
    grid.append(...reply.individuals.map(cell));
    drawFooter();
  }

  const element = h("div.stack");
  await load();
  const about =
    "These are estimates, because birds of one species look much alike. Name, merge and split them as you see fit.";
  return [
    heading("Individuals", about, species && link("individuals", "All species")),
    grid.children.length
      ? element
      : empty("bird", "No regulars yet", "A bird gets a gallery once the camera has had a good look at it."),
  ];
}
