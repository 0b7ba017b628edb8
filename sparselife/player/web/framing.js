/** Which rectangle of cells the player fits to the canvas. */

import { larger } from "./numbers.js";

/** @import { Grid } from "./grid.js" */
/** @import { Axis, Box, Tree } from "./tree.js" */
/** @typedef {"bulk" | "all"} Fit */

const EMPTY_EXTENT = { left: -4n, top: -4n, right: 4n, bottom: 4n };
const SMALL_GRID = 256n;
const GRID_TO_PATTERN = 8n;
/** No cell is a stray unless it lies further than this from the middle half of the cells. */
const LEAST_REACH = 48n;

/** @type {(box: Box) => bigint} */
const longerSide = ({ left, top, right, bottom }) => larger(right - left, bottom - top);

/**
 * What to show: the cells or their bulk, or their whole grid unless they would be lost in it.
 * @type {(tree: Tree, grid: Grid | null, fit: Fit) => Box}
 */
export function subject(tree, grid, fit) {
  const bounds = tree.bounds;
  const box = bounds && fit === "bulk" ? bulk(tree, bounds) : (bounds ?? EMPTY_EXTENT);
  if (!grid) return box;
  const whole = grid.overlap(box);
  const isLost = longerSide(whole) > larger(SMALL_GRID, GRID_TO_PATTERN * longerSide(box));
  return isLost ? box : whole;
}

/**
 * The bounds without far strays such as escaped gliders, if that at least halves them.
 * Strays are outliers by Tukey's fences: they lie twice the interquartile range beyond a quartile.
 * @type {(tree: Tree, bounds: Box) => Box}
 */
function bulk(tree, bounds) {
  /** @type {(axis: Axis) => bigint[]} */
  const quartiles = (axis) => [tree.quantile(axis, 0.25), tree.quantile(axis, 0.75) + 1n];
  const [[left, right], [top, bottom]] = [quartiles("x"), quartiles("y")];
  const reach = larger(2n * longerSide({ left, top, right, bottom }), LEAST_REACH);
  const near = tree.cropped({
    left: left - reach,
    top: top - reach,
    right: right + reach,
    bottom: bottom + reach,
  }).bounds;
  return near && 2n * longerSide(near) <= longerSide(bounds) ? near : bounds;
}
