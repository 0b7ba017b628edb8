/** Starts the player, and connects the buttons, the keys and the gestures to it. */

import { App } from "./app.js";
import { decodePattern } from "./encoding.js";
import { listenForGestures } from "./gestures.js";
import { Keeper } from "./keeper.js";
import { element, followSystemTheme, toggleDigits, toggleTheme } from "./panel.js";
import { Rules } from "./rules.js";

const patternElement = element("pattern", HTMLScriptElement);
// A notebook speaks as soon as the page has loaded, so the keeper listens before any `await`.
const keeper = new Keeper(patternElement.dataset.id ?? "");
const rules = new Rules(JSON.parse(element("rules", HTMLScriptElement).text));
const board = element("board", HTMLCanvasElement);
const speedSlider = element("speed", HTMLInputElement);
const goToField = element("go-to", HTMLInputElement);
const fileField = element("file", HTMLInputElement);
const pen = element("pen", HTMLSelectElement);
followSystemTheme(() => app.refresh());
const app = new App(await decodePattern(patternElement.text, rules), rules, keeper, board);

/** @param {number} doublings */
function changeSpeed(doublings) {
  speedSlider.stepUp(doublings);
  app.timeline.logSpeed = speedSlider.valueAsNumber;
}

function toggleDrawing() {
  app.isDrawing = !app.isDrawing;
  board.focus();
}

/** @param {string} id */
function showDialog(id) {
  element(id, HTMLDialogElement).showModal();
}

function leave() {
  if (document.activeElement === goToField) board.focus();
  else keeper.leave();
}

/**
 * Most actions have keys, and most have a button, which is known by its id.
 * @type {{button?: string, keys?: string[], run: () => unknown}[]}
 */
const ACTIONS = [
  { button: "play", keys: [" "], run: () => app.playOrPause() },
  { button: "step", keys: ["n"], run: () => app.step(1n) },
  { button: "back", keys: ["b"], run: () => app.step(-1n) },
  { button: "reset", keys: ["r"], run: () => app.reset() },
  { button: "go", run: () => app.goTo(goToField.value) },
  { keys: ["g"], run: () => goToField.select() },
  { keys: ["]"], run: () => changeSpeed(1) },
  { keys: ["["], run: () => changeSpeed(-1) },
  { button: "counts", keys: ["e"], run: toggleDigits },

  { button: "zoom-in", keys: ["+", "="], run: () => app.view.zoomBy(1) },
  { button: "zoom-out", keys: ["-"], run: () => app.view.zoomBy(-1) },
  { button: "fit", keys: ["f"], run: () => app.fit() },
  { button: "origin", keys: ["0"], run: () => app.view.showOrigin() },
  { keys: ["arrowleft"], run: () => app.look(-1, 0) },
  { keys: ["arrowright"], run: () => app.look(1, 0) },
  { keys: ["arrowup"], run: () => app.look(0, -1) },
  { keys: ["arrowdown"], run: () => app.look(0, 1) },

  { button: "draw", keys: ["d"], run: toggleDrawing },
  { keys: ["enter"], run: () => app.drawAt(app.view.cursor, pen.selectedIndex) },
  { button: "undo", keys: ["u", "ctrl+z"], run: () => app.travel("undo") },
  { button: "redo", keys: ["y", "ctrl+y", "ctrl+shift+z"], run: () => app.travel("redo") },
  { button: "clear", keys: ["x"], run: () => app.clear() },
  { button: "original", run: () => app.showOriginal() },

  { button: "open", keys: ["o", "ctrl+o"], run: () => showDialog("open-dialog") },
  { button: "open-file", run: () => fileField.click() },
  { button: "open-text", run: () => app.open(element("pasted", HTMLTextAreaElement).value) },
  { button: "save", keys: ["s", "ctrl+s"], run: () => showDialog("save-dialog") },
  { button: "save-rle", run: () => app.save("rle") },
  { button: "save-page", run: () => app.save("html") },
  { button: "copy", keys: ["c"], run: () => app.copy() },

  { button: "theme", keys: ["t"], run: toggleTheme },
  { button: "about", keys: ["?"], run: () => showDialog("help") },
  // In a notebook, Shift+Enter is meant for the notebook too.
  { keys: ["escape", "shift+enter"], run: leave },
];

/**
 * Whether a key belongs to the control that has the focus, such as Enter to a button.
 * @param {KeyboardEvent} event
 */
function isForControl({ target, key }) {
  if (document.querySelector("dialog[open]")) return true;
  if (target === goToField || target === pen) return key !== "Escape";
  if (target === speedSlider) return key.startsWith("Arrow");
  return target instanceof HTMLButtonElement && (key === " " || key === "Enter");
}

/**
 * AltGr, which many keyboards need for brackets, arrives as Ctrl and Alt together.
 * Shift counts only where it does not choose the character.
 * @param {KeyboardEvent} event
 */
function keyName({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  const name = key.toLowerCase();
  const shifted = shiftKey ? `shift+${name}` : name;
  if (metaKey || (ctrlKey && !altKey)) return `ctrl+${shifted}`;
  if (altKey && !"[]".includes(key)) return `alt+${name}`;
  return key === "Enter" ? shifted : name;
}

/** @param {DataTransfer | null} transfer What was pasted or dropped. */
function openTransfer(transfer) {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  if (transfer) app.attempt(() => app.open(transfer.files[0] ?? transfer.getData("text")));
}

for (const { button, run } of ACTIONS) {
  if (!button) continue;
  const control = element(button, HTMLButtonElement);
  control.addEventListener("click", (event) => {
    control.closest("dialog")?.close();
    // After a real click, the space bar should play and pause rather than click again.
    if (event.detail > 0) board.focus();
    app.attempt(run);
  });
}
for (const dialog of document.querySelectorAll("dialog")) {
  dialog.querySelector(".close")?.addEventListener("click", () => dialog.close());
}
document.addEventListener("keydown", (event) => {
  const action = ACTIONS.find(({ keys }) => keys?.includes(keyName(event)));
  if (event.target === goToField && event.key === "Enter") {
    app.attempt(() => app.goTo(goToField.value));
  } else if (action && !isForControl(event)) {
    event.preventDefault();
    app.attempt(action.run);
  }
  board.classList.add("keyboard");
});
document.addEventListener("pointerdown", () => board.classList.remove("keyboard"));
speedSlider.addEventListener("input", () => app.attempt(() => changeSpeed(0)));
pen.addEventListener("change", () => board.matches(".keyboard") || board.focus());

document.addEventListener("paste", ({ target, clipboardData }) => {
  if (target !== goToField && !(target instanceof HTMLTextAreaElement)) openTransfer(clipboardData);
});
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  event.preventDefault();
  openTransfer(event.dataTransfer);
});
fileField.addEventListener("change", () => {
  const file = fileField.files?.[0];
  if (file) app.attempt(() => app.open(file));
  // Otherwise, choosing the same file again would be no change.
  fileField.value = "";
});

listenForGestures(board, {
  press: ({ x, y }) => {
    app.isInStroke = app.drawAt(app.view.camera.cellAt(x, y), pen.selectedIndex);
    return app.isInStroke;
  },
  stroke: ({ x, y }) => app.view.extendStroke(app.view.camera.cellAt(x, y)),
  endStroke: (isMeant) => {
    app.isInStroke = false;
    app.attempt(() => isMeant || app.timeline.cancelEdit());
  },
  pan: (dx, dy) => app.view.pan(dx, dy),
  zoom: (doublings, at) => app.view.zoomBy(doublings, at),
});
for (const type of ["keydown", "pointerdown", "wheel"]) {
  document.addEventListener(type, () => app.refresh());
}
board.addEventListener("pointermove", ({ buttons }) => buttons && app.refresh());

changeSpeed(0);
keeper.onChange = () => app.refresh();
await keeper.whenFound((text) => app.attempt(() => app.restore(text)));
// This also draws the first frame. Resizing clears a canvas, so it is redrawn at once.
new ResizeObserver(() => {
  app.view.resize();
  app.redraw();
}).observe(board);
