// The line to the station: what it says of itself, and its news as events.
import { address, get, request } from "./api.js";
import { speak } from "./words.js";

const RETRY = 3000;

/** Events: "visit", "deleted", "imported", "day", "event" and "state" from the station, and "returned" after a break. */
export const news = new EventTarget();
const announce = (type, detail) => news.dispatchEvent(new CustomEvent(type, { detail }));
export const station = { info: null };

/** Modules keep words from when they were loaded, so another language takes a new start. */
export async function refreshInfo() {
  const info = await get("info");
  const { language = "en" } = info;
  if (!station.info) speak(language, await (await request(`words/${language}`)).json());
  else if (info.language !== station.info.language) location.reload();
  station.info = info;
}

/** Resolves once the station has answered. `report` hears whether it can be reached. */
export async function connect(report) {
  try {
    await refreshInfo();
  } catch {
    report(false);
    await new Promise((resolve) => setTimeout(resolve, RETRY));
    return connect(report);
  }
  report(true);
  const url = new URL(address("ws"), location.href);
  const socket = new WebSocket(url.href.replace(/^http/, "ws"));
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    // Whatever came between a view's own calls and this greeting was missed.
    if (message.type === "catalogue") refreshInfo().catch(() => {}); // the language may have changed
    if (message.type === "hello") announce("returned");
    else announce(message.type, message.visit ?? message.visits ?? message);
  };
  socket.onclose = () => {
    report(false);
    setTimeout(() => connect(report), RETRY);
  };
}
