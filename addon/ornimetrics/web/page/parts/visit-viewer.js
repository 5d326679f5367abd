// A visit over the list that it is in. It has its own address, so Back closes it.
import { get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { action, openDialog } from "../lib/feedback.js";
import { icon } from "../lib/icons.js";
import { Page } from "../lib/page.js";
import { t } from "../lib/words.js";
import { loadVisit, visitDetail } from "./visit-detail.js";

const [SWIPE, PLAYER_CONTROLS] = [60, 64]; // pixels

/** `side` is 0 for the newer visit, and 1 for the older. Seeking and zooming are no swipes. */
function onSwipe(element, swiped) {
  let from;
  element.addEventListener("touchstart", ({ touches }) => (from = touches.length === 1 && touches[0]), {
    passive: true,
  });
  element.addEventListener("touchend", ({ changedTouches: [to], target }) => {
    const [across, down] = [to.clientX - from.clientX, to.clientY - from.clientY];
    const seeks =
      target.matches("audio, video") && from.clientY > target.getBoundingClientRect().bottom - PLAYER_CONTROLS;
    if (Math.abs(across) > Math.max(SWIPE, 2 * Math.abs(down)) && !seeks && visualViewport.scale < 1.05)
      swiped(Number(across < 0));
  });
}

/** `list` is a VisitList, or only `{ visits }`. In the queue to review, settling one visit brings up the next. */
export function openVisit(first, list) {
  // Those that leave the list keep their place here, so that "3 of 30" counts on, and an undo can return to one.
  const [visits, gone, life] = [[...list.visits], new Set(), new Page()];
  const indexOf = (id) => visits.findIndex((one) => one.visit === id);
  const isQueue = Boolean(list.filter?.review || list.filter?.guesses);
  let at = indexOf(first.visit);
  let total = list.total ?? visits.length;

  const [element, show] = visitDetail(({ visit }) => ({
    done: (deleted) => (deleted || isQueue) && visit === visits[at].visit && advance(),
    undone: () => goTo(indexOf(visit)),
  }));
  const arrows = [
    action("button.plain.repeats", icon("left"), () => step(-1), { "aria-label": t("Newer visit") }),
    action("button.plain.repeats", icon("right"), () => step(1), { "aria-label": t("Older visit") }),
  ];
  const dialog = openDialog(t("Visit"), element, "wide");
  const title = dialog.querySelector("header h2");
  const isThere = (visit) => !gone.has(visit.visit);

  function goTo(index) {
    if (index < 0 || !dialog.open) return false;
    if (index !== at) dialog.scrollTo(0, 0);
    show(visits[(at = index)]);
    history.replaceState({ overList: true }, "", `#/visits/${visits[at].visit}`);
    fill(title, total > 1 ? t("{place} of {total}", { place: at + 1, total }) : t("Visit"));
    arrows[0].ariaDisabled = String(!visits.slice(0, at).some(isThere));
    arrows[1].ariaDisabled = String(!list.hasMore && !visits.slice(at + 1).some(isThere));
    return true;
  }

  async function goOn(fits) {
    const find = () => visits.findIndex((one, index) => index > at && fits(one));
    if (find() < 0 && list.hasMore) await list.loadMore();
    const known = list.visits.findLastIndex((one) => indexOf(one.visit) >= 0);
    visits.push(...list.visits.slice(known + 1));
    total = Math.max(total, visits.length);
    return goTo(find());
  }

  const goBack = (fits) => goTo(visits.findLastIndex((one, index) => index < at && fits(one)));
  const step = (by) => (by > 0 ? goOn(isThere) : goBack(isThere));

  /** Confirming a new species settles its other visits too, so the station is asked what still waits. */
  async function advance() {
    await list.load?.();
    const waits = (visit) => isThere(visit) && list.visits.some((one) => one.visit === visit.visit);
    if (!(await goOn(waits)) && !goBack(waits)) dialog.close();
  }

  function hear(visit) {
    const index = indexOf(visit.visit);
    if (index >= 0) visits[index] = visit;
    if (index === at) goTo(at);
  }

  /** A phone that sleeps drops the line, and misses the news. */
  async function catchUp() {
    if (list.load) await list.load().then(() => list.visits.forEach(hear));
    hear(await loadVisit(visits[at].visit));
  }

  life.on("returned", () => catchUp().catch(() => {}));
  life.on("visit", (visit) => {
    gone.delete(visit.visit);
    hear(visit);
  });
  life.on("deleted", (ids) => {
    const { visit, deleted } = visits[at];
    for (const id of ids) gone.add(id);
    if (ids.includes(visit) && !deleted) get(`deleted-visits/${visit}`).then(hear, advance);
  });
  dialog.onkeydown = ({ key, target }) => {
    const side = { ArrowLeft: 0, ArrowRight: 1 }[key];
    if (!target.matches("video, audio")) arrows[side]?.click();
  };
  onSwipe(element.firstChild, (side) => arrows[side].click());
  dialog.addEventListener("close", () => {
    life.close();
    if (history.state?.overList) history.back();
  });
  if (total > 1) title.after(...arrows);
  history.pushState(null, "");
  goTo(at);
}
