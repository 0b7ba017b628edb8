/** Draws cells on the canvas, at a cost that follows the canvas and not the cells. */

/** @import { Camera } from "./camera.js" */
/** @import { Grid } from "./grid.js" */
/** @import { Nodes } from "./nodes.js" */
/** @import { Palette, Rule, Theme } from "./rules.js" */
/** @import { Box, Cell, Tree } from "./tree.js" */
/**
 * `nodes` has the node that each dot shows, row by row. The first dot begins at `corner`.
 * @typedef {{corner: Cell, columns: number, rows: number, nodes: Int32Array}} Dots
 */

/** From these sizes of a cell in CSS pixels, there are lines between cells, and rounded corners. */
const LINED_SIZE = 5;
const ROUNDED_SIZE = 10;
const LINE_ON_ANY_GROUND = "#8883";
const SHADES = 64;
const OPAQUE = 255 << 24;
/** The opacity of a state's colour in a dot that has only one cell. */
const LONE_CELL = 0.7;
/** A node of up to 2^this dots a side is placed with plain numbers, which are faster. */
const PLAIN_LEVELS = 24;

/** Allocating this anew would be the largest cost of a frame. */
let dotBuffer = new Int32Array(0);

export class Painter {
  #camera;
  #context;
  /** One pixel for each dot, which is then enlarged onto the canvas. */
  #dotContext = contextOf(document.createElement("canvas"));
  #dotImage = new ImageData(1, 1);
  #style;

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
   * @param {Rule} rule
   * @param {Cell | null} cursor The cell that the keyboard would change.
   */
  paint(tree, { grid, transitions }, cursor) {
    const camera = this.#camera;
    const theme = /** @type {Theme} */ (document.documentElement.dataset.theme);
    const palette = transitions.palettes[theme];
    const dots = dotsIn(tree, camera.visible, camera.level);
    const colourOf = this.#colouring(tree.nodes, palette);
    this.#context.fillStyle = palette[0] ? `rgb(${palette[0]})` : this.#colour("board");
    this.#context.fillRect(0, 0, camera.width, camera.height);
    if (camera.cellSize < ROUNDED_SIZE) this.#paintSquareDots(dots, colourOf);
    else this.#paintRoundedCells(dots, colourOf);
    const lines = palette[0] ? LINE_ON_ANY_GROUND : this.#colour("grid-line");
    if (camera.cellSize >= LINED_SIZE) this.#paintLines(dots, lines);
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

  /**
   * The pixel for the node that a dot shows. A cell has the colour of its state. Further out, the
   * shade tells how full a dot is.
   * @type {(nodes: Nodes, palette: Palette) => (node: number) => number}
   */
  #colouring({ occupied, states }, palette) {
    const { level } = this.#camera;
    const [sparse, middling, ink] = ["sparse", "middling", "cell"].map(this.#rgb);
    const pixels = palette.map((colour) => rgb(colour ?? ink));
    if (level === 0) return (state) => pixels[state] | OPAQUE;
    const shades = Array.from({ length: SHADES }, (_, shade) => {
      const part = shade / (SHADES - 1);
      if (palette[1]) return (255 * (LONE_CELL + (1 - LONE_CELL) * part)) << 24;
      const [end, share] = part < 0.5 ? [sparse, 1 - 2 * part] : [ink, 2 * part - 1];
      return rgb(middling.map((start, i) => start + share * (end[i] - start))) | OPAQUE;
    });
    return (node) => {
      // The scale is logarithmic, since most of Life is nearly empty.
      const fullness = Math.min(Math.log2(occupied[node]) / (2 * level), 1);
      return shades[Math.round(fullness * (SHADES - 1))] | (palette[1] ? pixels[states[node]] : 0);
    };
  }

  /** @type {(dots: Dots, colourOf: (node: number) => number) => void} */
  #paintSquareDots({ corner, columns, rows, nodes }, colourOf) {
    const { dotSize } = this.#camera;
    if (this.#dotImage.width !== columns || this.#dotImage.height !== rows) {
      this.#dotImage = new ImageData(columns, rows);
      Object.assign(this.#dotContext.canvas, { width: columns, height: rows });
    }
    const pixels = new Uint32Array(this.#dotImage.data.buffer).fill(0);
    for (let dot = 0; dot < pixels.length; dot++) {
      if (nodes[dot]) pixels[dot] = colourOf(nodes[dot]);
    }
    this.#dotContext.putImageData(this.#dotImage, 0, 0);
    const { x, y } = this.#camera.pixelOf(corner);
    this.#context.imageSmoothingEnabled = false;
    this.#context.drawImage(this.#dotContext.canvas, x, y, columns * dotSize, rows * dotSize);
  }

  /** @type {(dots: Dots, colourOf: (node: number) => number) => void} */
  #paintRoundedCells({ corner, columns, nodes }, colourOf) {
    const context = this.#context;
    const size = this.#camera.dotSize;
    const { x, y } = this.#camera.pixelOf(corner);
    const inset = Math.floor(size / 16);
    const side = size - 2 * inset - 1;
    nodes.forEach((state, dot) => {
      if (!state) return;
      const pixel = colourOf(state);
      context.fillStyle = `rgb(${pixel & 255} ${(pixel >> 8) & 255} ${(pixel >> 16) & 255})`;
      const [left, top] = [x + (dot % columns) * size, y + Math.floor(dot / columns) * size];
      context.beginPath();
      context.roundRect(left + inset + 1, top + inset + 1, side, side, size / 5);
      context.fill();
    });
  }

  /** @type {(dots: Dots, colour: string) => void} */
  #paintLines({ corner }, colour) {
    const { width, height, dotSize } = this.#camera;
    const { x, y } = this.#camera.pixelOf(corner);
    const context = this.#context;
    context.fillStyle = colour;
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

/**
 * A pixel has red in its lowest byte, and its opacity in the highest, which this leaves at 0.
 * @param {number[]} colour
 */
function rgb([red, green, blue]) {
  return red | (green << 8) | (blue << 16);
}

/**
 * The dots of 2^dotLevel cells a side that cover a box. They line up with the tree's nodes.
 * The next call overwrites them.
 * @type {(cells: Tree, box: Box, dotLevel: number) => Dots}
 */
export function dotsIn(cells, box, dotLevel) {
  const tree = cells.raised(dotLevel + 1);
  const { nodes, square } = tree;
  const shift = BigInt(dotLevel);
  const firstColumn = (box.left - square.left) >> shift;
  const firstRow = (box.top - square.top) >> shift;
  const columns = Number(((box.right - 1n - square.left) >> shift) - firstColumn) + 1;
  const rows = Number(((box.bottom - 1n - square.top) >> shift) - firstRow) + 1;
  if (dotBuffer.length < columns * rows) dotBuffer = new Int32Array(columns * rows);
  const dots = dotBuffer.subarray(0, columns * rows).fill(0);

  /** @type {(node: number, level: number, column: number, row: number) => void} */
  const visit = (node, level, column, row) => {
    const side = 1 << (level - dotLevel);
    if (!node || column >= columns || row >= rows || column + side <= 0 || row + side <= 0) return;
    if (level === dotLevel) {
      dots[row * columns + column] = node;
    } else {
      for (let quadrant = 0; quadrant < 4; quadrant++) {
        const [dx, dy] = [(quadrant & 1) * (side >> 1), (quadrant >> 1) * (side >> 1)];
        visit(nodes.child(node, quadrant), level - 1, column + dx, row + dy);
      }
    }
  };

  /** @type {(node: number, level: number, column: bigint, row: bigint) => void} */
  const visitLarge = (node, level, column, row) => {
    const side = 1n << BigInt(level - dotLevel);
    if (!node || column >= columns || row >= rows || column + side <= 0 || row + side <= 0) return;
    if (level - dotLevel <= PLAIN_LEVELS) return visit(node, level, Number(column), Number(row));
    nodes.children(node).forEach((child, quadrant) => {
      const [dx, dy] = [quadrant & 1 ? side / 2n : 0n, quadrant & 2 ? side / 2n : 0n];
      visitLarge(child, level - 1, column + dx, row + dy);
    });
  };

  visitLarge(tree.root, tree.level, -firstColumn, -firstRow);
  const corner = { x: square.left + (firstColumn << shift), y: square.top + (firstRow << shift) };
  return { corner, columns, rows, nodes: dots };
}
