// Which kinds raise an alert: the station's list, and a camera's own.
import { h } from "../lib/dom.js";
import { KINDS, kindName } from "../lib/kinds.js";
import { t } from "../lib/words.js";
import { toggle } from "./fields.js";

export function intruderOptions(chosen) {
  const option = (kind) => toggle(kindName(kind), { name: "intruders", value: kind, checked: chosen.includes(kind) });
  return h("div.options", KINDS.map(option));
}

/** A camera that gets a list of its own starts from the station's. */
export function cameraIntruders(own, stations) {
  const options = h("div", { hidden: !own }, intruderOptions(own ?? stations));
  const onchange = ({ target }) => (options.hidden = !target.checked);
  const hint = t("In place of the station's, such as where your own cat goes.");
  return [
    toggle(t("Its own list of intruders"), { name: "own_intruders", checked: Boolean(own), onchange }, hint),
    options,
  ];
}

export const readCameraIntruders = (data) => (data.has("own_intruders") ? data.getAll("intruders") : null);
