// A visit's clip, pictures or recording, and taking them along.
import { request } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { openDialog } from "../lib/feedback.js";
import { clock, date, dayOf } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { t } from "../lib/words.js";
import { notice } from "./blocks.js";
import { iconButton } from "./visit-actions.js";
import { labelOf, pictureOf, thumbnail } from "./visit-card.js";

const VIEWS = { clip: t("Clip"), picture: t("Picture"), frame: t("Whole frame"), spectrogram: t("Spectrogram") };
const ENDINGS = { clip: "mp4", recording: "mp3" };

function absence({ withheld: reason, media, sense, kind, open, deleted }) {
  if (open || deleted) return null;
  if (reason && sense === "sound") return t("No recording was kept. {reason}", { reason });
  if (reason) return t("No clip was kept. {reason}", { reason });
  if (Object.keys(VIEWS).some((role) => media[role])) return null;
  return kind === "person" ? t("Pictures of people are not kept.") : t("Its files have been cleared to make room.");
}

/** It opens on the clip. `showing(role)` hears which of the files is the one to take along. */
export function visitMedia(visit, showing) {
  const { media } = visit;
  const roles = Object.keys(VIEWS).filter((role) => media[role]);
  const [stage, trouble] = [h("div.stage", thumbnail(visit)), h("div")];
  const buttons = roles.map((role) => h("button", { onclick: () => show(role) }, VIEWS[role]));

  function clip() {
    const onerror = () => {
      fill(trouble, notice("warning", t("This clip cannot be played.")));
      if (roles[1] && stage.contains(video)) show(roles[1]);
    };
    const playing = { controls: true, autoplay: true, loop: true, playsinline: true };
    const video = h("video", { src: media.clip, poster: media.frame ?? media.picture, onerror, ...playing });
    return Object.assign(video, { muted: true }); // or a phone would not start it
  }

  function show(role) {
    const src = role === "picture" ? pictureOf(visit) : media[role];
    fill(stage, role === "clip" ? clip() : h("img", { src, alt: `${VIEWS[role]}: ${labelOf(visit)}` }));
    buttons.forEach((button, index) => (button.ariaPressed = String(roles[index] === role)));
    showing(media.recording ? "recording" : role);
  }

  if (roles.length) show(roles[0]);
  else showing(media.recording && "recording");
  return [
    stage,
    media.recording && h("audio", { src: media.recording, controls: true, preload: "metadata" }),
    buttons.length > 1 && h("div.switch", buttons),
    trouble,
    absence(visit) && h("small.muted", absence(visit)),
  ];
}

const fileName = (visit, role) =>
  `${labelOf(visit)} ${dayOf(visit.started)} ${clock(visit.started).replace(":", ".")}.${ENDINGS[role] ?? "jpg"}`;

const saveLink = (style, visit, role) =>
  h(`a.button.${style}`, { href: visit.media[role], download: fileName(visit, role) }, icon("download"), t("Save"));

/** The file itself is shared, since the station's address is of no use outside the house. */
async function share(visit, role) {
  const text = `${labelOf(visit)}, ${date(visit.started)}`;
  if (navigator.canShare) {
    const blob = await (await request(visit.media[role])).blob();
    const data = { text, files: [new File([blob], fileName(visit, role), { type: blob.type })] };
    const refusal = navigator.canShare(data) ? await navigator.share(data).catch((error) => error.name) : "no files";
    if (!refusal || refusal === "AbortError") return;
  }
  // Browsers share files only over HTTPS, which few stations have. Their own menu on a picture always does.
  const picture = visit.picture && [
    h("div.stage", h("img", { src: pictureOf(visit), alt: text })),
    h("p", t("Hold the picture, or right-click it, to share or copy it.")),
  ];
  const saving = h(
    "div.row",
    saveLink("primary", visit, role),
    h("span.muted", t("Save the file to send it from any app.")),
  );
  openDialog(t("Share"), [picture, saving]);
}

export const takeAlong = (visit, role) =>
  role && [saveLink("brief", visit, role), iconButton("brief", "share", t("Share"), () => share(visit, role))];
