// The page's words in the station's language. The English text is the key to the files in words/.
let words = {};
let plurals;

/** For dates, numbers and sorting. */
export let locale;

/** `language` is one of BirdNET's codes. Where it names no country, the browser's says how dates are written. */
export function speak(language, translations) {
  const own = new Intl.Locale(language.replace("_uk", "-GB").replace("_", "-"));
  const region = own.region ?? new Intl.Locale(navigator.language).maximize().region;
  locale = new Intl.Locale(own, { region }).toString();
  plurals = new Intl.PluralRules(locale);
  words = translations;
  document.documentElement.lang = Object.keys(words).length ? own : "en";
}

function wording(english, count) {
  const found = words[english] ?? english.split("|").at(count === 1 ? 0 : -1);
  return typeof found === "string" ? found : (found[plurals.select(count)] ?? found.other);
}

/**
 * Fills each {name} from `values`. A bar parts the singular from the plural, and `count` chooses.
 * If a value is an element, the result is a list of children.
 */
export function t(english, values = {}) {
  const shown = (value) =>
    typeof value === "number" ? value.toLocaleString(locale, { maximumFractionDigits: 1 }) : value;
  const parts = wording(english, values.count)
    .split(/\{(\w+)\}/)
    .map((part, index) => (index % 2 ? shown(values[part]) : part));
  return parts.some((part) => part instanceof Node) ? parts : parts.join("");
}
