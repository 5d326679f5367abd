// One bird's gallery, where it is named and split.
import { get, send } from "../lib/api.js";
import { h, redrawer } from "../lib/dom.js";
import { action, toast } from "../lib/feedback.js";
import { date, number } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { t } from "../lib/words.js";
import { empty, facts, heading, photo } from "../parts/blocks.js";
import { contactSheet } from "../parts/contact-sheet.js";
import { field, form } from "../parts/fields.js";
import { nameOf } from "./individuals.js";

export default async function individual(page, id) {
  const path = `individuals/${encodeURIComponent(id)}`;
  let bird = await get(path);

  async function split(visits, done) {
    const other = await send("POST", `${path}/split`, { visits: visits.map((visit) => visit.visit) });
    async function undo() {
      const whole = await send("POST", "individuals/merge", { individuals: [bird.id, other.id] });
      if (!page.closed) location.replace(`#/individuals/${whole.id}`);
    }
    toast(t("Moved to {name}.", { name: nameOf(other) }), { undo });
    done();
  }

  const [picture, about] = [h("div"), h("div.stack")];
  const showPicture = redrawer(picture, (source) => photo(source, icon("bird")));
  const showAbout = redrawer(about, () => [
    heading(nameOf(bird), h("a", { href: `#/species/${encodeURIComponent(bird.species)}` }, bird.local_name)),
    facts({
      [t("Visits")]: number(bird.visits),
      [t("First seen")]: bird.visits > 0 && date(bird.first_seen),
      [t("Last seen")]: bird.visits > 0 && date(bird.last_seen),
    }),
  ]);
  async function refresh() {
    const { total } = await get("visits/count", { individual: id });
    bird = total ? await get(path) : { ...bird, visits: 0, picture: null };
    showPicture(bird.picture);
    showAbout(bird);
  }

  const nothing = empty("bird", t("No visits"), t("Its visits have been deleted or corrected."));
  const moreActions = (visits, done) => action("button.primary", t("Another bird"), () => split(visits, done));
  const [sheet] = await Promise.all([
    contactSheet(page, { individual: id }, nothing, { moreActions }),
    page.follow(refresh),
  ]);
  const naming = form(
    field(t("Name"), { name: "name", value: bird.name, maxlength: 60 }),
    h("button.primary", t("Save name")),
    (data) => send("PATCH", path, { name: data.get("name").trim() }).then(refresh),
  );
  return [
    h("section.card.portrait", picture, h("div.stack", about, naming)),
    h("p.muted", t("If some of these show another bird, choose them to split them off.")),
    sheet,
  ];
}
