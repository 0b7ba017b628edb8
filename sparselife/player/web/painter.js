/** Draws cells on the canvas, in the colours that page.css gives it. */

import { colouring } from "./colours.js";
import { dotsIn, fullness } from "./dots.js";
import { LayeredTree } from "./layers.js";

/** @import { Camera } from "./camera.js" */
/** @import { Colouring } from "./colours.js" */
/** @import { Dots } from "./dots.js" */
/** @import { Grid } from "./grid.js" */
/** @import { Cell, Tree } from "./tree.js" */

/** From these sizes of a cell in CSS pixels, there are lines between cells, and rounded corners. */
const LINED_SIZE = 5;
const ROUNDED_SIZE = 10;
const SHADES = 64;

export class Painter {
  #camera;
  #context;
  /** One pixel for each dot, which is then enlarged onto the canvas. */
  #dotContext = contextOf(document.createElement("canvas"));
  #dotImage = new ImageData(1, 1);
  #style;
  /** Red, green, blue and alpha of each shade, from a lone cell in a dot to a full dot. */
  #shades = new Uint32Array(SHADES);

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Camera} camera
   */
  constructor(canvas, camera) {
    this.#camera = camera;
    this.#context = contextOf(canvas);
    this.#style = getComputedStyle(canvas);
  }

  /**
   * @param {Tree} tree
   * @param {Grid | null} grid
   * @param {Cell | null} cursor The cell that the keyboard would change.
   */
  paint(tree, grid, cursor) {
    const camera = this.#camera;
    const colours = tree instanceof LayeredTree ? colouring(tree, camera, this.#rgb) : null;
    const dots = dotsIn(tree, camera.visible, camera.level);
    this.#context.fillStyle = this.#colour("board");
    this.#context.fillRect(0, 0, camera.width, camera.height);
    if (camera.cellSize < ROUNDED_SIZE) this.#paintSquareDots(dots, colours);
    else this.#paintRoundedCells(dots, colours);
    if (camera.cellSize >= LINED_SIZE) this.#paintLines(dots);
    if (grid) this.#paintEdges(grid);
    if (cursor) this.#paintCursor(cursor);
  }

  /** @param {string} name */
  #colour(name) {
    return this.#style.getPropertyValue(`--${name}`).trim();
  }

  /** @param {string} name */
  #rgb = (name) => {
    const hex = this.#colour(name);
    return [1, 3, 5].map((start) => Number.parseInt(hex.slice(start, start + 2), 16));
  };

  #mixShades() {
    const stops = ["sparse", "middling", "cell"].map(this.#rgb);
    const bytes = new Uint8ClampedArray(this.#shades.buffer).fill(255);
    for (let channel = 0; channel < 3; channel++) {
      const [low, middle, high] = stops.map((stop) => stop[channel]);
      for (let shade = 0; shade < SHADES; shade++) {
        const part = (2 * shade) / (SHADES - 1) - 1;
        bytes[4 * shade + channel] = middle + part * (part < 0 ? middle - low : high - middle);
      }
    }
  }

  /** @type {(dots: Dots, colours: Colouring | null) => void} */
  #paintSquareDots({ corner, columns, rows, populations }, colours) {
    const { level, dotSize } = this.#camera;
    this.#mixShades();
    const palette = colours
      ? new Uint32Array(Uint8ClampedArray.from(colours.palette.flat()).buffer)
      : this.#shades;
    if (this.#dotImage.width !== columns || this.#dotImage.height !== rows) {
      this.#dotImage = new ImageData(columns, rows);
      Object.assign(this.#dotContext.canvas, { width: columns, height: rows });
    }
    const pixels = new Uint32Array(this.#dotImage.data.buffer).fill(0);
    for (let dot = 0; dot < pixels.length; dot++) {
      if (!populations[dot]) continue;
      const index = colours?.indices[dot];
      pixels[dot] = palette[index ?? Math.round(fullness(populations[dot], level) * (SHADES - 1))];
    }
    this.#dotContext.putImageData(this.#dotImage, 0, 0);
    const { x, y } = this.#camera.pixelOf(corner);
    this.#context.imageSmoothingEnabled = false;
    this.#context.drawImage(this.#dotContext.canvas, x, y, columns * dotSize, rows * dotSize);
  }

  /** @type {(dots: Dots, colours: Colouring | null) => void} */
  #paintRoundedCells({ corner, columns, populations }, colours) {
    const context = this.#context;
    const size = this.#camera.dotSize;
    const { x, y } = this.#camera.pixelOf(corner);
    const inset = Math.floor(size / 16);
    const side = size - 2 * inset - 1;
    context.fillStyle = this.#colour("cell");
    populations.forEach((isOccupied, dot) => {
      if (!isOccupied) return;
      if (colours) context.fillStyle = `rgb(${colours.palette[colours.indices[dot]].slice(0, 3)})`;
      const [left, top] = [x + (dot % columns) * size, y + Math.floor(dot / columns) * size];
      context.beginPath();
      context.roundRect(left + inset + 1, top + inset + 1, side, side, size / 5);
      context.fill();
    });
  }

  /** @param {Dots} dots */
  #paintLines({ corner }) {
    const { width, height, dotSize } = this.#camera;
    const { x, y } = this.#camera.pixelOf(corner);
    const context = this.#context;
    context.fillStyle = this.#colour("grid-line");
    for (let line = x; line < width; line += dotSize) context.fillRect(line, 0, 1, height);
    for (let line = y; line < height; line += dotSize) context.fillRect(0, line, width, 1);
  }

  /** @param {Grid} grid */
  #paintEdges({ box }) {
    const { width, height, pixelRatio } = this.#camera;
    const line = Math.round(1.5 * pixelRatio);
    // An edge may lie too far away for the canvas's own numbers, so it is put just out of view.
    const [first, last] = [
      { x: box.left, y: box.top },
      { x: box.right, y: box.bottom },
    ].map((cell) => {
      const { x, y } = this.#camera.pixelOf(cell);
      return {
        x: Math.min(Math.max(x, -2 * line), width + 2 * line),
        y: Math.min(Math.max(y, -2 * line), height + 2 * line),
      };
    });
    const [across, down] = [last.x - first.x, last.y - first.y];
    const outside = new Path2D();
    outside.rect(0, 0, width, height);
    outside.rect(first.x, first.y, across, down);
    this.#context.fillStyle = this.#colour("outside");
    this.#context.fill(outside, "evenodd");
    this.#outline("edge", line, first.x - line / 2, first.y - line / 2, across + line, down + line);
  }

  /** @param {Cell} cell */
  #paintCursor(cell) {
    const { dotSize, pixelRatio } = this.#camera;
    const { x, y } = this.#camera.pixelOf(cell);
    this.#outline("accent", 2 * pixelRatio, x, y, dotSize + 1, dotSize + 1);
  }

  /** @type {(colour: string, line: number, x: number, y: number, w: number, h: number) => void} */
  #outline(colour, line, x, y, width, height) {
    this.#context.strokeStyle = this.#colour(colour);
    this.#context.lineWidth = line;
    this.#context.strokeRect(x, y, width, height);
  }
}

/** @param {HTMLCanvasElement} canvas */
function contextOf(canvas) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}
