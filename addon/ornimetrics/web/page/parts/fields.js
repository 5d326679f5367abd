// Form controls, each with its label.
import { fill, h } from "../lib/dom.js";
import { whileBusy } from "../lib/feedback.js";
import { notice } from "./blocks.js";

let hints = 0;

function labelled(label, control, hint) {
  const id = `hint-${++hints}`;
  if (hint) control.setAttribute("aria-describedby", id);
  return h("div.field", h("label", h("span", label), control), hint && h("small.muted", { id }, hint));
}

export const field = (label, properties, hint) =>
  labelled(label, h("input", { autocomplete: "off", spellcheck: "false", ...properties }), hint);

/** `options` are pairs of a value and its text. */
export function choice(label, properties, options, hint) {
  const select = h(
    "select",
    { "aria-label": label, ...properties },
    options.map(([value, text]) => h("option", { value }, text)),
  );
  return labelled(label, select, hint);
}

export const toggle = (label, properties, hint) =>
  h("label.toggle", h("input", { type: "checkbox", ...properties }), h("span", label, hint && h("small.muted", hint)));

/** The station names a setting by its path, such as place.longitude. The user knows it by its label in the form. */
function inFormsWords(element, message) {
  const [, key, why] = message.match(/^(?:[\w[\]]+\.)*(\w+)(?:\[\d+\])?: (.*)$/s) ?? [];
  const control = element.querySelector(`.field [name="${key}"]`);
  if (!control) return message;
  control.focus();
  return `${control.labels[0].firstChild.textContent}: ${why}`;
}

/** `submit(data, button)` may return what to show under the fields. What it throws is shown there too. */
export function form(content, buttons, submit) {
  const outcome = h("div.outcome", { role: "status" });
  const element = h("form.stack", content, outcome, h("div.row", buttons));
  element.oninput = () => fill(outcome);
  element.onsubmit = async (event) => {
    event.preventDefault();
    const work = async () => fill(fill(outcome), await submit(new FormData(element), event.submitter));
    await whileBusy(event.submitter ?? element, work, (message) =>
      fill(outcome, notice("danger", inFormsWords(element, message))),
    );
    await Promise.allSettled([...outcome.querySelectorAll("img")].map((image) => image.decode()));
    element.lastChild.scrollIntoView({ block: "nearest" }); // a tall outcome pushes the buttons down
  };
  return element;
}

/** A typed date changes with each key, and drawing the view anew would cut the typing short. */
export function dayFilter(page, label, name) {
  let typing = false;
  const apply = ({ target }) => target.validity.valid && page.choose({ [name]: target.value });
  return field(label, {
    type: "date",
    name,
    value: page.query[name],
    min: "1970-01-01",
    max: "2999-12-31",
    onkeydown: (event) =>
      event.key === "Enter" ? apply(event) : (typing = /^(\d|Arrow|Backspace)/.test(event.key) || typing),
    onpointerdown: () => (typing = false),
    onchange: (event) => typing || apply(event),
    onblur: (event) => typing && event.target.isConnected && !page.closed && apply(event),
  });
}
