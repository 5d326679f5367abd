// Birds that a person should look at.
import { send } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { action } from "../lib/feedback.js";
import { clock, date } from "../lib/format.js";
import { link } from "./blocks.js";
import { thumbnail } from "./visit-card.js";

export function welfareFlag(flag, done) {
  const dismiss = () => send("POST", "welfare/dismiss", { visit: flag.visit }).then(done);
  const when = `${flag.source_name}, ${date(flag.started)}, ${clock(flag.started)}`;
  return h(
    "div.notice.warning",
    thumbnail(flag),
    h(
      "div",
      h("strong", `${flag.label}: have a look. `),
      flag.reason,
      h("small.muted", `${when}. This is not a diagnosis.`),
    ),
    h("div.row.tight", link(`visits/${flag.visit}`, "Look"), action("button", "Dismiss", dismiss)),
  );
}
