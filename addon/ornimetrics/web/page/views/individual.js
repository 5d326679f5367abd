// One bird's gallery, where it is named and split.
import { get, send } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { action, toast } from "../lib/feedback.js";
import { date, number } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { empty, facts, heading, photo } from "../parts/blocks.js";
import { contactSheet } from "../parts/contact-sheet.js";
import { field, form } from "../parts/fields.js";
import { nameOf } from "./individuals.js";

export default async function individual(page, id) {
  const path = `individuals/${encodeURIComponent(id)}`;
  const split = (visits) =>
    action("button.primary", "Another bird", async () => {
      const other = await send("POST", `${path}/split`, { visits: visits.map((visit) => visit.visit) });
      toast(`Moved to ${nameOf(other)}.`);
      page.reload();
    });
  const nothing = empty("bird", "No visits", "Its visits have been deleted or corrected.");
  const [bird, sheet] = await Promise.all([get(path), contactSheet(page, { individual: id }, nothing, split)]);
  const naming = form(
    field("Name", { name: "name", value: bird.name, maxlength: 60 }),
    h("button.primary", "Save name"),
    async (data) => {
      await send("PATCH", path, { name: data.get("name").trim() });
      page.reload();
    },
  );
  const species = h("a", { href: `#/species/${encodeURIComponent(bird.species)}` }, bird.common_name);
  const record = facts({
    Visits: number(bird.visits),
    "First seen": date(bird.first_seen),
    "Last seen": date(bird.last_seen),
  });
  return [
    h(
      "section.card.portrait",
      photo(bird.picture, icon("bird")),
      h("div.stack", heading(nameOf(bird), species), record, naming),
    ),
    h("p.muted", "If some of these show another bird, choose them to split them off."),
    sheet,
  ];
}
