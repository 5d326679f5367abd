// What waits for the user's word.
import { t } from "../lib/words.js";
import { empty, heading } from "../parts/blocks.js";
import { contactSheet } from "../parts/contact-sheet.js";
import { nearMissLink } from "../parts/near-miss.js";
import { unlistedOffers, unlistedSpecies } from "../parts/unlisted.js";

export default async function review(page) {
  const nothing = empty(
    "check",
    t("Nothing to review"),
    t("Unsure visits, new species and birds that need a look wait here."),
  );
  const [misses, unlisted, sheet] = await Promise.all([
    nearMissLink(page),
    page.live(unlistedSpecies, unlistedOffers),
    contactSheet(page, { review: true }, nothing),
  ]);
  const about = t("Confirm what is right and correct what is not. The station learns from it.");
  return [heading(t("To review"), about, misses), unlisted, sheet];
}
