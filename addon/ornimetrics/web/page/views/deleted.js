// Deleted visits, while they can be brought back.
import { t } from "../lib/words.js";
import { empty, heading } from "../parts/blocks.js";
import { contactSheet } from "../parts/contact-sheet.js";

export default async function deleted(page) {
  const nothing = empty("trash", t("Nothing has been deleted"), t("Deleted visits can be brought back for a week."));
  return [
    heading(t("Deleted"), t("These are not counted, and go for good after a week.")),
    await contactSheet(page, {}, nothing, { path: "deleted-visits" }),
  ];
}
