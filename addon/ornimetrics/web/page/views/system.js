// How the station is doing, and which models it runs.
import { get } from "../lib/api.js";
import { h, redrawer } from "../lib/dom.js";
import { bytes, capital, number, percent } from "../lib/format.js";
import { station } from "../lib/station.js";
import { card, facts, heading, meter } from "../parts/blocks.js";
import { healthNotices, healthOf, sourceBadge } from "../parts/health.js";
import { modelPicker } from "../parts/model-picker.js";

function processor({ usage, before, machine }) {
  const row = ([name, use]) => {
    const earlier = before?.processes[name];
    const load = use && earlier && Math.max(use.cpu_seconds - earlier.cpu_seconds, 0) / (usage.at - before.at);
    const text = use ? `${earlier ? `${percent(load)} of a core · ` : ""}${bytes(use.memory_bytes)}` : "not running";
    return h("li", h("span", capital(name)), h("span.muted", text), meter(load || 0, `${name} load`));
  };
  return [
    h("ul.shares", Object.entries(usage.processes).map(row)),
    facts({ Cores: number(usage.cores), Temperature: machine.temperature && `${number(machine.temperature)} °C` }),
  ];
}

function disk({ media, limit, journal, free }) {
  const used = media === null ? "unknown" : `${bytes(media)} of ${bytes(limit)}`;
  return [
    h(
      "ul.shares",
      h("li", h("span", "Pictures, clips and sound"), h("span.muted", used), meter(limit ? media / limit : 0, "Media")),
    ),
    facts({ Journal: bytes(journal), "Free on the disk": free !== null && bytes(free) }),
  ];
}

function sources({ cameras, microphones, baselines }) {
  const row = (source, ...lines) =>
    h(
      "li",
      h(
        "div.caption",
        h("strong", source.name),
        lines.map((line) => Boolean(line) && h("small.muted", line)),
      ),
      sourceBadge(source),
    );
  const camera = ([id, one]) => {
    const baseline = baselines.find((other) => other.camera === id);
    const rates =
      one.width &&
      `${one.width} × ${one.height} · ${number(one.frame_rate)} frames a second, ${number(one.analysed_rate)} examined`;
    return row(
      one,
      rates,
      one.dropped && `${one.dropped} frames dropped just now`,
      one.decode_errors && `${one.decode_errors} frames could not be decoded just now`,
      baseline && `Welfare baseline: ${baseline.status}`,
    );
  };
  const microphone = (one) =>
    row(one, one.level === null ? "Microphone" : `Microphone · level ${Math.round(one.level)} dB`);
  const rows = [...Object.entries(cameras).map(camera), ...Object.values(microphones).map(microphone)];
  return rows.length ? h("ul.list", rows) : h("p.muted", "There is no camera or microphone yet.");
}

export default async function system(page) {
  const [{ effective, defaults }, { baselines }, [models, showModels]] = await Promise.all([
    get("settings"),
    get("welfare"),
    modelPicker(page),
  ]);
  const limit = (effective.storage?.max_gb ?? defaults.storage.max_gb) * 1e9;
  const [health, load, space, inputs] = [h("div.stack.close"), h("div.stack"), h("div.stack"), h("div")];
  const [showHealth, showLoad] = [redrawer(health, healthNotices), redrawer(load, processor)];
  const [showSpace, showInputs] = [redrawer(space, disk), redrawer(inputs, sources)];
  let before;
  await page.repeat(2000, async () => {
    const [status, usage] = await Promise.all([get("status"), get("usage")]);
    showHealth(healthOf(status));
    showLoad({ usage, before, machine: status.machine });
    showSpace({ media: status.media_bytes, limit, journal: usage.journal_bytes, free: status.machine.free_bytes });
    showInputs({ cameras: status.cameras, microphones: status.microphones, baselines });
    showModels(status.models);
    before = usage;
  });
  return [
    heading("System", `Ornimetrics ${station.info.version}`),
    health,
    h("div.pair", card("Processor and memory", load), card("Storage", space)),
    card("Cameras and microphones", inputs),
    card("Models and their licences", models),
  ];
}
