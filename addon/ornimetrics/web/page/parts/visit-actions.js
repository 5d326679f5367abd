// What a user can do to one visit or many. Each change offers its undo.
import { send } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { action, ask, confirmed, toast } from "../lib/feedback.js";
import { icon } from "../lib/icons.js";
import { t } from "../lib/words.js";
import { pickAnswer } from "./answer-picker.js";
import { isNameless } from "./visit-card.js";

const MAX_AT_ONCE = 500;

/** Returns a reply for each call that it took. */
async function post(path, visits, body) {
  const [ids, replies] = [visits.map((visit) => visit.visit), []];
  while (ids.length) replies.push(await send("POST", path, { visits: ids.splice(0, MAX_AT_ONCE), ...body }));
  return replies;
}

async function postEach(path, visits) {
  for (const { visit } of visits) await send("POST", path, { visit });
}

async function undoBatches(batches) {
  for (const { id } of batches) await send("DELETE", `corrections/${id}`);
}

/** `done(gone)` is called once the answer has been settled or the visits are gone, and `undone()` after an undo. */
async function finish(words, undo, { done, undone }, gone = false) {
  toast(words, { undo: () => undo().then(undone) });
  await done?.(gone);
}

export async function correct(visits, change, name, then, picker) {
  const batches = await post("corrections", visits, change);
  picker?.close();
  const words = t("Changed to {name}.|{count} visits changed to {name}.", { count: visits.length, name });
  await finish(words, () => undoBatches(batches), then);
}

function pickCorrection(visits, then) {
  const title = t("What was it?|What were these {count}?", { count: visits.length });
  const apply = (change, name) => correct(visits, change, name, then, picker);
  const picker = pickAnswer(title, visits[0].answer.candidates, apply, [[t("Not an animal"), { not_an_animal: true }]]);
  picker.querySelector("input").focus();
}

async function confirm(visits, then) {
  const batches = await post("visits/confirm", visits);
  const name = visits[0].guess?.local_name ?? visits[0].label;
  const words = t("{name} confirmed.|{count} visits confirmed.", { count: visits.length, name });
  await finish(words, () => undoBatches(batches), then);
}

export async function looksFine(visits, then = {}) {
  await postEach("welfare/dismiss", visits);
  await finish(t("Marked as looking fine."), () => postEach("welfare/reopen", visits), then);
}

async function star(visits, favourite) {
  const changed = visits.filter((visit) => visit.favourite !== favourite);
  const [count, undo] = [changed.length, () => post("visits/favourite", changed, { favourite: !favourite })];
  await post("visits/favourite", changed, { favourite });
  if (visits.length === 1) return;
  const words = favourite
    ? t("{count} favourite added.|{count} favourites added.", { count })
    : t("{count} favourite removed.|{count} favourites removed.", { count });
  toast(words, { undo });
}

/** One ordinary visit goes without a question, as it is so easily brought back. */
async function agreedToDelete(visits) {
  const others = visits.filter((visit) => !visit.favourite);
  const count = visits.length - others.length;
  if (visits.length === 1 && !count) return visits;
  const text = [
    count > 0 && t("This includes {count} favourite.|This includes {count} favourites.", { count }),
    t("Deleted visits can be brought back for a week."),
  ];
  const mixed = count > 0 && others.length > 0;
  const answer = await ask(
    t("Delete this visit?|Delete {count} visits?", { count: visits.length }),
    text.filter(Boolean).join(" "),
    h(`button.${mixed ? "" : "danger"}`, { value: "all" }, mixed ? t("Delete all") : t("Delete")),
    mixed && h("button.danger", { value: "others" }, t("Delete all but favourites")),
  );
  return { all: visits, others }[answer];
}

async function remove(wanted, then) {
  const visits = await agreedToDelete(wanted);
  if (!visits) return;
  await post("visits/delete", visits);
  const words = t("Visit deleted.|{count} visits deleted.", { count: visits.length });
  await finish(words, () => post("deleted-visits/restore", visits), then, true);
}

async function restore(visits, then) {
  await post("deleted-visits/restore", visits);
  const words = t("Visit brought back.|{count} visits brought back.", { count: visits.length });
  await finish(words, () => post("visits/delete", visits), visits.length > 1 ? then : {});
}

async function erase(visits, { done }) {
  const title = t("Delete this visit for good?|Delete {count} visits for good?", { count: visits.length });
  if (!(await confirmed(title, t("Pictures, clips and recordings go too. This cannot be undone."), t("Delete"))))
    return;
  await post("deleted-visits/erase", visits);
  await done?.(true);
}

export const iconButton = (style, name, text, work, more) =>
  action(`button.${style}`, [icon(name), h("span", text)], work, { name, ...more });

/** Two lists of buttons: those that settle the answer, and the others. `then` is as for `finish`. */
export function visitActions(visits, then = {}) {
  if (visits.some((visit) => visit.deleted)) {
    const back = iconButton("primary", "undo", t("Bring back"), () => restore(visits, then));
    return [[back, iconButton("", "trash", t("Delete for good"), () => erase(visits, then))], []];
  }
  const favourite = visits.every((visit) => visit.favourite);
  const odd = visits.filter((visit) => visit.review === "welfare");
  // To confirm a bird that has only best guesses would store it without a name.
  const unchecked = visits.filter((one) => !one.corrected && (!isNameless(one) || (one.guess && visits.length > 1)));
  const ended = visits.filter((visit) => !visit.open);
  const confirming = visits.some((visit) => visit.review && visit.review !== "welfare") ? "primary" : "";
  return [
    [
      odd.length > 0 && iconButton("", "heart", t("Looks fine"), () => looksFine(odd, then)),
      unchecked.length > 0 && iconButton(confirming, "check", t("Confirm"), () => confirm(unchecked, then)),
      iconButton("", "edit", t("Correct"), () => pickCorrection(visits, then)),
    ],
    [
      iconButton("brief", "star", t("Favourite"), () => star(visits, !favourite), {
        "aria-pressed": String(favourite),
      }),
      ended.length > 0 && iconButton("brief", "trash", t("Delete"), () => remove(ended, then)),
    ],
  ];
}
