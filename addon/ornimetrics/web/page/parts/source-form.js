// Adds or changes a camera or a microphone, and tries it.
import { get, send } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { openDialog, toast } from "../lib/feedback.js";
import { changesTo } from "../lib/merge.js";
import { meter, notice } from "./blocks.js";
import { choice, field, form, toggle } from "./fields.js";
import { cameraIntruders, readCameraIntruders } from "./intruders.js";

const SILENCE = -90;
const TURNS = [
  ["0", "No"],
  ["90", "A quarter turn clockwise"],
  ["180", "A half turn"],
  ["270", "A quarter turn anticlockwise"],
];

const GROUPS = {
  cameras: {
    noun: "camera",
    name: "Feeder",
    example: "rtsp://user:password@192.168.1.20/stream",
    hint:
      "Its stream or snapshot address, with the password as it is. " +
      "Or “folder:/media/feeder” for one that uploads, or “push” for one whose pictures are sent here.",
    fields: (source, settings) => [
      field(
        "Substream",
        { name: "substream", value: source.substream },
        "Optional: the address of its small stream, which saves CPU.",
      ),
      choice("Turn the picture", { name: "rotate", value: String(source.rotate ?? 0) }, TURNS),
      toggle("Listen through its microphone too", { name: "listen", checked: source.listen }),
      cameraIntruders(source.intruders, settings.intruders),
    ],
    read: (data) => ({
      substream: data.get("substream").trim() || null,
      rotate: Number(data.get("rotate")) || null,
      listen: data.has("listen"),
      intruders: readCameraIntruders(data),
    }),
    proof: ({ picture, width, height, advice, files }) => {
      if (files != null) return notice("good", `The folder can be read. Photos and videos in it: ${files}.`);
      if (!picture) return notice("good", "There is nothing to test until it is added, and sends a picture.");
      return [
        h("div.scene", h("img", { src: picture, alt: "A frame from the camera" })),
        notice("good", `It works, at ${width} × ${height} pixels.`),
        advice.map((text) => notice("warning", text)),
      ];
    },
  },
  microphones: {
    noun: "microphone",
    name: "Garden",
    example: "plughw:1,0",
    hint: "A device, “pulse” for the system's own input, or an RTSP or HTTP address.",
    fields: (source) =>
      field(
        "Channel",
        { name: "channel", type: "number", min: 1, max: 64, value: source.channel },
        "Optional. By default all are mixed.",
      ),
    read: (data) => ({ channel: Number(data.get("channel")) || null }),
    proof: ({ level, clipped }) => {
      if (level < SILENCE) return notice("warning", "It answers, but gives only silence. Is it muted?");
      if (clipped > 0.01) return notice("warning", "It works, but the sound clips. Turn the gain down.");
      return notice("good", [`It works, at a level of ${Math.round(level)} dB.`, meter(1 - level / SILENCE, "Level")]);
    },
  },
};

/** With a `source` that has an id, that one is changed. */
export async function openSourceForm(group, source, done) {
  const { noun, name, example, hint, fields, read, proof } = GROUPS[group];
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
    toast(`${given.name} ${source.id ? "saved" : "added"}.`);
    done();
  }

  const device = (one) =>
    h("button.chip", { type: "button", onclick: () => (element.elements.source.value = one.source) }, one.name);
  const element = form(
    [
      field(
        "Address",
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
        h("small.muted", devices.length ? "Or one that is plugged in:" : `No USB ${noun} is plugged in.`),
        devices.map(device),
      ),
      field("Name", { name: "name", value: source.name ?? name, required: true, maxlength: 80 }),
      fields(source, { ...defaults, ...effective }),
    ],
    [h("button", { name: "test" }, "Test"), h("button.primary", source.id ? "Save" : `Add ${noun}`)],
    submit,
  );
  const shown = all(new FormData(element));
  const dialog = openDialog(source.id ? source.name : `Add a ${noun}`, element);
}
