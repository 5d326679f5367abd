// Takes a photo, a video or a recording, and shows what is in it.
import { address, request } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { toast, whileBusy } from "../lib/feedback.js";
import { percent } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { t } from "../lib/words.js";
import { bestGuesses, reasons } from "./answer.js";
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
  const span = `${stamp(finding.start)} – ${stamp(finding.end)}`;
  const when = finding.end > 0 && (player ? h("button.chip", { onclick: seek }, span) : span);
  const about = h(
    "p.row.tight.muted",
    finding.species && h("i", finding.species),
    h("span", t("{share} sure", { share: percent(finding.confidence) })),
    finding.sense === "sound" && h("span", t("Heard")),
    when,
  );
  return h(
    "article.stack.close",
    h("div", h("h3.display", finding.label), about),
    bestGuesses(t("Best guesses"), finding.candidates),
    reasons(finding),
  );
}

function build() {
  const outcome = h("div", { role: "status" });
  const input = h("input.unseen", { type: "file", onchange: () => take(input.files[0]) });
  let url;

  async function analyze(file) {
    if (file.size > MAX_BYTES) throw new Error(t("{name} is over 500 MB, which is the limit.", { name: file.name }));
    fill(
      outcome,
      notice("info", [t("Examining {name}…", { name: file.name }), h("progress", { "aria-label": file.name })]),
    );
    const { findings } = await (
      await request(address("analyze", { name: file.name }), { method: "POST", body: file })
    ).json();
    URL.revokeObjectURL(url);
    const shown = preview(file, (url = URL.createObjectURL(file)), findings);
    const player = shown?.matches("audio") ? shown : shown?.querySelector("video");
    const answers = findings.length
      ? findings.map((finding) => result(finding, player))
      : notice("info", t("No animal was found in {name}.", { name: file.name }));
    fill(outcome, h("div.detail", shown, h("div.stack", answers)));
  }

  async function take(file) {
    if (zone.ariaBusy) toast(t("Wait until this file has been examined."));
    else if (file)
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
    h("strong", t("Drop a photo, video or recording, or choose one")),
    h("small.muted", t("Up to 500 MB. It is examined by your own station, and not kept.")),
    input,
  );
  return [zone, outcome];
}

/** There is only one, so a file that is being examined is still there when the user comes back. */
export const fileDrop = build();
