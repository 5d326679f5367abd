// Whatever a station sends is shown as text, never as markup.

const DOUBLE_TAP = 700; // milliseconds

export const SHARED_STYLE = `
  :host { line-height: 1.4; }
  * { box-sizing: border-box; }
  [hidden] { display: none !important; }
  p, h2 { margin: 0; }
  p, small { color: var(--secondary-text-color); }
  b { font-weight: 500; }
  button { min-width: 44px; min-height: 44px; padding: 0; border: 0; background: none; color: inherit; font: inherit;
    text-align: start; cursor: pointer; }
  button:disabled { opacity: 0.5; cursor: default; }
  button.action { padding: 0 16px; border-radius: 22px; font-weight: 500; text-align: center;
    border: 1px solid var(--divider-color); background: var(--card-background-color); }
  button.icon { display: grid; place-items: center; flex: none; border-radius: 50%; }
`;

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export const icon = (name) => element("ha-icon", { icon: name });

let lastPress = -Infinity;

// The second half of a double tap would land on whatever has taken its place.
export function action(text, perform) {
  async function onclick({ timeStamp }) {
    if (timeStamp - lastPress < DOUBLE_TAP) return;
    lastPress = timeStamp;
    button.disabled = true;
    await perform();
    button.disabled = false;
  }
  const button = element("button", { className: "action", type: "button", onclick }, text);
  return button;
}
