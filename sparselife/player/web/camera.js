/**
 * Which cells the canvas shows, and how large. Lengths on the canvas are in device pixels.
 *
 * The picture is made of dots. A dot is one cell, or further out a square of 2^level cells a
 * side, and it is always a whole number of pixels wide, so that no zoom has moiré.
 */

/** @import { Box, Cell } from "./tree.js" */
/**
 * The middle of the canvas, in 1/1024 of a cell, and the size of a cell in CSS pixels, as a power
 * of two.
 * @typedef {{x: bigint, y: bigint, zoom: number}} Pose
 */

const FRACTION_BITS = 10n;
const FRACTIONS = 1024;
const ZOOM = { furthest: -514, closestFit: Math.log2(24), closest: 6 };
/** The share of the canvas that a fitted box may take, unless a margin would make cells tiny. */
const FITTED_SHARE = 0.8;
const TINY_CELL = 2;
const GLIDE_MILLISECONDS = 350;

export class Camera {
  /** @type {Pose} */
  #pose = { x: 0n, y: 0n, zoom: 0 };
  /** @type {{from: Pose, to: Pose, began: number} | null} */
  #glide = null;
  width = 1;
  height = 1;
  /** Device pixels per CSS pixel. */
  pixelRatio = 1;

  /** A dot is 2^level cells a side. Such a dot is two CSS pixels wide, so that a lone one shows. */
  get level() {
    return this.#pose.zoom >= 0 ? 0 : 1 - Math.floor(this.#pose.zoom);
  }

  get dotSize() {
    const cssPixels = this.level ? 2 : 2 ** this.#pose.zoom;
    return Math.max(1, Math.floor(cssPixels * this.pixelRatio + 1e-6));
  }

  /** The size of a cell in CSS pixels. */
  get cellSize() {
    return this.dotSize / this.pixelRatio / 2 ** this.level;
  }

  get isGliding() {
    return this.#glide !== null;
  }

  /** The cells that are at least partly on the canvas. */
  get visible() {
    return this.within(0);
  }

  /**
   * The cells that are at least partly on the canvas, less that share of it along each edge.
   * @type {(margin: number) => Box}
   */
  within(margin) {
    const [first, last] = [margin, 1 - margin].map((share) =>
      this.cellAt(share * this.width, share * this.height),
    );
    return { left: first.x, top: first.y, right: last.x + 1n, bottom: last.y + 1n };
  }

  /** @type {(x: number, y: number) => Cell} */
  cellAt(x, y) {
    return {
      x: (this.#pose.x + this.#distance(x - this.width / 2)) >> FRACTION_BITS,
      y: (this.#pose.y + this.#distance(y - this.height / 2)) >> FRACTION_BITS,
    };
  }

  /**
   * Where the top-left corner of a cell lies on the canvas.
   * @param {Cell} cell
   */
  pixelOf({ x, y }) {
    /** @type {(cell: bigint, middle: bigint) => number} */
    const pixels = (cell, middle) =>
      (Number(((cell << FRACTION_BITS) - middle) >> BigInt(this.level)) * this.dotSize) / FRACTIONS;
    return {
      x: Math.round(this.width / 2 + pixels(x, this.#pose.x)),
      y: Math.round(this.height / 2 + pixels(y, this.#pose.y)),
    };
  }

  /**
   * Move the picture by that many pixels.
   * @type {(dx: number, dy: number) => void}
   */
  pan(dx, dy) {
    const { x, y, zoom } = this.#pose;
    this.#pose = { x: x - this.#distance(dx), y: y - this.#distance(dy), zoom };
    this.#glide = null;
  }

  /**
   * Double the size of a cell that many times, keeping one point of the canvas in place.
   * @type {(doublings: number, x?: number, y?: number) => void}
   */
  zoomBy(doublings, x = this.width / 2, y = this.height / 2) {
    const [dx, dy] = [x - this.width / 2, y - this.height / 2];
    this.pan(-dx, -dy);
    const zoom = Math.min(Math.max(this.#pose.zoom + doublings, ZOOM.furthest), ZOOM.closest);
    this.#pose = { ...this.#pose, zoom };
    this.pan(dx, dy);
  }

  /**
   * Show the box. With `smoothly`, a short move is left for `glide` to make.
   * @type {(box: Box, smoothly: boolean) => void}
   */
  fit({ left, top, right, bottom }, smoothly) {
    const pixels = Math.min(this.width / Number(right - left), this.height / Number(bottom - top));
    const largest = pixels / this.pixelRatio;
    const cellSize = Math.max(FITTED_SHARE * largest, Math.min(largest, TINY_CELL));
    const zoom = Math.min(Math.log2(cellSize), ZOOM.closestFit);
    const half = FRACTION_BITS - 1n;
    const to = { x: (left + right) << half, y: (top + bottom) << half, zoom };
    const isShort = Math.abs(zoom - this.#pose.zoom) < 3;
    this.#glide = smoothly && isShort ? { from: this.#pose, to, began: performance.now() } : null;
    if (!this.#glide) this.#pose = to;
  }

  /** Move as far along a smooth `fit` as the time says. */
  glide() {
    if (!this.#glide) return;
    const { from, to, began } = this.#glide;
    const time = Math.min((performance.now() - began) / GLIDE_MILLISECONDS, 1);
    const share = time * time * (3 - 2 * time);
    /** @type {(start: bigint, end: bigint) => bigint} */
    const between = (start, end) =>
      start + (((end - start) * BigInt(Math.round(share * FRACTIONS))) >> FRACTION_BITS);
    const zoom = from.zoom + (to.zoom - from.zoom) * share;
    this.#pose = { x: between(from.x, to.x), y: between(from.y, to.y), zoom };
    if (time === 1) this.#glide = null;
  }

  /**
   * That many pixels as a distance in 1/1024 of a cell.
   * @param {number} pixels
   */
  #distance(pixels) {
    return BigInt(Math.round((pixels * FRACTIONS) / this.dotSize)) << BigInt(this.level);
  }
}
