// What waits for the user's word.
import { get } from "../lib/api.js";
import { t } from "../lib/words.js";
import { empty, heading } from "../parts/blocks.js";
import { contactSheet } from "../parts/contact-sheet.js";
import { nearMissLink } from "../parts/near-miss.js";
import { welfareFlag } from "../parts/welfare.js";

export default async function review(page) {
  const nothing = empty(
    "check",
    t("Nothing to review"),
    t("Unsure visits, new species and birds that need a look wait here."),
  );
  const [misses, ...rest] = await Promise.all([
    nearMissLink(page),
    page.live(
      () => get("welfare").then(({ flags }) => flags),
      (flags) => flags.map(welfareFlag),
    ),
    contactSheet(page, { review: true }, nothing),
  ]);
  const about = t("Confirm what is right and correct what is not. The station learns from it.");
  return [heading(t("To review"), about, misses), rest];
}
