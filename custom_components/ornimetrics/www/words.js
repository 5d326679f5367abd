// The user's language. The words are in the integration's translation files, and Home Assistant fills gaps with English.

const PREFIX = "component.ornimetrics.";
let texts = {};
let language;
let loading;

export function loadWords(hass) {
  if (language !== hass.language) {
    language = hass.language;
    const ask = (category) =>
      hass.callWS({ type: "frontend/get_translations", language, category, integration: "ornimetrics" });
    loading = Promise.all(["common", "selector"].map(ask)).then(
      (replies) => (texts = Object.assign({}, ...replies.map(({ resources }) => resources))),
      (error) => {
        language = undefined;
        throw error;
      },
    );
  }
  return loading;
}

// With a `count`, the key gets the ending of its plural form.
export function t(key, values = {}) {
  const path = `${PREFIX}common.${key}`;
  const form = "count" in values && new Intl.PluralRules(language).select(values.count);
  const text = form ? (texts[`${path}_${form}`] ?? texts[`${path}_other`]) : texts[path];
  return (text ?? "").replace(/{(\w+)}/g, (_, name) => values[name]);
}

export function kinds() {
  const start = `${PREFIX}selector.kind.options.`;
  const found = Object.entries(texts).filter(([key]) => key.startsWith(start));
  return Object.fromEntries(found.map(([key, name]) => [key.slice(start.length), name]));
}

// The time as the user's profile asks, with the day unless that is today.
export function when({ locale, config }, moment) {
  const date = new Date(moment);
  const timeZone = locale.time_zone === "server" ? config.time_zone : undefined;
  const day = (one) => one.toLocaleDateString("en", { timeZone });
  return date.toLocaleString(locale.time_format === "system" ? undefined : locale.language, {
    ...(day(date) === day(new Date()) ? {} : { day: "numeric", month: "short" }),
    hour: "numeric",
    minute: "2-digit",
    hourCycle: { 12: "h12", 24: "h23" }[locale.time_format],
    timeZone,
  });
}

export function nameOf({ label, individual_name, test, sample }) {
  const name = individual_name ? t("named_bird", { name: individual_name, species: label }) : label;
  return test ? t("marked_test", { name }) : sample ? t("marked_sample", { name }) : name;
}
