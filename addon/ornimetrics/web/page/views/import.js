// Brings in the user's earlier records, and takes them out again.
import { address, get, request, send } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { action, confirmed } from "../lib/feedback.js";
import { count, date, number } from "../lib/format.js";
import { station } from "../lib/station.js";
import { card, heading, notice } from "../parts/blocks.js";
import { field, form } from "../parts/fields.js";

const FILES = "BirdNET-Pi's birds.db or BirdDB.txt, BirdNET-Go's birdnet.db, WhosAtMyFeeder's speciesid.db, or a CSV.";
const MEDIA = /\.(jpe?g|png|heic|webp|tiff?|mp4|m4v|mov|avi|mkv|mts)$/i;

function outcome({ name, error, removed, added, repeated, left_out: leftOut, unreadable, problems }) {
  if (removed != null) return notice("good", `${count(removed, "visit")} removed.`);
  if (error) return notice("danger", `${name}: ${error}`);
  const others = `${number(repeated)} there already, ${number(leftOut)} left out, ${number(unreadable)} unreadable`;
  const listed = problems.map((problem) => h("li", problem));
  return notice(unreadable ? "warning" : "good", [
    `${name}: ${count(added, "visit")} added, ${others}.`,
    unreadable > 0 && h("details", h("summary", "What could not be read"), h("ul", listed)),
  ]);
}

export default async function imports(page) {
  const [status, list] = [h("div.stack", { role: "status" }), h("div.stack")];
  let shown;

  function row({ id, at, name, format, visits, finished }) {
    async function undo() {
      const text = "Its visits go, with any corrections and stars that you have given them since.";
      if (!(await confirmed(`Undo the import of ${name}?`, text, "Remove its visits"))) return;
      await send("DELETE", `imports/${id}`);
      await draw();
    }
    const about = [format, count(visits, "visit"), date(at), !finished && "unfinished"].filter(Boolean).join(" · ");
    return h("div.row", h("strong", name), h("small.muted", about), action("button", "Undo", undo));
  }

  async function draw() {
    const now = await get("imports");
    if (JSON.stringify(now) === shown) return;
    shown = JSON.stringify(now);
    const working = now.running && notice("info", "The station is at work on it. You can leave this page.");
    fill(status, working, now.reports.map(outcome), now.error && notice("danger", now.error));
    fill(list, now.imports.length ? now.imports.map(row) : h("p.muted", "Nothing has been imported."));
  }

  async function upload(data) {
    const pictures = data.getAll("folder").filter(({ name }) => MEDIA.test(name) && !/(^|\/)\./.test(name));
    const files = [...data.getAll("files").filter(({ name }) => name), ...pictures];
    if (!files.length) throw new Error("Choose files, or a folder with photos or videos.");
    const body = new FormData();
    for (const file of files) body.append("file", file);
    await request(address("imports", { time_zone: data.get("zone").trim() }), { method: "POST", body });
    await draw();
  }

  const fields = [
    field("Files", { type: "file", name: "files", multiple: true }, FILES),
    field("Or a trail camera's folder", { type: "file", name: "folder", webkitdirectory: true }),
    field("Time zone of the records", { name: "zone", value: station.info.time_zone }),
  ];
  const adding = form(fields, h("button.primary", "Import"), upload);
  await page.repeat(1000, draw);
  return [
    heading("Import", "Earlier records join your life list and charts. They raise no alert, and can be undone."),
    h("div.pair", card("Add records", adding, status), card("So far", list)),
  ];
}
