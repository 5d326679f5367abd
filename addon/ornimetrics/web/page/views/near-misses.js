// What moved like an animal, and became no visit.
import { get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { t } from "../lib/words.js";
import { empty, heading } from "../parts/blocks.js";
import { nearMissCard } from "../parts/near-miss.js";

export default async function nearMisses(page) {
  const [element, grid] = [h("div"), h("div.near-misses")];
  const nothing = empty(
    "paw",
    t("No near misses"),
    t("What may have been an animal, but became no visit, waits here for a week."),
  );
  const shown = new Map();

  // Cards only come, and never go while the user is among them.
  async function refresh() {
    for (const miss of (await get("near-misses")).near_misses)
      if (!shown.has(miss.id)) shown.set(miss.id, { started: miss.started, card: nearMissCard(miss) });
    const cards = [...shown.values()]
      .sort((one, other) => other.started.localeCompare(one.started))
      .map((one) => one.card);
    fill(element, cards.length ? fill(grid, cards) : nothing);
  }

  await page.follow(refresh);
  return [
    heading(
      t("Near misses"),
      t("These raised no alert and are not counted. Say what one was, and the station learns from it."),
    ),
    element,
  ];
}
