// Calls to the station. A failure throws an Error with the station's own words.
import { t } from "./words.js";

const MAX_IN_A_PAGE = 500;

export function search(query = {}) {
  const given = Object.entries(query).filter(([, value]) => value != null && value !== "" && value !== false);
  return given.length ? `?${new URLSearchParams(given)}` : "";
}

export const address = (path, query) => `api/v1/${path}${search(query)}`;

export async function request(url, options) {
  const reply = await fetch(url, options).catch(() => {
    throw new Error(t("The station cannot be reached."));
  });
  if (reply.ok) return reply;
  const body = await reply.json().catch(() => ({}));
  throw new Error(body.error ?? t("The station answered {status}.", { status: reply.status }));
}

export const get = async (path, query) => (await request(address(path, query))).json();

/** The first `most` of a list that comes in pages, where the reply has them under `key`. */
export async function getMany(path, key, query, most) {
  const found = [];
  let before;
  do {
    const reply = await get(path, { ...query, before, limit: Math.min(most - found.length, MAX_IN_A_PAGE) });
    found.push(...reply[key]);
    before = reply.next;
  } while (before && found.length < most);
  return { found, hasMore: Boolean(before) };
}

export async function send(method, path, body = {}) {
  const options = { method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  return (await request(address(path), options)).json();
}

/** Changes the settings as they are now, which another tab or an editor may have changed since the page was drawn. */
export async function changeSettings(changesTo) {
  return send("PATCH", "settings", changesTo((await get("settings")).settings));
}

/** Replaces a camera or microphone of the settings file with `edit(it)`, or removes it if that is null. */
export function changeSource(group, id, edit) {
  return changeSettings((settings) => {
    if (!settings[group]?.some((one) => one.id === id)) {
      throw new Error(
        t("It is not in the settings file. One that was given on the command line cannot be changed here."),
      );
    }
    return { [group]: settings[group].map((one) => (one.id === id ? edit(one) : one)).filter(Boolean) };
  });
}
