// Loaded on every page of Home Assistant. It offers the card and the ready dashboard in their pickers.

// The frontend swaps its element registry as it starts, and loses what was defined before.
await customElements.whenDefined("home-assistant");

const [{ loadWords, t }] = await Promise.all([import("./words.js"), import("./card.js"), import("./dashboard.js")]);

const offer = (key, more) => ({
  name: "Ornimetrics",
  get description() {
    return t(key);
  },
  ...more,
});
(window.customCards ??= []).push(offer("card_description", { type: "ornimetrics-card", preview: true }));
(window.customStrategies ??= []).push(
  offer("dashboard_description", { type: "ornimetrics", strategyType: "dashboard" }),
);

// The pickers ask for those words before any card exists. The frontend sets `lang` once it knows the user's.
function prepareWords() {
  const { hass } = document.querySelector("home-assistant") ?? {};
  if (hass?.connected) loadWords(hass).catch(() => {}); // a card asks again
}
new MutationObserver(prepareWords).observe(document.documentElement, { attributeFilter: ["lang"] });
prepareWords();
