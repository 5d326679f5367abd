// All that needs attention, as one row that unfolds.
import { send } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { action, toast } from "../lib/feedback.js";
import { clock, dayName, dayOf, number } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { t } from "../lib/words.js";
import { link } from "./blocks.js";
import { healthNotices } from "./health.js";
import { thumbnail } from "./visit-card.js";
import { flagTitle, welfareFlag } from "./welfare.js";

async function dismiss(intruders) {
  const visits = intruders.map((one) => one.visit);
  await send("POST", "intruders/dismiss", { visits });
  const undo = () => send("POST", "intruders/dismiss", { visits, dismissed: false });
  toast(t("Alert dismissed.|{count} alerts dismissed.", { count: visits.length }), { undo });
}

function intruder(visit) {
  const when = visit.open ? t("Here now") : `${dayName(dayOf(visit.started))}, ${clock(visit.started)}`;
  return h(
    "div.notice.danger",
    thumbnail(visit),
    h("div", h("strong", visit.label), h("small.muted", `${visit.source_name} · ${when}`)),
    h(
      "div.row.tight",
      link(`visits/${visit.visit}`, t("Look")),
      action("button", t("Dismiss"), () => dismiss([visit])),
    ),
  );
}

/** Returns what draws the row, which stays unfolded from one drawing to the next. A fault cannot be dismissed. */
export function alertRow() {
  const [details, summary, list] = [h("details"), h("summary"), h("div.stack.close")];
  fill(details, summary, list);
  return ({ problems, sources, intruders, flags }) => {
    const titles = [
      ...sources.map(({ name, tone }) =>
        tone === "danger" ? t("{name} is not working", { name }) : t("{name} needs a look", { name }),
      ),
      ...problems.map(() => t("The station has a problem")),
      ...intruders.map((one) => `${one.label} ${one.open ? t("now") : clock(one.started)}`),
      ...flags.map(flagTitle),
    ];
    if (!titles.length) return null;
    const grave = problems.length || intruders.length || sources.some(({ tone }) => tone === "danger");
    const many = titles.length > 1 && h("b", number(titles.length));
    fill(summary, icon("alert"), many, h("span", [...new Set(titles)].join(" · ")), icon("down"));
    fill(list, healthNotices({ problems, sources }), intruders.map(intruder), flags.map(welfareFlag));
    const close = action("button.plain", icon("close"), () => dismiss(intruders), {
      "aria-label": t("Dismiss alerts"),
    });
    return h(`div.alerts.${grave ? "danger" : "warning"}`, details, intruders.length > 0 && close);
  };
}
