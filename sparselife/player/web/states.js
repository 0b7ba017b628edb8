/**
 * One generation of a rule with more than two states. As in engines/states.py, the two-state rule
 * gives a verdict on each cell, and a table then gives its next state.
 */

import { FIRST_BIT, LayeredTree, LIVE, layersOf, OCCUPIED, WALLS } from "./layers.js";
import { LEAF_LEVEL, NE, Nodes, NW, SE, SW } from "./nodes.js";
import { Stepper } from "./stepper.js";
import { Tree } from "./tree.js";

/** @import { Grid } from "./grid.js" */
/** @import { Step } from "./stepper.js" */

/** From this level up, equal squares are computed once. Below it, a look-up would cost more. */
const REMEMBERED_LEVEL = 5;

export class StateStepper {
  #nodes;
  #grid;
  #states;
  #beneath;
  /** At 2 * state + verdict, this has the layers that hold the cell a generation later. */
  #layersAfter;
  /** This layer holds every cell that changes although the verdict on it is dead. */
  #changing;
  /** The walls of the last step and the cells next to them, which only an edit changes. */
  #walls;
  #nextToWalls;

  /**
   * @param {LayeredTree} start
   * @param {number[]} table
   * @param {Grid | null} grid
   */
  constructor(start, table, grid) {
    const { nodes, states } = start;
    this.#nodes = nodes;
    this.#grid = grid;
    this.#states = states;
    this.#beneath = new Stepper(nodes, table, grid);
    this.#layersAfter = states.after.flat().map((state) => layersOf(states, state));
    const othersAge = states.after.some(([next], s) => next !== s && !states.live.includes(s));
    this.#changing = othersAge ? OCCUPIED : LIVE;
    this.#walls = this.#nextToWalls = start.withRoot(0);
  }

  /** The nodes of its own that must survive a garbage collection. */
  get roots() {
    return [this.#walls.root, this.#nextToWalls.root];
  }

  /** @type {(tree: Tree, maxLogStep: number, mustStop: () => boolean) => Step} */
  step(tree, _maxLogStep, mustStop) {
    const { layers } = /** @type {LayeredTree} */ (tree);
    const verdict = this.#beneath.step(layers[LIVE], 0, mustStop)?.tree;
    if (!verdict) return null;
    const inputs = [...layers, this.#cellsNextTo(layers[WALLS]), verdict];
    const level = Math.max(...inputs.map((input) => input.level));
    const square = inputs.map((input) => input.raised(level).root);
    const after = this.#squareAfter(square, level, new Map()).map((n) => tree.withRoot(n, level));
    return { tree: new LayeredTree(after, this.#states), logStep: 0 };
  }

  /**
   * A store caches the results of one rule only, so `touch` runs on a copy in another store.
   * @param {Tree} walls
   */
  #cellsNextTo(walls) {
    if (walls.root !== this.#walls.root) {
      const copy = copiedTo(new Nodes(), walls);
      const step = new Stepper(copy.nodes, this.#states.touch, this.#grid).step(
        copy,
        0,
        () => false,
      );
      this.#nextToWalls = copiedTo(this.#nodes, /** @type {NonNullable<Step>} */ (step).tree);
      this.#walls = walls;
    }
    return this.#nextToWalls;
  }

  /**
   * The node of each layer a generation later. `square` has a node for each layer, then one for
   * the cells next to a wall, and last one for the verdict.
   * @type {(square: number[], level: number, known: Map<string, number[]>) => number[]}
   */
  #squareAfter(square, level, known) {
    if (!square[square.length - 1] && !square[this.#changing]) return square.slice(0, -2);
    if (level === LEAF_LEVEL) return this.#leavesAfter(square);
    const key = level >= REMEMBERED_LEVEL ? square.join() : "";
    let after = known.get(key);
    if (!after) {
      const nodes = this.#nodes;
      const [nw, ne, sw, se] = [NW, NE, SW, SE].map((quadrant) => {
        const children = square.map((node) => nodes.child(node, quadrant));
        return this.#squareAfter(children, level - 1, known);
      });
      after = nw.map((node, layer) => nodes.join(node, ne[layer], sw[layer], se[layer]));
      if (key) known.set(key, after);
    }
    return after;
  }

  /** @param {number[]} square */
  #leavesAfter(square) {
    const count = square.length - 2;
    const [nextToWalls, verdict] = [square[count], square[count + 1]];
    const lives = verdict & ~(square[LIVE] & nextToWalls);
    const active = lives | square[this.#changing];
    const after = square.slice(0, count).map((leaf) => leaf & ~active);
    for (let cell = 0; active >> cell; cell++) {
      if (!((active >> cell) & 1)) continue;
      let before = 0;
      for (let layer = 0; layer < count; layer++) before |= ((square[layer] >> cell) & 1) << layer;
      const holders = this.#layersAfter[2 * (before >> FIRST_BIT) + ((lives >> cell) & 1)];
      for (let layer = 0; layer < count; layer++) after[layer] |= ((holders >> layer) & 1) << cell;
    }
    return after;
  }
}

/** @type {(nodes: Nodes, tree: Tree) => Tree} */
function copiedTo(nodes, tree) {
  /** @type {Map<number, number>} */
  const known = new Map([[0, 0]]);
  /** @type {(node: number, level: number) => number} */
  const copy = (node, level) => {
    if (level === LEAF_LEVEL) return node;
    let result = known.get(node);
    if (result === undefined) {
      const [nw, ne, sw, se] = tree.nodes.children(node).map((child) => copy(child, level - 1));
      result = nodes.join(nw, ne, sw, se);
      known.set(node, result);
    }
    return result;
  };
  return new Tree(nodes, copy(tree.root, tree.level), tree.level, tree.centre);
}
