// Drawing a camera's zones and masks.
import { changeSource } from "../lib/api.js";
import { fill, h, svg } from "../lib/dom.js";
import { action, guard, toast } from "../lib/feedback.js";
import { icon } from "../lib/icons.js";
import { changesTo } from "../lib/merge.js";
import { t } from "../lib/words.js";
import { handle, pointAt } from "./scene.js";

const NAMES = { zones: t("Zone"), masks: t("Mask") };
const ADDING = { zones: t("Add zone"), masks: t("Add mask") };
const RECTANGLE = [
  [0.3, 0.3],
  [0.7, 0.3],
  [0.7, 0.7],
  [0.3, 0.7],
];

export function outlines(camera) {
  const shapes = Object.keys(NAMES).map((type) =>
    (camera[type] ?? []).map((shape) => svg(`polygon.${type}`, { points: shape.join(" ") })),
  );
  return svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none" }, shapes);
}

/** Draws on `layer`, and returns its controls. `camera` changes once they are saved. */
export function zoneEditor(camera, layer, done) {
  const before = { zones: camera.zones ?? [], masks: camera.masks ?? [] };
  const shapes = structuredClone(before);
  const [controls, drawn] = [h("div.stack.close"), h("div")];
  let drawing = null; // the shape that gets the next corner

  const trace = () => fill(drawn, outlines(shapes));
  const each = (draw) =>
    Object.keys(NAMES).map((type) => shapes[type].map((shape, index) => draw(shape, `${NAMES[type]} ${index + 1}`)));
  const button = (content, onclick, properties) => h("button", { onclick, ...properties }, content);

  function change(work) {
    work();
    draw();
    (controls.querySelector(".primary:enabled") ?? controls.querySelector("button")).focus({ preventScroll: true });
  }

  function remove(shape) {
    for (const type of Object.keys(NAMES)) shapes[type] = shapes[type].filter((other) => other !== shape);
    drawing = null;
  }

  async function save() {
    await changeSource("cameras", camera.id, (stored) => ({ ...stored, ...changesTo(stored, before, shapes) }));
    Object.assign(camera, shapes);
    toast(t("Zones and masks saved."));
    done();
  }

  function whileDrawing() {
    const rectangle = () => {
      drawing.splice(0, Infinity, ...structuredClone(RECTANGLE));
      drawing = null;
    };
    return [
      h("p", t("Click or tap each corner in the picture.")),
      h(
        "div.row",
        button(t("Use a rectangle"), () => change(rectangle)),
        button(t("Discard"), () => change(() => remove(drawing))),
        h(
          "button.primary",
          { disabled: drawing.length < 3, onclick: () => change(() => (drawing = null)) },
          t("Finish shape"),
        ),
      ),
    ];
  }

  function otherwise() {
    const add = (type) => button([icon("plus"), ADDING[type]], () => change(() => shapes[type].push((drawing = []))));
    const chip = (shape, name) =>
      h(
        "button.chip",
        { "aria-label": t("Remove {name}", { name }), onclick: () => change(() => remove(shape)) },
        name,
        icon("close"),
      );
    return [
      h(
        "p.muted",
        t(
          "If there are zones, only animals inside one count. Anything inside a mask is ignored. Drag a corner, or use the arrow keys.",
        ),
      ),
      h("div.row.tight", each(chip)),
      h(
        "div.row",
        add("zones"),
        add("masks"),
        h("div.row.end.spacer", button(t("Cancel"), done), action("button.primary", t("Save"), save)),
      ),
    ];
  }

  function draw() {
    fill(
      layer,
      trace(),
      each((shape, name) =>
        shape.map((point, index) => handle(t("{name}, corner {number}", { name, number: index + 1 }), point, trace)),
      ),
    );
    layer.classList.toggle("aiming", drawing !== null);
    fill(controls, drawing ? whileDrawing() : otherwise());
  }

  layer.onclick = (event) => drawing && change(() => drawing.push(pointAt(layer, event)));
  draw();
  return guard(controls, () => JSON.stringify(shapes) !== JSON.stringify(before));
}
