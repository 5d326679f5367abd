// Takes a photo, a video or a recording, and shows what is in it.
import { address, request } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { whileBusy } from "../lib/feedback.js";
import { percent } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { answerDetails } from "./answer.js";
import { notice } from "./blocks.js";
import { box } from "./scene.js";

const MAX_BYTES = 500e6;
const stamp = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

function preview(file, url, findings) {
  const tag = { image: "img", video: "video", audio: "audio" }[file.type.split("/")[0]];
  if (!tag) return null;
  // The station reads formats that a browser may not.
  const media = h(tag, { src: url, controls: tag !== "img", alt: file.name, onerror: () => shown.remove() });
  const boxes = tag === "img" && findings.map((finding) => finding.box && box(finding.box, finding.label));
  const shown = tag === "audio" ? media : h("div.scene.fitted", media, boxes);
  return shown;
}

function result(finding, player) {
  const seek = () => {
    player.currentTime = finding.start;
    player.play().catch(() => {});
  };
  const span = `${stamp(finding.start)} to ${stamp(finding.end)}`;
  const when = finding.end > 0 && (player ? h("button.chip", { onclick: seek }, span) : span);
  const about = h(
    "p.row.tight.muted",
    finding.species && h("i", finding.species),
    h("span", `${percent(finding.confidence)} sure`),
    finding.sense === "sound" && h("span", "heard"),
    when,
  );
  return h("article.stack.close", h("div", h("h3.display", finding.label), about), answerDetails(finding));
}

export function fileDrop(page) {
  const outcome = h("div", { role: "status" });
  const input = h("input.unseen", { type: "file", onchange: () => take(input.files[0]) });
  let url;
  page.onClose(() => URL.revokeObjectURL(url));

  async function analyze(file) {
    if (file.size > MAX_BYTES) throw new Error(`${file.name} is over 500 MB, which is the limit.`);
    fill(outcome, notice("info", [`Examining ${file.name}…`, h("progress", { "aria-label": "Working" })]));
    const { findings } = await (
      await request(address("analyze", { name: file.name }), { method: "POST", body: file })
    ).json();
    URL.revokeObjectURL(url);
    const shown = preview(file, (url = URL.createObjectURL(file)), findings);
    const player = shown?.matches("audio") ? shown : shown?.querySelector("video");
    const answers = findings.length
      ? findings.map((finding) => result(finding, player))
      : notice("info", `No animal was found in ${file.name}.`);
    fill(outcome, h("div.detail", shown, h("div.stack", answers)));
  }

  async function take(file) {
    if (file)
      await whileBusy(
        zone,
        () => analyze(file),
        (message) => fill(outcome, notice("danger", message)),
      );
    input.value = "";
  }

  const zone = h(
    "label.drop",
    {
      ondragover: (event) => event.preventDefault(),
      ondrop: (event) => {
        event.preventDefault();
        take(event.dataTransfer.files[0]);
      },
    },
    icon("upload"),
    h("strong", "Drop a photo, video or recording, or choose one"),
    h("small.muted", "Up to 500 MB. It is examined by your own station, and not kept."),
    input,
  );
  return [zone, outcome];
}
