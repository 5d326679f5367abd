// What the models made of something: the top three, and why.
import { h } from "../lib/dom.js";
import { action } from "../lib/feedback.js";
import { percent } from "../lib/format.js";
import { t } from "../lib/words.js";
import { meter, notice } from "./blocks.js";

/** With `pick`, each can be tapped to make it the answer. */
export function bestGuesses(title, candidates, pick) {
  function row(one) {
    const content = [h("span", one.local_name), h("span.muted", percent(one.confidence)), meter(one.confidence)];
    return h("li", pick ? action("button.guess", content, () => pick(one), { name: "guess" }) : content);
  }
  return candidates.length > 0 && h("div", h("h3", title), h("ol.shares", candidates.map(row)));
}

export function reasons({ reasons: all, unusual }) {
  const items = all.map((reason) => h("li", reason));
  return [
    unusual && notice("warning", t("This species is unusual here at this time of year.")),
    items.length > 0 && h("div", h("h3", t("Why")), h("ul.reasons", items)),
  ];
}
