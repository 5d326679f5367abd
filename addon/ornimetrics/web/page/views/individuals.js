// The birds that the station tells apart.
import { getMany, send } from "../lib/api.js";
import { fill, h, redrawer } from "../lib/dom.js";
import { action, confirmed, toast } from "../lib/feedback.js";
import { date } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { t } from "../lib/words.js";
import { empty, heading, link, photo } from "../parts/blocks.js";
import { choice } from "../parts/fields.js";

const PAGE_SIZE = 50;

export const nameOf = (bird) => bird.name ?? `${bird.local_name}\u00a0#${bird.id}`;

async function merge(birds) {
  const names = [...new Set(birds.map((bird) => bird.name).filter(Boolean))];
  const options = [["", names.join(" / ")], ...names.map((name) => [name, name])];
  const naming = names.length > 1 && choice(t("Its name"), { name: "name" }, options);
  const text = [t("{names} will share one gallery.", { names: birds.map(nameOf).join(", ") }), naming];
  if (!(await confirmed(t("Are these one bird?"), text, t("Merge"), "primary"))) return false;
  const name = naming ? naming.querySelector("select").value : null;
  const merged = await send("POST", "individuals/merge", { individuals: birds.map((bird) => bird.id), name });
  toast(t("Merged as {name}.", { name: nameOf(merged) }));
  return true;
}

export default async function individuals(page) {
  const { species } = page.query;
  const [element, grid, bar] = [h("div.stack"), h("div.tiles.large"), h("div.chosen")];
  const nothing = empty(
    "bird",
    t("No regulars yet"),
    t("A bird gets a gallery once the camera has had a good look at it."),
  );
  const more = action("button.centred", t("Show more"), () => load((size += PAGE_SIZE)));
  const chosen = new Set();
  const ticked = () => birds.filter((bird) => chosen.has(bird.id));
  const merging = action("button.primary", t("Merge"), async () => (await merge(ticked())) && page.reload());
  const showGrid = redrawer(grid, (all) => all.map(cell));
  let [size, birds, hasMore] = [PAGE_SIZE, [], false];

  function draw() {
    const count = ticked().length;
    const mixed = new Set(ticked().map((bird) => bird.species)).size > 1;
    const hint = mixed ? t("Only birds of one species can be merged.") : count < 2 && t("Choose another to merge.");
    showGrid(birds);
    fill(bar, h("strong", t("{count} chosen", { count })), hint ? h("span.muted", hint) : merging);
    fill(element, birds.length ? grid : nothing, hasMore && more, count > 0 && bar);
  }

  function cell(bird) {
    const onchange = ({ target }) => {
      chosen[target.checked ? "add" : "delete"](bird.id);
      draw();
    };
    const about = [
      bird.name && bird.local_name,
      t("{count} visit|{count} visits", { count: bird.visits }),
      t("Last {date}", { date: date(bird.last_seen) }),
    ];
    const caption = h(
      "span.caption",
      h("strong", nameOf(bird)),
      about.map((text) => text && h("small.muted", text)),
    );
    const label = t("Choose {name}", { name: nameOf(bird) });
    return h(
      "div.cell",
      h("a.tile", { href: `#/individuals/${bird.id}` }, photo(bird.picture, icon("bird")), caption),
      h("label.pick", h("input", { type: "checkbox", "aria-label": label, checked: chosen.has(bird.id), onchange })),
    );
  }

  async function load() {
    ({ found: birds, hasMore } = await getMany("individuals", "individuals", { species }, size));
    draw();
  }

  await page.follow(load);
  const about = t(
    "These are estimates, because birds of one species look much alike. Name, merge and split them as you see fit.",
  );
  return [heading(t("Individuals"), about, species && link("individuals", t("Show all"))), element];
}
