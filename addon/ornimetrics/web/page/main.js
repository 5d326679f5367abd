// Shows the view that the address names. Every path is relative, so the page works behind any prefix.
import { h } from "./lib/dom.js";
import { icon } from "./lib/icons.js";
import { Page } from "./lib/page.js";
import { connect } from "./lib/station.js";
import { empty } from "./parts/blocks.js";

// Each section's tabs: the path, which is also the module in views/, and the title.
const SECTIONS = [
  { name: "Today", icon: "sun", tabs: { today: "Today" } },
  { name: "Live", icon: "camera", tabs: { live: "Live" } },
  { name: "Visits", icon: "grid", tabs: { visits: "All visits", review: "To review", "near-misses": "Near misses" } },
  { name: "Birds", icon: "bird", tabs: { species: "Life list", individuals: "Individuals", identify: "Identify" } },
  { name: "Rodents", icon: "rodent", tabs: { rodents: "Rodents" } },
  {
    name: "Station",
    icon: "sliders",
    tabs: { setup: "Set up", settings: "Settings", system: "System", import: "Import", export: "Export" },
  },
];
const DETAILS = { visits: "visit", species: "one-species", individuals: "individual" };

const main = document.querySelector("main");
const links = SECTIONS.map((section) =>
  h("a", { href: `#/${Object.keys(section.tabs)[0]}` }, icon(section.icon), h("span", section.name)),
);
let current;

function tabs(section, path) {
  const link = ([to, title]) => h("a", { href: `#/${to}`, "aria-current": to === path && "page" }, title);
  const all = Object.entries(section.tabs);
  return all.length > 1 ? h("nav.tabs", { "aria-label": section.name }, all.map(link)) : "";
}

async function show({ moved }) {
  const [address, query] = location.hash.slice(2).split("?");
  const [path, id] = address.split("/");
  const section = SECTIONS.find((one) => Object.hasOwn(one.tabs, path));
  if (!section) return location.replace("#/today");
  current?.close();
  const page = (current = new Page(query, () => show({ moved: false })));
  links.forEach((link, index) => (link.ariaCurrent = SECTIONS[index] === section ? "page" : null));
  main.ariaBusy = "true";
  let content;
  try {
    const view = await import(`./views/${(id && DETAILS[path]) || path}.js`);
    content = await view.default(page, id && decodeURIComponent(id));
  } catch (error) {
    content = empty("alert", "This cannot be shown", error.message, h("button", { onclick: page.reload }, "Try again"));
  }
  if (page.closed) return;
  const focused = document.activeElement.name;
  const samePage = main.dataset.address === address;
  main.replaceChildren(tabs(section, path), h("div.stack", content));
  main.dataset.address = address;
  main.ariaBusy = "false";
  document.title = `${section.tabs[path]} · Ornimetrics`;
  if (samePage && focused) main.querySelector(`[name="${CSS.escape(focused)}"]`)?.focus();
  else if (moved) {
    main.querySelector("h1")?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }
}

const brand = h("span.brand", h("img", { src: "page/icon.svg", alt: "" }), "Ornimetrics");
document.querySelector("#sections").append(brand, ...links);
await connect((online) => (document.querySelector("#offline").hidden = online));
addEventListener("hashchange", () => show({ moved: true }));
show({ moved: false });
