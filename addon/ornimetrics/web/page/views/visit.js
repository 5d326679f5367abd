// One visit, at an address of its own.
import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { t } from "../lib/words.js";
import { loadVisit, visitDetail } from "../parts/visit-detail.js";

export default async function visit(page, id) {
  const [element, show] = visitDetail();
  const deleted = () => get(`deleted-visits/${encodeURIComponent(id)}`);
  page.on("visit", (changed) => changed.visit === id && show(changed));
  page.on("deleted", (ids) => ids.includes(id) && deleted().then(show, () => location.replace("#/visits")));
  show(await loadVisit(id));
  page.on("returned", () => loadVisit(id).then(show, () => {}));
  return [h("h1.unseen", { tabindex: -1 }, t("Visit")), element];
}
