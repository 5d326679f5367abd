// The ready dashboard. It is made anew from the stations' entities whenever it is opened, so it needs no entity id.
import { loadWords, t } from "./words.js";

const WIDE = { grid_options: { columns: 12 } };
const GRAPH_DAYS = 14;

const section = (heading, icon, cards) =>
  cards.some(Boolean) && { type: "grid", cards: [{ type: "heading", heading, icon }, ...cards.filter(Boolean)] };

const entitiesOf = (hass) =>
  Object.values(hass.entities).filter(
    ({ platform, hidden, translation_key }) => platform === "ornimetrics" && !hidden && translation_key !== "species",
  );

// There may be no recorder, and a new station has nothing to draw yet.
async function hasData(hass, statistic) {
  const start_time = new Date(Date.now() - GRAPH_DAYS * 86_400_000).toISOString();
  const query = { type: "recorder/statistics_during_period", statistic_ids: [statistic], start_time, period: "day" };
  return statistic && statistic in (await hass.callWS(query).catch(() => ({})));
}

async function view(hass, station) {
  const id = station.identifiers.find(([domain]) => domain === "ornimetrics")[1].split("_")[1];
  const entry = station.config_entries[0];
  const own = entitiesOf(hass).filter(({ device_id }) => hass.devices[device_id]?.config_entries.includes(entry));
  const find = (key) => own.find((one) => one.device_id === station.id && one.translation_key === key)?.entity_id;
  // Home Assistant's own tiles begin with the device's name, which is all that a phone has room for.
  const tile = (key, more) => find(key) && { type: "tile", entity: find(key), name: { type: "entity" }, ...more };
  const graph = async (title, statistic, type) =>
    (await hasData(hass, statistic)) && {
      type: "statistics-graph",
      title,
      entities: [statistic],
      stat_types: [type],
      chart_type: "bar",
      period: "day",
      days_to_show: GRAPH_DAYS,
      hide_legend: true,
    };
  const cameras = own
    .filter(({ entity_id }) => entity_id.startsWith("camera."))
    .map(({ entity_id }) => ({ type: "picture-entity", entity: entity_id, show_state: false }));
  const test = {
    type: "button",
    name: t("dashboard_test"),
    show_icon: false,
    grid_options: { columns: 12, rows: 1 },
    tap_action: {
      action: "perform-action",
      perform_action: "ornimetrics.send_test_visit",
      data: { kind: "rodent", config_entry_id: entry },
      confirmation: { text: t("dashboard_test_sure") }, // it runs a sprinkler too
    },
  };
  const sections = [
    { type: "grid", cards: [{ type: "custom:ornimetrics-card", station: entry, show_counts: true }] },
    section(t("dashboard_cameras"), "mdi:cctv", cameras),
    section(t("dashboard_lately"), "mdi:bird", [
      tile("last_species", WIDE),
      tile("last_heard", WIDE),
      await graph(t("dashboard_birds"), find("visits_today"), "max"),
      await graph(t("dashboard_rodents"), `ornimetrics:${id}_rodent`, "change"),
    ]),
    section(t("dashboard_station"), "mdi:cog", [tile("power"), tile("problem"), test]),
  ];
  const title = station.name_by_user ?? station.name;
  return { title, path: id, type: "sections", max_columns: 3, sections: sections.filter(Boolean) };
}

class Dashboard extends HTMLElement {
  static getCreateSuggestions() {
    return { title: t("dashboard_title"), icon: "mdi:bird" };
  }

  // Otherwise any change to a registry would close an open visit, such as the sensor that a correction brings.
  static shouldRegenerate(_config, before, now) {
    const ids = (hass) => String(entitiesOf(hass).map(({ entity_id }) => entity_id));
    return before.language !== now.language || (before.entities !== now.entities && ids(before) !== ids(now));
  }

  static async generate(_config, hass) {
    await loadWords(hass);
    const stations = Object.values(hass.devices).filter(
      ({ identifiers, model, disabled_by }) =>
        model === "Station" && !disabled_by && identifiers.some(([domain]) => domain === "ornimetrics"),
    );
    const views = await Promise.all(stations.map((station) => view(hass, station)));
    return { views: views.length ? views : [{ cards: [{ type: "custom:ornimetrics-card" }] }] };
  }
}

customElements.define("ll-strategy-dashboard-ornimetrics", Dashboard);
