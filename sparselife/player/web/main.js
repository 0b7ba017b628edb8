/** Starts the player, and connects the buttons, the keys and the gestures to it. */

import { App } from "./app.js";
import { listenForGestures } from "./gestures.js";
import { decodePattern } from "./loading.js";
import { element, showDetails } from "./panel.js";

const pattern = await decodePattern(JSON.parse(element("pattern", HTMLScriptElement).text));
const board = element("board", HTMLCanvasElement);
const speedSlider = element("speed", HTMLInputElement);
const goToField = element("go-to", HTMLInputElement);
const app = new App(pattern, board);

/** @param {number} doublings */
function changeSpeed(doublings) {
  speedSlider.stepUp(doublings);
  app.playback.logSpeed = speedSlider.valueAsNumber;
}

function toggleDrawing() {
  app.isDrawing = !app.isDrawing;
  board.focus();
}

function toggleTheme() {
  const { dataset } = document.documentElement;
  dataset.theme = dataset.theme === "dark" ? "light" : "dark";
}

/**
 * Each action has keys, and most have a button, which is known by its id.
 * @type {{button?: string, keys: string[], run: () => unknown}[]}
 */
const ACTIONS = [
  { button: "play", keys: [" "], run: () => app.playOrPause() },
  { button: "step", keys: ["n"], run: () => app.step(1n) },
  { button: "back", keys: ["b"], run: () => app.step(-1n) },
  { button: "reset", keys: ["r"], run: () => app.reset() },
  { button: "zoom-in", keys: ["+", "="], run: () => app.view.zoomBy(1) },
  { button: "zoom-out", keys: ["-"], run: () => app.view.zoomBy(-1) },
  { button: "fit", keys: ["f"], run: () => app.fit() },
  { button: "draw", keys: ["d"], run: toggleDrawing },
  { button: "undo", keys: ["u", "ctrl+z"], run: () => app.undo() },
  { button: "copy", keys: ["c"], run: () => app.copy() },
  { button: "theme", keys: ["t"], run: toggleTheme },
  { button: "about", keys: ["?"], run: () => element("help", HTMLDialogElement).showModal() },
  { button: "go", keys: [], run: () => app.goTo(goToField.value) },
  { keys: ["g"], run: () => goToField.select() },
  { keys: ["]"], run: () => changeSpeed(1) },
  { keys: ["["], run: () => changeSpeed(-1) },
  { keys: ["arrowleft"], run: () => app.look(-1, 0) },
  { keys: ["arrowright"], run: () => app.look(1, 0) },
  { keys: ["arrowup"], run: () => app.look(0, -1) },
  { keys: ["arrowdown"], run: () => app.look(0, 1) },
  { keys: ["enter"], run: () => app.drawAt(app.view.cursor) },
];

/**
 * Whether a key belongs to the control that has the focus, such as Enter to a button.
 * @param {KeyboardEvent} event
 */
function isForControl({ target, key }) {
  if (target === goToField || document.querySelector("dialog[open]")) return true;
  if (target === speedSlider) return key.startsWith("Arrow");
  return target instanceof HTMLButtonElement && (key === " " || key === "Enter");
}

/**
 * AltGr, which many keyboards need for brackets, arrives as Ctrl and Alt together.
 * @param {KeyboardEvent} event
 */
function keyName({ key, ctrlKey, metaKey, altKey }) {
  if (metaKey || (ctrlKey && !altKey)) return `ctrl+${key.toLowerCase()}`;
  return altKey && !"[]".includes(key) ? `alt+${key}` : key.toLowerCase();
}

for (const { button, run } of ACTIONS) {
  if (!button) continue;
  element(button, HTMLButtonElement).addEventListener("click", (event) => {
    // After a real click, the space bar should play and pause rather than click again.
    if (event.detail > 0) board.focus();
    run();
  });
}
for (const dialog of document.querySelectorAll("dialog")) {
  dialog.querySelector(".close")?.addEventListener("click", () => dialog.close());
}
document.addEventListener("keydown", (event) => {
  const action = ACTIONS.find(({ keys }) => keys.includes(keyName(event)));
  if (event.target === goToField && event.key === "Enter") {
    app.goTo(goToField.value);
  } else if (action && !isForControl(event)) {
    event.preventDefault();
    action.run();
  }
  board.classList.add("keyboard");
});
document.addEventListener("pointerdown", () => board.classList.remove("keyboard"));
speedSlider.addEventListener("input", () => changeSpeed(0));
listenForGestures(board, {
  press: ({ x, y }) => app.drawAt(app.view.camera.cellAt(x, y)),
  stroke: ({ x, y }) => app.view.extendStroke(app.view.camera.cellAt(x, y)),
  cancelStroke: () => app.undo(),
  pan: (dx, dy) => app.view.pan(dx, dy),
  zoom: (doublings, at) => app.view.zoomBy(doublings, at),
});

for (const type of ["click", "keydown", "input", "pointerdown", "wheel"]) {
  document.addEventListener(type, () => app.refresh());
}
board.addEventListener("pointermove", ({ buttons }) => buttons && app.refresh());

showDetails(pattern.details);
changeSpeed(0);
// This also draws the first frame. Resizing clears a canvas, so it is redrawn at once.
new ResizeObserver(() => {
  app.view.resize();
  app.redraw();
}).observe(board);
