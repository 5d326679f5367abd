// What waits for the user's word.
import { get } from "../lib/api.js";
import { h, redrawer } from "../lib/dom.js";
import { empty, heading } from "../parts/blocks.js";
import { contactSheet } from "../parts/contact-sheet.js";
import { nearMissLink } from "../parts/near-miss.js";
import { welfareFlag } from "../parts/welfare.js";

export default async function review(page) {
  const flags = h("div.stack.close");
  const show = redrawer(flags, (open) => open.map((flag) => welfareFlag(flag, refresh)));
  const refresh = async () => show((await get("welfare")).flags);
  const nothing = empty(
    "check",
    "Nothing to review",
    "Unsure visits, new species and birds that need a look wait here.",
  );
  const [sheet, misses] = await Promise.all([
    contactSheet(page, { review: true }, nothing),
    nearMissLink(),
    page.follow(refresh),
  ]);
  return [
    heading("To review", "Confirm what is right and correct what is not. The station learns from it.", misses),
    flags,
    sheet,
  ];
}
