// Birds that a person should look at.
import { h } from "../lib/dom.js";
import { action } from "../lib/feedback.js";
import { t } from "../lib/words.js";
import { link } from "./blocks.js";
import { looksFine } from "./visit-actions.js";
import { dateAndTime, thumbnail } from "./visit-card.js";

export const flagTitle = (flag) => t("{name}: have a look", { name: flag.label });

export function welfareFlag(flag) {
  const about = `${flag.source_name}, ${dateAndTime(flag)}. ${t("That is a reason to look, not a diagnosis.")}`;
  return h(
    "div.notice.warning",
    thumbnail(flag),
    h("div", h("strong", `${flagTitle(flag)}. `), flag.reason, h("small.muted", about)),
    h(
      "div.row.tight",
      link(`visits/${flag.visit}`, t("Look")),
      action("button", t("Looks fine"), () => looksFine([flag])),
    ),
  );
}
