/** The colours of cells that have states, as in pictures/states.py. The hues are in page.css. */

import { dotsIn, fullness } from "./dots.js";

/** @import { Camera } from "./camera.js" */
/** @import { LayeredTree, States } from "./layers.js" */
/**
 * `indices` has the place of each dot in `palette`, whose colours are red, green, blue and alpha.
 * @typedef {{indices: Uint8Array, palette: number[][]}} Colouring
 */
/** @typedef {(name: string) => number[]} Hues */

const EMPTY = [0, 0, 0, 0];
const STRENGTHS = 16;
/** The strength of a tone in a dot that has only one cell of it. */
const LONE_CELL = 0.7;

/**
 * Give each state its colour or, where a dot has several cells, one tone to live cells and one
 * to all others.
 * @type {(tree: LayeredTree, camera: Camera, hues: Hues) => Colouring}
 */
export function colouring(tree, { visible, level }, hues) {
  const colours = stateColours(tree.states, hues);
  const occupied = dotsIn(tree, visible, level).populations;
  const indices = new Uint8Array(occupied.length);
  if (level === 0) {
    tree.bits.forEach((layer, bit) => {
      const { populations } = dotsIn(layer, visible, 0);
      for (let dot = 0; dot < indices.length; dot++) indices[dot] |= populations[dot] << bit;
    });
    return { indices, palette: [EMPTY, ...colours.map((colour) => [...colour, 255])] };
  }

  /** @type {(populations: Float64Array, first: number) => void} */
  const shade = (populations, first) => {
    for (let dot = 0; dot < indices.length; dot++) {
      if (!populations[dot]) continue;
      indices[dot] = first + Math.round(fullness(populations[dot], level) * (STRENGTHS - 1));
    }
  };
  shade(occupied, 1);
  shade(dotsIn(tree.live, visible, level).populations, 1 + STRENGTHS);
  const other = colours[tree.states.family === "History" ? 1 : colours.length - 1];
  return { indices, palette: [EMPTY, ...strengthsOf(other), ...strengthsOf(colours[0])] };
}

/**
 * The red, green and blue of each state, from 1 on.
 * @type {(states: States, hues: Hues) => number[][]}
 */
function stateColours({ family, after }, hues) {
  if (family === "History") return after.slice(1).map((_, i) => hues(`history-${i + 1}`));
  const [young, old] = [hues("young"), hues("old")];
  const ages = after.length - 2;
  const ageing = Array.from({ length: ages }, (_, age) =>
    young.map((start, channel) => start + (old[channel] - start) * ((age + 1) / ages)),
  );
  return [hues("live"), ...ageing];
}

/** @param {number[]} colour */
function strengthsOf(colour) {
  return Array.from({ length: STRENGTHS }, (_, step) => [
    ...colour,
    255 * (LONE_CELL + ((1 - LONE_CELL) * step) / (STRENGTHS - 1)),
  ]);
}
