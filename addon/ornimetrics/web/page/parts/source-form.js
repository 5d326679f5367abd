// Adds or changes a camera or a microphone, and tries it.
import { get, send } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { guard, openDialog, toast } from "../lib/feedback.js";
import { changesTo } from "../lib/merge.js";
import { t } from "../lib/words.js";
import { meter, notice } from "./blocks.js";
import { choice, field, form, toggle } from "./fields.js";
import { cameraIntruders, readCameraIntruders } from "./intruders.js";

const SILENCE = -90;
const TURNS = [
  ["0", t("No")],
  ["90", t("A quarter turn clockwise")],
  ["180", t("A half turn")],
  ["270", t("A quarter turn anticlockwise")],
];

const GROUPS = {
  cameras: {
    titles: { adding: t("Add a camera"), add: t("Add camera"), none: t("No USB camera is plugged in.") },
    name: t("Feeder"),
    example: "rtsp://user:password@192.168.1.20/stream",
    hint: t(
      "Its stream or snapshot address, with the password as it is. Or “folder:/media/feeder” for one that uploads, or “push” for one whose pictures are sent here.",
    ),
    fields: (source, settings) => [
      field(
        t("Substream"),
        { name: "substream", value: source.substream },
        t("Optional: the address of its small stream, which saves CPU."),
      ),
      choice(t("Turn the picture"), { name: "rotate", value: String(source.rotate ?? 0) }, TURNS),
      toggle(t("Listen through its microphone too"), { name: "listen", checked: source.listen }),
      cameraIntruders(source.intruders, settings.intruders),
    ],
    read: (data) => ({
      substream: data.get("substream").trim() || null,
      rotate: Number(data.get("rotate")) || null,
      listen: data.has("listen"),
      intruders: readCameraIntruders(data),
    }),
    proof: ({ picture, width, height, advice, files }) => {
      if (files != null)
        return notice("good", t("The folder can be read. Photos and videos in it: {files}.", { files }));
      if (!picture) return notice("good", t("There is nothing to test until it is added, and sends a picture."));
      return [
        h("div.scene", h("img", { src: picture, alt: t("A frame from the camera") })),
        notice("good", t("It works, at {size} pixels.", { size: `${width} × ${height}` })),
        advice.map((text) => notice("warning", text)),
      ];
    },
  },
  microphones: {
    titles: { adding: t("Add a microphone"), add: t("Add microphone"), none: t("No USB microphone is plugged in.") },
    name: t("Garden"),
    example: "plughw:1,0",
    hint: t("A device, “pulse” for the system's own input, or an RTSP or HTTP address."),
    fields: (source) =>
      field(
        t("Channel"),
        { name: "channel", type: "number", min: 1, max: 64, value: source.channel },
        t("Optional. By default all are mixed."),
      ),
    read: (data) => ({ channel: Number(data.get("channel")) || null }),
    proof: ({ level, clipped }) => {
      if (level < SILENCE) return notice("warning", t("It answers, but gives only silence. Is it muted?"));
      if (clipped > 0.01) return notice("warning", t("It works, but the sound clips. Turn the gain down."));
      return notice("good", [
        t("It works, at a level of {level} dB.", { level: Math.round(level) }),
        meter(1 - level / SILENCE, t("Level")),
      ]);
    },
  },
};

/** With a `source` that has an id, that one is changed. */
export async function openSourceForm(group, source, done) {
  const { titles, name, example, hint, fields, read, proof } = GROUPS[group];
  const [{ [group]: devices }, { defaults, effective }] = await Promise.all([get("devices"), get("settings")]);

  const all = (data) => ({ name: data.get("name").trim(), source: data.get("source").trim(), ...read(data) });

  async function edit(given) {
    const stored = (await get("settings")).settings[group]?.find((one) => one.id === source.id);
    await send("PATCH", `${group}/${source.id}`, changesTo(stored ?? {}, shown, given));
  }

  async function submit(data, button) {
    const given = all(data);
    if (button?.name === "test") return proof(await send("POST", `${group}/try`, { id: source.id, ...given }));
    if (source.id) await edit(given);
    else await send("POST", group, given);
    dialog.close();
    toast(source.id ? t("{name} saved.", given) : t("{name} added.", given));
    done();
  }

  const device = (one) =>
    h("button.chip", { type: "button", onclick: () => (element.elements.source.value = one.source) }, one.name);
  const element = form(
    [
      field(
        t("Address"),
        {
          name: "source",
          value: source.source,
          placeholder: example,
          required: true,
          autofocus: true,
          autocapitalize: "off",
        },
        hint,
      ),
      h(
        "div.row.tight",
        h("small.muted", devices.length ? t("Or one that is plugged in:") : titles.none),
        devices.map(device),
      ),
      field(t("Name"), { name: "name", value: source.name ?? name, required: true, maxlength: 80 }),
      fields(source, { ...defaults, ...effective }),
    ],
    [h("button", { name: "test" }, t("Test")), h("button.primary", source.id ? t("Save") : titles.add)],
    submit,
  );
  const shown = all(new FormData(element));
  guard(element, () => JSON.stringify(all(new FormData(element))) !== JSON.stringify(shown));
  const dialog = openDialog(source.id ? source.name : titles.adding, element);
}
