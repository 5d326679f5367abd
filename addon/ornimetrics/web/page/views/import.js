// Brings in the user's earlier records, and takes them out again.
import { address, get, request, send } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { action, confirmed } from "../lib/feedback.js";
import { date } from "../lib/format.js";
import { station } from "../lib/station.js";
import { t } from "../lib/words.js";
import { card, heading, notice } from "../parts/blocks.js";
import { field, form } from "../parts/fields.js";

const FILES = t(
  "BirdNET-Pi's birds.db or BirdDB.txt, BirdNET-Go's birdnet.db, WhosAtMyFeeder's speciesid.db, or a CSV.",
);
const MEDIA = /\.(jpe?g|png|heic|webp|tiff?|mp4|m4v|mov|avi|mkv|mts)$/i;

function outcome({ name, error, removed, added, repeated, left_out: leftOut, unreadable, problems }) {
  if (removed != null) return notice("good", t("{count} visit removed.|{count} visits removed.", { count: removed }));
  if (error) return notice("danger", `${name}: ${error}`);
  const others = t("{repeated} there already, {leftOut} left out, {unreadable} unreadable", {
    repeated,
    leftOut,
    unreadable,
  });
  const listed = problems.map((problem) => h("li", problem));
  return notice(unreadable ? "warning" : "good", [
    `${name}: ${t("{count} visit added|{count} visits added", { count: added })}, ${others}.`,
    unreadable > 0 && h("details", h("summary", t("What could not be read")), h("ul", listed)),
  ]);
}

export default async function imports(page) {
  const [status, list] = [h("div.stack", { role: "status" }), h("div.stack")];
  const start = h("button.primary", t("Import"));
  let shown;

  function row({ id, at, name, format, visits, finished }) {
    async function undo() {
      const text = t("Its visits go, with any corrections and stars that you have given them since.");
      if (!(await confirmed(t("Undo the import of {name}?", { name }), text, t("Remove its visits")))) return;
      await send("DELETE", `imports/${id}`);
      await draw();
    }
    const about = [format, t("{count} visit|{count} visits", { count: visits }), date(at), !finished && t("unfinished")]
      .filter(Boolean)
      .join(" · ");
    return h("div.row", h("strong", name), h("small.muted", about), action("button", t("Undo"), undo));
  }

  async function draw() {
    const now = await get("imports");
    if (JSON.stringify(now) === shown) return;
    shown = JSON.stringify(now);
    start.disabled = now.running;
    const working = now.running && notice("info", t("The station is at work on it. You can leave this page."));
    fill(status, working, now.reports.map(outcome), now.error && notice("danger", now.error));
    fill(list, now.imports.length ? now.imports.map(row) : h("p.muted", t("Nothing has been imported.")));
  }

  async function upload(data) {
    const pictures = data.getAll("folder").filter(({ name }) => MEDIA.test(name) && !/(^|\/)\./.test(name));
    const files = [...data.getAll("files").filter(({ name }) => name), ...pictures];
    if (!files.length) throw new Error(t("Choose files, or a folder with photos or videos."));
    const body = new FormData();
    for (const file of files) body.append("file", file);
    await request(address("imports", { time_zone: data.get("time_zone").trim() }), { method: "POST", body });
    await draw();
  }

  const fields = [
    field(t("Files"), { type: "file", name: "files", multiple: true }, FILES),
    field(t("Or a trail camera's folder"), { type: "file", name: "folder", webkitdirectory: true }),
    field(t("Time zone of the records"), { name: "time_zone", value: station.info.time_zone }),
  ];
  const adding = form(fields, start, upload);
  await page.repeat(1000, draw);
  return [
    heading(t("Import"), t("Earlier records join your life list and charts. They raise no alert, and can be undone.")),
    h("div.pair", card(t("Add records"), adding, status), card(t("So far"), list)),
  ];
}
