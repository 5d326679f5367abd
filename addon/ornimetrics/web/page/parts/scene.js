// Things drawn over a camera's picture. Points and boxes are fractions of it.
import { h, share } from "../lib/dom.js";

const clamp = (value) => Math.round(Math.min(Math.max(value, 0), 1) * 1000) / 1000;

export function pointAt(element, { clientX, clientY }) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return [clamp((clientX - left) / width), clamp((clientY - top) / height)];
}

export const box = ([left, top, right, bottom], label) =>
  h(
    "div.box",
    { style: { left: share(left), top: share(top), width: share(right - left), height: share(bottom - top) } },
    h("span", label),
  );

/** A point that is dragged, or moved with the arrow keys. It changes `point` in place. */
export function handle(label, point, moved) {
  const place = (to) => {
    point.splice(0, 2, ...to.map(clamp));
    Object.assign(button.style, { left: share(point[0]), top: share(point[1]) });
  };
  const move = (to) => {
    place(to);
    moved();
  };
  const button = h("button.handle", {
    type: "button",
    "aria-label": label,
    onclick: (event) => event.stopPropagation(),
    onpointerdown: ({ pointerId }) => button.setPointerCapture(pointerId),
    onpointermove: (event) => button.hasPointerCapture(event.pointerId) && move(pointAt(button.parentNode, event)),
    onkeydown: (event) => {
      const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
      if (!step) return;
      event.preventDefault();
      move(point.map((value, axis) => value + step[axis] * (event.shiftKey ? 0.05 : 0.01)));
    },
  });
  place(point);
  return button;
}
