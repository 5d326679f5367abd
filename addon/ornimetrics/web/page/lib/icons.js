// Line icons on a grid of 24.
import { svg } from "./dom.js";

const PATHS = {
  alert: "M12 4l9.5 16h-19zM12 10v4.5M12 17.3v.01",
  bird: "M2 17.5L12 9a3.6 3.6 0 0 1 7-1.9l3 1.4-2.8 1.2c.3 4.6-2.8 7.8-7.2 7.8zM11 17.5V21M14.5 17.2V21M15.8 8h.01M8 14.5c3 .5 5.5-.5 6.3-2.8",
  camera:
    "M5 6h8a2.5 2.5 0 0 1 2.5 2.5v7A2.5 2.5 0 0 1 13 18H5a2.5 2.5 0 0 1-2.5-2.5v-7A2.5 2.5 0 0 1 5 6zM15.5 10.5l6-3v9l-6-3",
  check: "M5 12.5l4.5 4.5L19 7.5",
  close: "M6 6l12 12M18 6L6 18",
  down: "M6 9.5l6 6 6-6",
  download: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14",
  edit: "M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5",
  grid: "M4 4h6.5v6.5H4zM13.5 4H20v6.5h-6.5zM4 13.5h6.5V20H4zM13.5 13.5H20V20h-6.5z",
  heart: "M12 20C5 15 3.5 12 3.5 9A4.5 4.5 0 0 1 12 7a4.5 4.5 0 0 1 8.5 2c0 3-1.5 6-8.5 11z",
  left: "M14.5 6l-6 6 6 6",
  microphone: "M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5.5 11a6.5 6.5 0 0 0 13 0M12 17.5V21",
  paw: "M12 12c-2.5 0-5 3.5-5 5.5 0 3 3.5 1.5 5 1.5s5 1.5 5-1.5c0-2-2.5-5.5-5-5.5zM4.5 10v2M9.3 5.5v2.5M14.7 5.5v2.5M19.5 10v2",
  person: "M8.5 8a3.5 3.5 0 1 0 7 0 3.5 3.5 0 0 0-7 0zM5 20c0-7 14-7 14 0",
  play: "M8.5 5.5v13l10.5-6.5z",
  plus: "M12 5v14M5 12h14",
  right: "M9.5 6l6 6-6 6",
  rodent:
    "M5 16c-1-6 4-9 9-6.5M17.5 10.5L22 15l-1.5 1H4.5c-3 0-3 4 0 4H12M13.8 8.5a2.2 2.2 0 1 1 2.7 2.1M17.8 13.3h.01",
  share: "M12 14.5v-11M8 7.5l4-4 4 4M8 11H5.5v9.5h13V11H16",
  sliders: "M4 7h9M17 7h3M4 17h3M11 17h9M13 7a2 2 0 1 0 4 0 2 2 0 0 0-4 0zM7 17a2 2 0 1 0 4 0 2 2 0 0 0-4 0z",
  sound: "M4 10.5v3M8 7v10M12 4v16M16 8.5v7M20 11v2",
  star: "M12 3.5l2.6 5.6 6.1.7-4.5 4.2 1.2 6-5.4-3-5.4 3 1.2-6-4.5-4.2 6.1-.7z",
  sun: "M7 17a5 5 0 0 1 10 0M2.5 17h19M7 20.5h10M12 5.5v3M4.2 9.2l2 2M19.8 9.2l-2 2",
  trash: "M4.5 7h15M9.5 7V4h5v3M6.5 7l1 13h9l1-13M10.3 11v5.5M13.7 11v5.5",
  undo: "M8.5 5L4 9.5 8.5 14M4 9.5h10.5a5 5 0 0 1 0 10H10",
  upload: "M12 15.5v-11M7.5 8.5L12 4l4.5 4.5M5 20h14",
};

export const icon = (name) =>
  svg("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: PATHS[name] }));

export const kindIcon = (kind) =>
  icon({ bird: "bird", poultry: "bird", rodent: "rodent", person: "person", nothing: "close" }[kind] ?? "paw");
