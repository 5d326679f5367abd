// Toasts, dialogs, buttons that wait for the station, and guards against slips.
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { t } from "./words.js";

const MAX_TOASTS = 3;
const [DOUBLE_MILLISECONDS, DOUBLE_PIXELS] = [500, 16];
const toasts = document.querySelector("#toasts");
let lastClick = {};

/** The second half of a double tap must not act again, nor land on whatever has taken the place of the first's button. */
function ignoreDouble(event) {
  const { x, y } = event;
  const control = event.detail > 0 && event.target.closest("button, a");
  if (!control) return;
  const near = Math.hypot(x - lastClick.x, y - lastClick.y) < DOUBLE_PIXELS;
  const soon = event.detail > 1 || performance.now() - lastClick.at < DOUBLE_MILLISECONDS;
  const again = event.detail > 1 && !control.matches(".repeats");
  if (near && (control === lastClick.control ? again : soon)) {
    event.preventDefault();
    event.stopPropagation();
  } else lastClick = { control, x, y, at: performance.now() };
}
addEventListener("click", ignoreDouble, { capture: true });
addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());

/** A modal dialog makes all else inert, so toasts move into the topmost one. */
function placeToasts() {
  const host = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
  if (toasts.parentNode !== host) host.append(toasts);
}

/** One with an `undo` outlasts the next message. */
export function toast(text, { undo, failed } = {}) {
  const undoing = undo && action("button.plain", t("Undo"), () => undo().then(() => note.remove()));
  const note = h(`div.toast.${failed ? "failed" : ""}`, h("span", text), undoing);
  placeToasts();
  for (const old of toasts.querySelectorAll(".toast:not(:has(button))")) old.remove();
  toasts.append(note);
  if (toasts.children.length > MAX_TOASTS) toasts.firstChild.remove();
  setTimeout(() => note.remove(), undo || failed ? 12_000 : 4000);
}

/** Keeps a control from being used twice, without taking the focus from it as `disabled` would. */
export async function whileBusy(control, work, fail = (message) => toast(message, { failed: true })) {
  if (control.ariaBusy === "true") return;
  control.ariaBusy = "true";
  try {
    await work();
  } catch (error) {
    fail(error.message);
  } finally {
    control.ariaBusy = null;
    if (lastClick.control === control) lastClick.at = performance.now(); // a slow station invites another tap
  }
}

export function action(selector, content, work, properties = {}) {
  const button = h(selector, { type: "button", onclick: () => whileBusy(button, work), ...properties }, content);
  return button;
}

export function openDialog(title, content, size = "") {
  const close = h("button.plain", { "aria-label": t("Close"), onclick: () => dialog.close() }, icon("close"));
  const dialog = h(
    `dialog.${size}`,
    { "aria-label": title },
    h("div.sheet", h("header", h("h2", title), close), content),
  );
  async function leave(event) {
    event.preventDefault();
    if (await mayDiscard(dialog)) dialog.close();
  }
  dialog.addEventListener("mousedown", (event) => event.target === dialog && event.detail < 2 && leave(event));
  dialog.addEventListener("cancel", (event) => event.target === dialog && hasUnsaved(dialog) && leave(event));
  dialog.addEventListener("close", () => {
    placeToasts();
    dialog.remove();
  });
  document.body.append(dialog);
  dialog.showModal();
  placeToasts();
  return dialog;
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

/** Resolves to the value of the button that was pressed, or to "". */
export function ask(title, text, ...answers) {
  const buttons = [h("button", { autofocus: true }, t("Cancel")), answers];
  const dialog = openDialog(title, [h("p", text), h("form.row.end", { method: "dialog" }, buttons)]);
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue)));
}

export const confirmed = async (title, text, verb, style = "danger") =>
  Boolean(await ask(title, text, h(`button.${style}`, { value: "yes" }, verb)));

/** While `isUnsaved()` holds, the user is asked before the element goes. */
export function guard(element, isUnsaved) {
  element.classList.add("guarded");
  return Object.assign(element, { isUnsaved });
}

export const hasUnsaved = (within) => [...within.querySelectorAll(".guarded")].some((one) => one.isUnsaved());

export async function mayDiscard(within) {
  if (!hasUnsaved(within)) return true;
  if (!(await confirmed(t("Discard your changes?"), t("They have not been saved."), t("Discard")))) return false;
  for (const one of within.querySelectorAll(".guarded")) one.classList.remove("guarded");
  return true;
}
