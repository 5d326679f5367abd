// Builds elements. Text only ever becomes text nodes, so no name can become markup.
const isProperties = (value) => value?.constructor === Object;
const nodes = (children) => children.flat(Infinity).filter((child) => child != null && child !== false && child !== "");

function build(element, classes, content) {
  const properties = isProperties(content[0]) ? content.shift() : {};
  element.classList.add(...classes.filter(Boolean));
  element.append(...nodes(content));
  for (const [key, value] of Object.entries(properties)) {
    if (value == null || value === false) continue;
    if (key === "style")
      Object.assign(element.style, value); // the content security policy forbids the attribute
    else if (key.startsWith("on"))
      element.addEventListener(key.slice(2), value); // as a property, returning false would cancel the event
    else if (key === "value") element.value = value;
    else element.setAttribute(key, value === true ? "" : value);
  }
  return element;
}

/** h("a.button", { href }, "Text", child) */
export function h(selector, ...content) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElement(tag), classes, content);
}

export function svg(selector, ...content) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, content);
}

/** Leaves in place the children that stay, so that they keep their focus. */
export function fill(parent, ...children) {
  const wanted = nodes(children).map((child) => (child instanceof Node ? child : new Text(child)));
  const staying = new Set(wanted);
  for (const child of [...parent.childNodes]) if (!staying.has(child)) child.remove();
  wanted.forEach((child, index) => {
    if (parent.childNodes[index] !== child) parent.insertBefore(child, parent.childNodes[index] ?? null);
  });
  return parent;
}

/** Fills an element with `draw(data)`, but only when the data differ from the last. */
export function redrawer(element, draw) {
  let last;
  return (data) => {
    const next = JSON.stringify(data);
    if (next !== last) fill(element, draw(data));
    last = next;
  };
}

export const share = (fraction) => `${fraction * 100}%`;
