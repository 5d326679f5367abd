// Helps to focus and place a camera: the sensor's own pixels, their sharpness, and the size of the birds.
import { get } from "../lib/api.js";
import { fill, h, redrawer } from "../lib/dom.js";
import { t } from "../lib/words.js";
import { meter, notice } from "./blocks.js";
import { handle, pointAt } from "./scene.js";

function advice({ birds, pixels, wanted, verdict }) {
  if (!birds)
    return notice("info", t("No bird has come lately. Aim for birds {wanted} pixels long, or more.", { wanted }));
  const size = [
    h(
      "strong",
      t(
        "Birds are about {pixels} pixels long here, going by {count} visit.|Birds are about {pixels} pixels long here, going by {count} visits.",
        { pixels, count: birds },
      ),
    ),
    " ",
  ];
  const closer = t("Move the camera {times} times as close, or zoom in as much, to reach {wanted}.", {
    times: wanted / pixels,
    wanted,
  });
  if (verdict === "good") return notice("good", [size, t("That is plenty: the camera can stay where it is.")]);
  if (verdict === "fair") return notice("warning", [size, t("More would be named if they were larger."), " ", closer]);
  return notice("danger", [size, t("That is too few to name them."), " ", closer]);
}

/** Returns its panel, and the call that refreshes it. */
export function focusAid(camera, layer) {
  const point = [0.5, 0.5];
  const [crop, reading, framing] = [h("img", { alt: t("The sensor's pixels around the mark") }), h("div"), h("div")];
  const showFraming = redrawer(framing, advice);
  let best = 0;

  const mark = () =>
    fill(
      layer,
      handle(t("The point to focus on"), point, () => (best = 0)),
    );
  layer.classList.add("aiming");
  layer.onclick = (event) => {
    point.splice(0, 2, ...pointAt(layer, event));
    best = 0;
    mark();
  };
  mark();

  async function refresh() {
    const path = `cameras/${camera.id}`;
    const [{ picture, sharpness }, sizes] = await Promise.all([
      get(`${path}/view`, { x: point[0], y: point[1] }),
      get(`${path}/framing`),
    ]);
    best = Math.max(best, sharpness);
    crop.src = picture;
    const [now, peak] = [sharpness, best].map((value) => Math.round(value * 100));
    fill(
      reading,
      h("p.row", h("strong", t("Sharpness {now}", { now })), h("span.muted", t("best so far {peak}", { peak }))),
      meter(sharpness, t("Sharpness")),
    );
    showFraming(sizes);
  }

  const how = h(
    "p.muted",
    t(
      "Click the perch in the picture, then turn the lens until the meter peaks. The crop shows the sensor's pixels one to one.",
    ),
  );
  return [h("div.focus", h("div.loupe", crop), h("div.stack", how, reading, framing)), refresh];
}
