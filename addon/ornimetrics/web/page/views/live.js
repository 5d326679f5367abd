// Each camera as it is now.
import { get } from "../lib/api.js";
import { fill, h, redrawer } from "../lib/dom.js";
import { mayDiscard } from "../lib/feedback.js";
import { t } from "../lib/words.js";
import { empty, heading, link, notice } from "../parts/blocks.js";
import { focusAid } from "../parts/focus-aid.js";
import { sourceBadge } from "../parts/health.js";
import { box } from "../parts/scene.js";
import { outlines, zoneEditor } from "../parts/zone-editor.js";

const FRAME_PAUSE = 250;
const TITLES = { watch: t("Watch"), zones: t("Zones and masks"), focus: t("Focus aid") };

function describe({ width, height, codec, frame_rate, infrared }) {
  if (!width) return "";
  const rate = codec ? t("{rate} frames a second", { rate: frame_rate }) : t("the last picture that it delivered");
  return [`${width} × ${height}`, codec.toUpperCase(), rate, infrared && t("infrared")].filter(Boolean).join(" · ");
}

function cameraCard(page, camera, stateOf) {
  const [picture, boxes, veil] = [
    h("img", { alt: t("What {name} sees", camera), hidden: true }),
    h("div.layer"),
    h("div.veil", t("Connecting…")),
  ];
  const scene = h("div.scene", picture, boxes, h("div"), veil);
  const [about, trouble, tools] = [h("div.row.tight"), h("div"), h("div")];
  const showAbout = redrawer(about, (state) => [
    h("h2", camera.name),
    sourceBadge(state),
    h("small.muted", describe(state)),
  ]);
  const showTrouble = redrawer(trouble, (reason) => reason && notice("warning", reason));
  let refreshTool = null;

  const MODES = {
    watch: (layer) => void fill(layer, outlines(camera)),
    zones: (layer) => zoneEditor(camera, layer, () => use("watch")),
    focus: (layer) => {
      const [panel, refresh] = focusAid(camera, layer);
      refreshTool = refresh;
      return panel;
    },
  };
  const buttons = Object.entries(TITLES).map(([name, title]) =>
    h("button", { name, onclick: async () => (await mayDiscard(tools)) && use(name) }, title),
  );

  function use(mode) {
    const layer = h("div.layer");
    boxes.nextSibling.replaceWith(layer);
    refreshTool = null;
    fill(tools, MODES[mode](layer));
    for (const button of buttons) button.ariaPressed = String(button.name === mode);
  }

  async function look() {
    const state = stateOf();
    showAbout(state);
    showTrouble(state.streaming && state.reason);
    try {
      if (!state.streaming) throw new Error(state.reason ?? t("Connecting…"));
      const width = Math.min(Math.max(Math.round(scene.clientWidth * devicePixelRatio), 640), 1280);
      const [view] = await Promise.all([get(`cameras/${camera.id}/view`, { width }), refreshTool?.()]);
      Object.assign(picture, { src: view.picture, hidden: false });
      fill(
        boxes,
        view.boxes.map((one) => box(one.box, one.label)),
      );
      veil.hidden = true;
    } catch (error) {
      // An old picture must not pass for a live one.
      Object.assign(veil, { textContent: error.message, hidden: false });
      fill(boxes);
    }
  }

  use("watch");
  page.repeat(FRAME_PAUSE, look);
  return h("section.card.camera", h("header.row", about, h("div.switch", buttons)), scene, trouble, tools);
}

export default async function live(page) {
  const { effective } = await get("settings");
  if (!effective.cameras.length) {
    return [
      heading(t("Live")),
      empty(
        "camera",
        t("No camera yet"),
        t("Add one, and watch the feeder from here."),
        link("setup", t("Add a camera"), "primary"),
      ),
    ];
  }
  let status;
  await page.repeat(1500, async () => (status = await get("status")));
  const removed = { problems: {}, reason: t("This camera has been removed.") };
  return [
    heading(t("Live")),
    effective.cameras.map((camera) => cameraCard(page, camera, () => status.cameras[camera.id] ?? removed)),
  ];
}
