// The settings, apart from sources and models. The station checks each change.
import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { confirmed } from "../lib/feedback.js";
import { bytes } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { t } from "../lib/words.js";
import { card, heading, notice } from "../parts/blocks.js";
import { confidenceForm } from "../parts/confidence-form.js";
import { choice, field, toggle } from "../parts/fields.js";
import { intruderOptions } from "../parts/intruders.js";
import { nameSearch } from "../parts/name-search.js";
import { placeForm, settingForm } from "../parts/setting-form.js";

const [BROKER_TRIES, BROKER_PAUSE] = [40, 300];
const POWER = [
  ["normal", t("Normal")],
  ["saver", t("Saver: does less, and may miss brief visits")],
  ["paused", t("Paused: neither watches nor listens")],
];
const texts = (data, ...names) => Object.fromEntries(names.map((name) => [name, data.get(name).trim() || null]));

function general({ name, time_zone, language, power }, languages) {
  const zones = h(
    "datalist",
    { id: "zones" },
    Intl.supportedValuesOf("timeZone").map((value) => h("option", { value })),
  );
  return settingForm(
    [
      field(t("Name"), { name: "name", value: name, maxlength: 80 }),
      field(t("Time zone"), { name: "time_zone", value: time_zone, list: "zones" }, t("It says when “today” starts.")),
      zones,
      choice(
        t("Language"),
        { name: "language", value: language },
        Object.entries(languages).sort((one, other) => one[1].localeCompare(other[1])),
        t("For bird names. Other words are in English, or model-translated into German, French or Dutch."),
      ),
      choice(t("Power"), { name: "power", value: power }, POWER),
    ],
    (data) => texts(data, "name", "time_zone", "language", "power"),
  );
}

function intruders({ intruders: chosen, cameras }) {
  const apart = cameras.filter((camera) => camera.intruders).map((camera) => camera.name);
  const note = apart.length
    ? t("These cameras follow a list of their own instead: {names}.", { names: apart.join(", ") })
    : t("A camera can have a list of its own.");
  return settingForm(
    [
      h("p.muted", t("These visitors raise an alert in Home Assistant.")),
      intruderOptions(chosen),
      h("small.muted", `${note} `, t("See {link}.", { link: h("a", { href: "#/setup" }, t("Set up")) })),
    ],
    (data) => ({ intruders: data.getAll("intruders") }),
  );
}

function species({ species: rules }, localNames) {
  function birds(label, name) {
    const chip = (value, text = localNames[value] ?? value) => {
      const remove = h(
        "button.chip",
        { type: "button", "aria-label": t("Remove {name}", { name: text }), onclick: () => holder.remove() },
        text,
        icon("close"),
      );
      const holder = h("span", h("input", { type: "hidden", name, value }), remove);
      return holder;
    };
    const chips = h(
      "div.row.tight",
      rules[name].map((value) => chip(value)),
    );
    return [nameSearch(label, (bird) => chips.append(chip(bird.species, bird.local_name))), chips];
  }
  const range = toggle(
    t("Favour species that live here"),
    { name: "use_range", checked: rules.use_range },
    t("By the place and the time of year."),
  );
  return settingForm(
    [range, birds(t("Always count as living here"), "allow"), birds(t("Never name"), "block")],
    (data) => ({
      species: {
        use_range: data.has("use_range"),
        allow: [...new Set(data.getAll("allow"))],
        block: [...new Set(data.getAll("block"))],
      },
    }),
  );
}

const DELETED_WITH = {
  keep_people: t(
    "This deletes the pictures and clips of people, and of whatever was there with them. Other clips and whole frames from the time that people were kept go too, but for favourites, first records and welfare flags.",
  ),
  keep_speech: t("This deletes the recordings that hold speech."),
};

function agreedToPrivacy({ privacy: now }, { privacy: before }) {
  const losses = Object.entries(DELETED_WITH).filter(([key]) => before[key] && !now[key]);
  return !losses.length || confirmed(t("Delete what was kept?"), losses.map(([, text]) => text).join(" "), t("Delete"));
}

function privacy({ privacy: keep, capture_mode }) {
  return settingForm(
    [
      toggle(t("Keep pictures and clips of people"), { name: "keep_people", checked: keep.keep_people }),
      toggle(t("Keep recordings that hold speech"), { name: "keep_speech", checked: keep.keep_speech }),
      toggle(
        t("Capture mode"),
        { name: "capture_mode", checked: capture_mode },
        t("Keeps what the detector saw, as a data set for training."),
      ),
    ],
    (data) => ({
      privacy: { keep_people: data.has("keep_people"), keep_speech: data.has("keep_speech") },
      capture_mode: data.has("capture_mode"),
    }),
    agreedToPrivacy,
  );
}

async function agreedToCap({ storage: now }, { storage: before }) {
  if (Number(now.max_gb) >= Number(before.max_gb)) return true;
  const lost = await get("storage/preview", { max_gb: now.max_gb });
  if (!lost.bytes) return true;
  const files = [
    t("{count} clip|{count} clips", { count: lost.clips }),
    t("{count} recording|{count} recordings", { count: lost.recordings }),
    t("{count} picture|{count} pictures", { count: lost.pictures }),
  ];
  const worst = lost.protected_visits
    ? t("Favourites, first records, flagged or corrected visits lose files too: {count}.", {
        count: lost.protected_visits,
      })
    : t("Favourites, first records and welfare flags keep theirs.");
  const text = t("This deletes {files} and some spare crops and frames, for good.", { files: files.join(", ") });
  return confirmed(t("Delete {size} of media?", { size: bytes(lost.bytes) }), `${text} ${worst}`, t("Delete"));
}

function storage({ storage: limits }) {
  const gigabytes = (label, name) =>
    field(label, { name, type: "number", min: 0, step: "any", value: limits[name], required: true });
  return settingForm(
    [
      h(
        "p.muted",
        t("Old visits lose their clips first, and their pictures much later. Favourites go last, and the visits stay."),
      ),
      h("div.fields", gigabytes(t("Most for media, GB"), "max_gb"), gigabytes(t("Keep free, GB"), "keep_free_gb")),
    ],
    (data) => ({ storage: texts(data, "max_gb", "keep_free_gb") }),
    agreedToCap,
  );
}

async function brokerOutcome({ mqtt }) {
  if (!mqtt) return null;
  for (let tries = 0; tries < BROKER_TRIES; tries++) {
    const { broker_connected, problems } = await get("status");
    if (broker_connected) return notice("good", t("Saved, and connected to the broker."));
    if (problems.broker)
      return notice(
        "danger",
        t("Saved, but not connected. {reason}", {
          reason: problems.broker.replace("mqtt.ca_file", `“${t("Certificate file")}”`),
        }),
      );
    await new Promise((resolve) => setTimeout(resolve, BROKER_PAUSE));
  }
  return notice("warning", t("Saved, but the broker has not answered yet. Check its address and port."));
}

function broker(stored = {}, inUse) {
  const text = (label, name, properties, hint) => field(label, { name, value: stored[name], ...properties }, hint);
  return settingForm(
    [
      text(
        t("Address"),
        "url",
        { placeholder: inUse?.url ?? "mqtt://homeassistant.local:1883" },
        t("The add-on finds Home Assistant's broker by itself. Use mqtts:// for TLS."),
      ),
      h(
        "div.fields",
        text(t("User name"), "username"),
        text(t("Password"), "password", { type: "password", autocomplete: "new-password" }),
      ),
      h(
        "div.fields",
        text(t("Certificate file"), "ca_file"),
        text(t("Discovery prefix"), "discovery_prefix", { placeholder: "homeassistant" }),
      ),
    ],
    (data) => {
      const given = {
        ...texts(data, "url", "username", "ca_file", "discovery_prefix"),
        password: data.get("password") || null,
      };
      return { mqtt: Object.values(given).some(Boolean) ? given : null };
    },
    undefined,
    brokerOutcome,
  );
}

export default async function settings() {
  const { settings: stored, effective, defaults, local_names, languages, problem } = await get("settings");
  const now = { ...defaults, ...effective };
  for (const section of ["species", "privacy", "storage"])
    now[section] = { ...defaults[section], ...effective[section] };
  return [
    heading(t("Settings"), t("Changes apply within seconds.")),
    problem && notice("danger", problem),
    h(
      "div.pair",
      card(t("Station"), general(now, languages)),
      card(t("Intruders"), intruders(now)),
      card(t("Place"), placeForm(now.place)),
      card(t("Storage"), storage(now)),
      card(t("Species"), species(now, local_names)),
      card(t("Records and guesses"), confidenceForm(now.species, local_names)),
      card(t("MQTT broker"), broker(stored.mqtt, effective.mqtt)),
      card(t("Privacy"), privacy(now)),
    ),
  ];
}
