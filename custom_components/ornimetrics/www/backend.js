// What the card and the viewer ask of the integration.
import { loadWords } from "./words.js";

const SIGNED_FOR = 3600; // seconds
const RETRY_AFTER = 3000; // milliseconds

// Keeps one subscription while its element is on the page. `show` gets nothing when what it had may no longer be true.
export class Feed {
  #element;
  #message;
  #show;
  #hass;
  #subscription;

  constructor(element, message, show) {
    this.#element = element;
    this.#message = message;
    this.#show = show;
  }

  update(hass = this.#hass) {
    const before = this.#hass;
    this.#hass = hass;
    if (before?.connected && !hass.connected) this.#show(undefined);
    if (!this.#element.isConnected || !hass?.connected || hass.language !== before?.language) this.#stop();
    this.#start();
  }

  #stop() {
    this.#subscription?.then((stop) => stop()).catch(() => {}); // the connection may have gone first
    this.#subscription = undefined;
  }

  // The connection's own resubscribing gives up for good if it comes before the integration has loaded.
  async #start() {
    const hass = this.#hass;
    if (this.#subscription || !this.#element.isConnected || !hass?.connected) return;
    const subscription = (this.#subscription = loadWords(hass).then(() =>
      hass.connection.subscribeMessage(this.#show, this.#message, { resubscribe: false }),
    ));
    try {
      await subscription;
    } catch {
      await new Promise((resolve) => setTimeout(resolve, RETRY_AFTER));
      if (this.#subscription === subscription) this.#subscription = undefined;
      this.#start();
    }
  }
}

// A browser sends no login with a picture or a clip.
export async function sign(hass, path) {
  const signed = await hass.callWS({ type: "auth/sign_path", path, expires: SIGNED_FOR });
  return hass.hassUrl(signed.path);
}

// Gives the action's response. A failure is thrown as words in the user's language, for the caller to show.
export async function perform(hass, entry, service, data) {
  const call = { domain: "ornimetrics", service, service_data: { ...data, config_entry_id: entry } };
  try {
    return (await hass.callWS({ type: "call_service", return_response: true, ...call })).response;
  } catch (error) {
    const { translation_domain: domain, translation_key: key, translation_placeholders: values } = error;
    const localize = key && (await hass.loadBackendTranslation("exceptions", domain));
    const translated = localize && localize(`component.${domain}.exceptions.${key}.message`, values);
    throw new Error(translated || error.message || hass.localize("ui.notification_toast.connection_lost"));
  }
}
