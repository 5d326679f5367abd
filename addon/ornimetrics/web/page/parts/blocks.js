// Small pieces that many views are built from.
import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";

export function heading(title, subtitle, ...controls) {
  const words = h("div", h("h1", { tabindex: -1 }, title), subtitle && h("p.muted", subtitle));
  return h("header.heading", words, controls.length > 0 && h("div.row", controls));
}

export const card = (title, ...content) => h("section.card", title && h("h2", title), content);

export const empty = (name, title, text, ...actions) =>
  h("div.empty", icon(name), h("h2", title), h("p.muted", text), actions.length > 0 && h("div.row", actions));

export const link = (path, text, style = "") => h(`a.button.${style}`, { href: `#/${path}` }, text);

/** `tone` is "good", "warning", "danger" or "info". */
export const notice = (tone, text, ...actions) =>
  h(`div.notice.${tone}`, icon({ good: "check", info: "bird" }[tone] ?? "alert"), h("div", text), actions);

export const badge = (text, tone = "") => h(`span.badge.${tone}`, text);

export const figure = (value, label, tone = "") => h(`div.figure.${tone}`, h("strong", value), h("span", label));

export const facts = (pairs) =>
  h(
    "dl.facts",
    Object.entries(pairs).map(([name, value]) => value && h("div", h("dt", name), h("dd", value))),
  );

/** Without a `label` it only repeats the words beside it. */
export const meter = (fraction, label) =>
  h("progress", { max: 1, value: Math.min(fraction, 1), "aria-label": label, "aria-hidden": !label && "true" });

/** A picture over its stand-in, which shows if the file has gone. */
export function photo(source, standIn, alt = "") {
  const image = source && h("img", { src: source, alt, loading: "lazy", onerror: () => image.remove() });
  return h("span.photo", standIn, image);
}
