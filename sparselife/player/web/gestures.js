/** Turns what a mouse, a pen or fingers do on the canvas into pans, zooms and strokes. */

/** @import { Point } from "./view.js" */
/**
 * Points and distances are in device pixels.
 * @typedef {object} GestureHandlers
 * @property {(at: Point) => boolean} press Returns whether a stroke has begun. If not, a drag pans.
 * @property {(to: Point) => void} stroke
 * @property {(isMeant: boolean) => void} endStroke
 * @property {(dx: number, dy: number) => void} pan
 * @property {(doublings: number, at: Point) => void} zoom
 */

/** How far a wheel turns to double the zoom, in pixels, lines and pages. */
const WHEEL_PER_DOUBLING = [240, 6, 1];
/** A touchpad reports a pinch as a wheel with Ctrl held down, in much smaller amounts. */
const PINCH_GAIN = 3;
/** A pointer that has moved less than this many CSS pixels has only slipped. */
const SLIP = 8;

/** @type {(canvas: HTMLCanvasElement, handlers: GestureHandlers) => void} */
export function listenForGestures(canvas, handlers) {
  /** @type {Map<number, Point>} */
  const pointers = new Map();
  let isStroke = false;
  /**
   * Where the first pointer went down, for as long as it has only slipped.
   * @type {MouseEvent | null}
   */
  let press = null;

  /** @type {(event: MouseEvent) => Point} */
  const pointOf = ({ clientX, clientY }) => {
    const { left, top, width } = canvas.getBoundingClientRect();
    const pixelRatio = canvas.width / width;
    return { x: (clientX - left) * pixelRatio, y: (clientY - top) * pixelRatio };
  };

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pointOf(event));
    // A second finger ends a stroke. If that has hardly moved, it was the start of a pinch.
    if (isStroke) handlers.endStroke(!press);
    press = pointers.size === 1 ? event : null;
    isStroke = press?.button === 0 && handlers.press(pointOf(event));
  });

  canvas.addEventListener("pointermove", (event) => {
    if (!pointers.has(event.pointerId)) return;
    if (press && Math.hypot(event.x - press.x, event.y - press.y) >= SLIP) press = null;
    if (press && !isStroke) return;
    const before = spanOf([...pointers.values()]);
    pointers.set(event.pointerId, pointOf(event));
    const after = spanOf([...pointers.values()]);
    if (isStroke) return handlers.stroke(after);
    handlers.pan(after.x - before.x, after.y - before.y);
    if (before.length && after.length)
      handlers.zoom(Math.log2(after.length / before.length), after);
  });

  canvas.addEventListener("lostpointercapture", (event) => {
    pointers.delete(event.pointerId);
    if (isStroke) handlers.endStroke(true);
    isStroke = false;
  });

  // Chromium would take a quick swipe for a fling, and spend the next tap on stopping it.
  canvas.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });

  canvas.addEventListener(
    "wheel",
    (event) => {
      // In a notebook, the wheel goes on scrolling the notebook until the player is clicked.
      if (window.parent !== window && !document.hasFocus() && !event.ctrlKey) return;
      event.preventDefault();
      const doublings = -event.deltaY / WHEEL_PER_DOUBLING[event.deltaMode];
      handlers.zoom(event.ctrlKey ? PINCH_GAIN * doublings : doublings, pointOf(event));
    },
    { passive: false },
  );
}

/**
 * The middle of the first two pointers, and the distance between them, which is 0 for one alone.
 * @param {Point[]} points
 */
function spanOf([first, second = first]) {
  const length = Math.hypot(first.x - second.x, first.y - second.y);
  return { x: (first.x + second.x) / 2, y: (first.y + second.y) / 2, length };
}
