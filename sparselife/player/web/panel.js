/** The text and the controls around the canvas. Users' text only ever becomes `textContent`. */

import { brief } from "./numbers.js";

/** @import { Details } from "./loading.js" */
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
 */

const MESSAGE_MILLISECONDS = 4000;
const COMPACT = new Intl.NumberFormat("en", { notation: "compact" });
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

/** @param {Details} details */
export function showDetails({ name, rule, comments }) {
  document.title = name || "Life pattern";
  setText("name", document.title);
  setText("rule", rule);
  setText("about-title", document.title, "");
  setText("comments", comments.join("\n"), "");
}

/** @param {Status} status */
export function showStatus(status) {
  setText("generation", brief(status.generation), String(status.generation));
  setText("population", brief(status.population), String(status.population));
  setText("view-note", viewNote(status));

  const rate = COMPACT.format(2 ** status.logSpeed);
  setText("rate", `${rate}/s`, "");
  element("speed", HTMLInputElement).ariaValueText = `${rate} generations a second`;
  element("play", HTMLButtonElement).ariaLabel = status.isRunning ? "Pause" : "Play";
  element("draw", HTMLButtonElement).ariaPressed = String(status.isDrawing);
  element("undo", HTMLButtonElement).ariaDisabled = String(!status.canUndo);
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
