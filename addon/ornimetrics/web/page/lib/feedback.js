// Toasts, dialogs, and buttons that wait for the station.
import { fill, h } from "./dom.js";
import { icon } from "./icons.js";

const toasts = document.querySelector("#toasts");

/** A modal dialog makes all else inert, so toasts move into the topmost one. */
function placeToasts() {
  const host = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
  if (toasts.parentNode !== host) host.append(toasts);
}

export function toast(text, { undo, failed } = {}) {
  const undoing = undo && action("button.plain", "Undo", () => undo().then(() => note.remove()));
  const note = h(`div.toast.${failed ? "failed" : ""}`, h("span", text), undoing);
  placeToasts();
  fill(toasts, note);
  setTimeout(() => note.remove(), undo || failed ? 15_000 : 4000);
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
  }
}

export function action(selector, content, work, properties = {}) {
  const button = h(selector, { type: "button", onclick: () => whileBusy(button, work), ...properties }, content);
  return button;
}

export function openDialog(title, content, size = "") {
  const close = h("button.plain", { "aria-label": "Close", onclick: () => dialog.close() }, icon("close"));
  const dialog = h(
    `dialog.${size}`,
    { "aria-label": title },
    h("div.sheet", h("header", h("h2", title), close), content),
  );
  dialog.onmousedown = (event) => event.target === dialog && dialog.close();
  dialog.addEventListener("close", () => {
    placeToasts();
    dialog.remove();
  });
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function confirmed(title, text, verb, style = "danger") {
  const buttons = [h("button", { autofocus: true }, "Cancel"), h(`button.${style}`, { value: "yes" }, verb)];
  const dialog = openDialog(title, [h("p", text), h("form.row.end", { method: "dialog" }, buttons)]);
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes")));
}
