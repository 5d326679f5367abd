// What the models made of something: the top three, and why.
import { h } from "../lib/dom.js";
import { percent } from "../lib/format.js";
import { meter, notice } from "./blocks.js";

export function answerDetails({ candidates, reasons, unusual }) {
  const candidate = ({ common_name, confidence }) =>
    h("li", h("span", common_name), h("span.muted", percent(confidence)), meter(confidence, common_name));
  return [
    unusual && notice("warning", "This species is unusual here at this time of year."),
    candidates.length > 0 && h("div", h("h3", "Best guesses"), h("ol.shares", candidates.map(candidate))),
    reasons.length > 0 &&
      h(
        "div",
        h("h3", "Why"),
        h(
          "ul.reasons",
          reasons.map((reason) => h("li", reason)),
        ),
      ),
  ];
}
