// Shows the view that the address names. Every path is relative, so the page works behind any prefix.
import { h } from "./lib/dom.js";
import { action, closeDialogs, hasUnsaved, mayDiscard } from "./lib/feedback.js";
import { icon } from "./lib/icons.js";
import { Page } from "./lib/page.js";
import { connect, refreshInfo } from "./lib/station.js";
import { t } from "./lib/words.js";
import { empty } from "./parts/blocks.js";

const [main, offline] = ["main", "#offline"].map((selector) => document.querySelector(selector));
let current, shown, failed;

// A browser never tries again a module that it could not load, so a view that has failed takes a new start.
await connect((online) => {
  if (online && failed && !offline.hidden) location.reload();
  offline.textContent = t("The station cannot be reached, so this page may be out of date. Trying again…");
  offline.hidden = online;
});
const tryAgain = () => refreshInfo().then(() => location.reload());

// Each section's tabs: the path, which is also the module in views/, and the title.
const SECTIONS = [
  { name: t("Today"), icon: "sun", tabs: { today: t("Today") } },
  { name: t("Live"), icon: "camera", tabs: { live: t("Live") } },
  {
    name: t("Visits"),
    icon: "grid",
    tabs: {
      visits: t("All"),
      review: t("To review"),
      guesses: t("Guesses"),
      "near-misses": t("Near misses"),
      deleted: t("Deleted"),
    },
  },
  {
    name: t("Birds"),
    icon: "bird",
    tabs: { species: t("Life list"), expected: t("To expect"), individuals: t("Individuals"), identify: t("Identify") },
  },
  { name: t("Rodents"), icon: "rodent", tabs: { rodents: t("Rodents") } },
  {
    name: t("Station"),
    icon: "sliders",
    tabs: {
      setup: t("Set up"),
      settings: t("Settings"),
      system: t("System"),
      import: t("Import"),
      export: t("Export"),
    },
  },
];
const DETAILS = { visits: "visit", species: "one-species", individuals: "individual" };

const links = SECTIONS.map((section) =>
  h("a", { href: `#/${Object.keys(section.tabs)[0]}` }, icon(section.icon), h("span", section.name)),
);

function tabs(section, path) {
  const link = ([to, title]) => h("a", { href: `#/${to}`, "aria-current": to === path && "page" }, title);
  const all = Object.entries(section.tabs);
  return all.length > 1 ? h("nav.tabs", { "aria-label": section.name }, all.map(link)) : "";
}

async function show(hash, { moved }) {
  const [address, query] = hash.slice(2).split("?");
  const [path, id] = address.split("/");
  const section = SECTIONS.find((one) => Object.hasOwn(one.tabs, path));
  if (!section) return location.replace("#/today");
  current?.close();
  closeDialogs();
  shown = hash;
  const page = (current = new Page(query, () => page.closed || show(hash, { moved: false })));
  links.forEach((link, index) => (link.ariaCurrent = SECTIONS[index] === section ? "page" : null));
  main.ariaBusy = "true";
  let content;
  try {
    const view = await import(`./views/${(id && DETAILS[path]) || path}.js`);
    content = await view.default(page, id && decodeURIComponent(id));
  } catch (error) {
    failed = true;
    const why = offline.hidden ? error.message : t("The station cannot be reached.");
    content = empty("alert", t("This cannot be shown"), why, action("button", t("Try again"), tryAgain));
  }
  if (page.closed) return;
  const focused = document.activeElement.name;
  const samePage = main.dataset.address === address;
  main.replaceChildren(tabs(section, path), h("div.stack", content));
  const tab = main.querySelector(".tabs [aria-current]");
  tab?.parentNode.scrollTo(tab.offsetLeft - innerWidth / 3, 0);
  main.dataset.address = address;
  main.ariaBusy = "false";
  document.title = `${section.tabs[path]} · Ornimetrics`;
  if (samePage && focused) main.querySelector(`[name="${CSS.escape(focused)}"]`)?.focus();
  else if (moved) {
    main.querySelector("h1")?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }
}

async function move() {
  if (location.hash === shown) return closeDialogs(); // back from a visit that was open over this view
  if (await mayDiscard(document.body)) show(location.hash, { moved: true });
  else history.pushState(null, "", shown);
}

const sections = document.querySelector("#sections");
sections.ariaLabel = t("Sections");
sections.append(h("span.brand", h("img", { src: "page/icon.svg", alt: "" }), "Ornimetrics"), ...links);
addEventListener("hashchange", move);
addEventListener("beforeunload", (event) => hasUnsaved(document.body) && event.preventDefault());
show(location.hash, { moved: false });
