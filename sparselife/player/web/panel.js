/** The text and the controls around the canvas. Users' text only ever becomes `textContent`. */

import { brief, inFull, LONGEST_IN_FULL } from "./numbers.js";

/** @import { Keeping } from "./keeper.js" */
/** @import { Pattern } from "./timeline.js" */
/**
 * @typedef {object} Status
 * @property {bigint} generation
 * @property {bigint} population
 * @property {bigint} cellsOutOfView
 * @property {number} dotLevel
 * @property {number} logSpeed
 * @property {boolean} isRunning
 * @property {boolean} isJumping
 * @property {boolean} isDrawing
 * @property {boolean} isFollowing
 * @property {boolean} canUndo
 * @property {boolean} canRedo
 * @property {Keeping} keeping
 */

const MESSAGE_MILLISECONDS = 6000;
const COMPACT = new Intl.NumberFormat("en", { notation: "compact" });
const KEEPING_NOTES = {
  original: "",
  kept: "Edits kept",
  unsaved: "Unsaved edits",
  saved: "Edits saved",
};
/** The page as it came, before anything on it has changed. */
const untouched = /** @type {HTMLElement} */ (document.documentElement.cloneNode(true));
let messageTimer = 0;

/**
 * @template {HTMLElement} Type
 * @param {string} id
 * @param {new () => Type} type
 * @returns {Type}
 */
export function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new TypeError(`The page has no ${type.name} "${id}".`);
  return found;
}

/** @type {(id: string, text: string, title?: string) => void} */
function setText(id, text, title = text) {
  const target = element(id, HTMLElement);
  if (target.textContent !== text) target.textContent = text;
  target.title = title;
}

/** @param {() => void} onChange */
export function followSystemTheme(onChange) {
  const { dataset } = document.documentElement;
  if (dataset.theme !== "auto") return;
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const follow = () => {
    dataset.theme = dark.matches ? "dark" : "light";
  };
  follow();
  dark.addEventListener("change", follow);
  dark.addEventListener("change", onChange);
}

export function toggleTheme() {
  const { dataset } = document.documentElement;
  dataset.theme = dataset.theme === "dark" ? "light" : "dark";
}

export function toggleDigits() {
  const counts = element("counts", HTMLButtonElement);
  counts.ariaPressed = String(counts.ariaPressed !== "true");
}

/** @param {Pattern} pattern */
export function showDetails({ name, rule, comments }) {
  document.title = name || "Life pattern";
  setText("name", document.title);
  setText("rule", rule.name);
  setText("about-title", document.title, "");
  setText("comments", comments.join("\n"), "");

  const pen = element("pen", HTMLSelectElement);
  const { states } = rule.transitions;
  if (pen.length === states) return;
  pen.replaceChildren(...Array.from({ length: states }, (_, state) => new Option(String(state))));
  pen.selectedIndex = 1;
  pen.hidden = states === 2;
}

/** @param {Status} status */
export function showStatus(status) {
  const { generation, population, keeping } = status;
  const isExact = element("counts", HTMLButtonElement).ariaPressed === "true";
  const written = isExact ? inFull : brief;
  // The last digits show that a step has been taken, however large the generation is.
  const tail = isExact || generation < LONGEST_IN_FULL ? "" : ` …${String(generation).slice(-3)}`;
  setText("generation", written(generation) + tail, String(generation));
  setText("population", written(population), String(population));
  // While an edit is being stored, the last note stays, so that it does not flicker.
  if (keeping !== "keeping") setText("keeping", KEEPING_NOTES[keeping], "");
  document.body.dataset.keeping = keeping;
  setText("view-note", viewNote(status));

  const rate = COMPACT.format(2 ** status.logSpeed);
  setText("rate", `${rate}/s`, "");
  element("speed", HTMLInputElement).ariaValueText = `${rate} generations a second`;
  element("play", HTMLButtonElement).ariaLabel = status.isRunning ? "Pause" : "Play";
  element("draw", HTMLButtonElement).ariaPressed = String(status.isDrawing);
  element("undo", HTMLButtonElement).ariaDisabled = String(!status.canUndo);
  element("redo", HTMLButtonElement).ariaDisabled = String(!status.canRedo);
  element("fit", HTMLButtonElement).classList.toggle("following", status.isFollowing);
  element("board", HTMLCanvasElement).classList.toggle("drawing", status.isDrawing);
  element("stage", HTMLElement).ariaBusy = String(status.isJumping);
}

/** @param {Status} status */
function viewNote({ cellsOutOfView, dotLevel }) {
  const side = dotLevel <= 12 ? 2 ** dotLevel : `2^${dotLevel}`;
  const cells = `${brief(cellsOutOfView)} ${cellsOutOfView > 1n ? "cells" : "cell"}`;
  const notes = [
    cellsOutOfView > 0n && `${cells} out of view`,
    dotLevel > 0 && `1 dot is ${side} × ${side} cells`,
  ];
  return notes.filter(Boolean).join(" · ");
}

/**
 * Show a message over the canvas for a moment.
 * @param {string} text
 */
export function say(text) {
  setText("message", text, "");
  clearTimeout(messageTimer);
  messageTimer = setTimeout(() => setText("message", ""), MESSAGE_MILLISECONDS);
}

/**
 * Put RLE on the clipboard. Many notebooks forbid that, and there it is shown to be copied by hand.
 * @param {string} text
 */
export async function copyRle(text) {
  try {
    await navigator.clipboard.writeText(text);
    say("Copied as RLE.");
  } catch {
    const field = element("rle", HTMLTextAreaElement);
    field.value = text;
    element("rle-dialog", HTMLDialogElement).showModal();
    field.select();
  }
}

/**
 * This page, with another pattern.
 * @param {string} encoded
 */
export function pageWith(encoded) {
  const pattern = /** @type {HTMLElement} */ (untouched.querySelector("#pattern"));
  pattern.textContent = encoded;
  pattern.dataset.id = String(Date.now());
  return `<!doctype html>\n${untouched.outerHTML}`;
}

/** @type {(text: string, name: string) => void} */
export function download(text, name) {
  const link = document.createElement("a");
  // With this type, no browser adds an extension of its own to the name.
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
