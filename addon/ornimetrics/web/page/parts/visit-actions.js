// What a user can do to one visit or many.
import { send } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { action, confirmed, toast } from "../lib/feedback.js";
import { count } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { pickAnswer } from "./answer-picker.js";

const idsOf = (visits) => visits.map((visit) => visit.visit);

function correct(visits, done) {
  async function apply(change, words) {
    const { id } = await send("POST", "corrections", { visits: idsOf(visits), ...change });
    dialog.close();
    done();
    const undo = () => send("DELETE", `corrections/${id}`);
    toast(`${count(visits.length, "visit")} changed to ${words}.`, { undo });
  }
  const title = visits.length === 1 ? "What was it?" : `What were these ${visits.length}?`;
  const dialog = pickAnswer(title, visits[0].answer.candidates, apply, [["Not an animal", { not_an_animal: true }]]);
  dialog.querySelector("input").focus();
}

async function confirm(visits, done) {
  for (const id of idsOf(visits)) await send("POST", `visits/${id}/confirm`);
  done();
  toast(`${count(visits.length, "visit")} confirmed.`);
}

async function dismiss(visits, done) {
  for (const visit of idsOf(visits)) await send("POST", "welfare/dismiss", { visit });
  done();
}

async function remove(visits, done) {
  const text = "Pictures, clips and recordings go too, and the counts change. This cannot be undone.";
  if (!(await confirmed(`Delete ${count(visits.length, "visit")}?`, text, "Delete"))) return;
  await send("POST", "visits/delete", { visits: idsOf(visits) });
  done();
  toast(`${count(visits.length, "visit")} deleted.`);
}

/** `done` is called once the answer has been settled, or the visits are gone. */
export function visitActions(visits, done = () => {}) {
  const favourite = visits.every((visit) => visit.favourite);
  const star = () => send("POST", "visits/favourite", { visits: idsOf(visits), favourite: !favourite });
  const button = (style, name, text, work, more) =>
    action(`button.${style}`, [icon(name), h("span", text)], work, { name: text, ...more });
  const odd = visits.filter((visit) => visit.review === "welfare");
  return [
    odd.length > 0 && button("", "close", "Dismiss", () => dismiss(odd, done)),
    visits.some((visit) => !visit.corrected) && button("", "check", "Confirm", () => confirm(visits, done)),
    button("", "edit", "Correct", () => correct(visits, done)),
    button("brief", "star", "Favourite", star, { "aria-pressed": String(favourite) }),
    button("brief", "trash", "Delete", () => remove(visits, done)),
  ];
}
