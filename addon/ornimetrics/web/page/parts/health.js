// What is wrong, or not ready yet.
import { h } from "../lib/dom.js";
import { percent } from "../lib/format.js";
import { roleName } from "../lib/roles.js";
import { t } from "../lib/words.js";
import { badge, link, meter, notice } from "./blocks.js";

export const sourcesOf = (status) => [...Object.values(status.cameras), ...Object.values(status.microphones)];
const hasProblems = (source) => Object.keys(source.problems).length > 0;

export function sourceBadge(source) {
  if (hasProblems(source))
    return badge(source.can_tell ? t("Needs a look") : t("Not working"), source.can_tell ? "warning" : "danger");
  return source.can_tell ? badge(t("Working"), "good") : badge(t("Waiting"));
}

/** Only what `healthNotices` shows, so that a changing frame rate does not redraw it. */
export function healthOf(status) {
  const sources = sourcesOf(status).map((one) => ({
    name: one.name,
    reason: one.reason,
    tone: !hasProblems(one) ? "info" : one.can_tell ? "warning" : "danger",
  }));
  const downloads = Object.values(status.models).filter((model) => model.state === "downloading");
  return { problems: Object.values(status.problems), sources, downloads };
}

export function healthNotices({ problems = [], sources = [], downloads = [] }) {
  const download = ({ role, progress, cost }) =>
    notice("info", [
      t("Downloading “{role}”: {share}", { role: roleName(role), share: percent(progress) }),
      cost && h("small.muted", cost),
      meter(progress, roleName(role)),
    ]);
  return [
    problems.map((reason) => notice("danger", reason)),
    sources.map(({ name, reason, tone }) => reason && notice(tone, [h("strong", `${name}. `), reason])),
    downloads.map(download),
  ];
}

export function healthSummary({ problems, sources }) {
  if (!sources.length) return link("setup", t("Add a camera"), "primary");
  if (problems.length || sources.some((one) => one.reason)) return null;
  return h("a.badge.good", { href: "#/system" }, t("All is working"));
}
