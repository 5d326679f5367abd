// One visit, at an address of its own.
import { get } from "../lib/api.js";
import { card, heading } from "../parts/blocks.js";
import { visitDetail } from "../parts/visit-detail.js";

export default async function visit(page, id) {
  const [element, show] = visitDetail();
  show(await get(`visits/${encodeURIComponent(id)}`));
  page.on("visit", (changed) => changed.visit === id && show(changed));
  page.on("deleted", () => location.replace("#/visits"));
  return [heading("Visit"), card(null, element)];
}
