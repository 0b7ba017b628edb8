/**
 * Cells that have states, as in cells/layered.py: several trees with one centre and one store.
 *
 * Layout: the layers are the cells in any state but 0, the live cells, the walls, and then one
 * for each bit of the state. Every layer is trimmed, so equal patterns have equal roots.
 */

import { Tree } from "./tree.js";

/** @import { Cell } from "./tree.js" */
/**
 * As in rules/states.py. `touch` is the table of the rule that finds the cells next to a wall.
 * @typedef {object} States
 * @property {"Generations" | "History"} family
 * @property {number[][]} after
 * @property {number[]} live
 * @property {number | null} wall
 * @property {number[]} touch
 */

export const [OCCUPIED, LIVE, WALLS, FIRST_BIT] = [0, 1, 2, 3];

/**
 * The layers that hold a cell in that state, with a bit for each.
 * @type {(states: States, state: number) => number}
 */
export const layersOf = ({ live, wall }, state) =>
  (Number(state > 0) << OCCUPIED) |
  (Number(live.includes(state)) << LIVE) |
  (Number(state === wall) << WALLS) |
  (state << FIRST_BIT);

/** As a Tree, this is the cells in any state but 0, which is what the camera has to show. */
export class LayeredTree extends Tree {
  /**
   * @param {Tree[]} layers
   * @param {States} states
   */
  constructor(layers, states) {
    const trimmed = layers.map((layer) => layer.trimmed());
    const { nodes, root, level, centre } = trimmed[OCCUPIED];
    super(nodes, root, level, centre);
    this.layers = trimmed;
    this.states = states;
  }

  /** @returns {Tree} */
  get live() {
    return this.layers[LIVE];
  }

  get bits() {
    return this.layers.slice(FIRST_BIT);
  }

  get roots() {
    return this.layers.map(({ root }) => root);
  }

  /**
   * Put a cell in state 1, or in state 0.
   * @type {(cell: Cell, alive: boolean) => LayeredTree}
   */
  withCell(cell, alive) {
    const holders = layersOf(this.states, Number(alive));
    const layers = this.layers.map((layer, i) => layer.withCell(cell, Boolean((holders >> i) & 1)));
    return new LayeredTree(layers, this.states);
  }

  /** Every cell with its state, in no order. The caller makes sure that there are few enough. */
  cells() {
    /** @type {Map<string, Cell & {state: number}>} */
    const found = new Map();
    this.bits.forEach((layer, bit) => {
      for (const { x, y } of layer.cells()) {
        const key = `${x},${y}`;
        found.set(key, { x, y, state: (found.get(key)?.state ?? 0) | (1 << bit) });
      }
    });
    return [...found.values()];
  }
}
