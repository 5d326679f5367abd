// How the station is doing, and which models it runs.
import { get } from "../lib/api.js";
import { h, redrawer } from "../lib/dom.js";
import { bytes, number, percent } from "../lib/format.js";
import { station } from "../lib/station.js";
import { t } from "../lib/words.js";
import { card, facts, heading, meter } from "../parts/blocks.js";
import { healthNotices, healthOf, sourceBadge } from "../parts/health.js";
import { modelPicker } from "../parts/model-picker.js";

const PROCESSES = { core: t("Core"), sight: t("Sight"), sound: t("Sound") };

function processor({ usage, before, machine }) {
  const row = ([name, use]) => {
    const earlier = before?.processes[name];
    const load = use && earlier && Math.max(use.cpu_seconds - earlier.cpu_seconds, 0) / (usage.at - before.at);
    const text = use
      ? [earlier && `${t("{share} of a core", { share: percent(load) })} · `, bytes(use.memory_bytes)]
      : t("not running");
    return h("li", h("span", PROCESSES[name] ?? name), h("span.muted", text), meter(load || 0));
  };
  return [
    h("ul.shares", Object.entries(usage.processes).map(row)),
    facts({
      [t("Cores")]: number(usage.cores),
      [t("Temperature")]: machine.temperature && `${number(machine.temperature)} °C`,
    }),
  ];
}

function disk({ media, limit, journal, free }) {
  const used = media === null ? t("unknown") : t("{place} of {total}", { place: bytes(media), total: bytes(limit) });
  return [
    h(
      "ul.shares",
      h("li", h("span", t("Pictures, clips and sound")), h("span.muted", used), meter(limit ? media / limit : 0)),
    ),
    facts({ [t("Journal")]: bytes(journal), [t("Free on the disk")]: free !== null && bytes(free) }),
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
      `${one.width} × ${one.height} · ${t("{rate} frames a second, {examined} examined", { rate: one.frame_rate, examined: one.analysed_rate })}`;
    return row(
      one,
      rates,
      one.dropped && t("Frames dropped just now: {count}", { count: one.dropped }),
      one.decode_errors && t("Frames that could not be decoded just now: {count}", { count: one.decode_errors }),
      baseline &&
        (baseline.ready
          ? t("Welfare baseline: ready")
          : t("Welfare baseline: learning, {visits} of {needed} visits", baseline)),
    );
  };
  const microphone = (one) =>
    row(
      one,
      one.level === null ? t("Microphone") : t("Microphone · level {level} dB", { level: Math.round(one.level) }),
    );
  const rows = [...Object.entries(cameras).map(camera), ...Object.values(microphones).map(microphone)];
  return rows.length ? h("ul.list", rows) : h("p.muted", t("There is no camera or microphone yet."));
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
    heading(t("System"), `Ornimetrics ${station.info.version}`),
    health,
    h("div.pair", card(t("Processor and memory"), load), card(t("Storage"), space)),
    card(t("Cameras and microphones"), inputs),
    card(t("Models and their licences"), models),
  ];
}
