/**
 * The rules that the page can run. It brings some from the library, as decision diagrams, and it
 * reads the usual notation of birth and survival itself, for the patterns that its user opens.
 */

import { unpacked } from "./encoding.js";
import { Grid } from "./grid.js";
import { Nodes } from "./nodes.js";

/** @typedef {"light" | "dark"} Theme */
/**
 * The next state of the cell at an index of a block of 4×4 states, which is kept row by row.
 * @typedef {(block: Uint8Array, index: number) => number} Next
 */
/**
 * What a rule is on any grid.
 * @typedef {object} Transitions
 * @property {number} states
 * @property {Next} next
 * @property {number} emptyBecomes The next state of empty space.
 * @property {Nodes} nodes The store of all cells under this rule.
 * @property {Record<Theme, Palette>} palettes
 * @property {string} table The text that a file carries to define the rule, if it needs any.
 */
/**
 * The red, green and blue of each state, where the rule does not leave that to the theme.
 * @typedef {(number[] | null)[]} Palette
 */
/** @typedef {{name: string, transitions: Transitions, grid: Grid | null}} Rule */
/**
 * The formats of encoding.py.
 * @typedef {Pick<Transitions, "states" | "palettes" | "table">
 *   & {name: string, live: number[], places: number[][], rows: string}} EncodedRule
 * @typedef {object} EncodedRules
 * @property {EncodedRule[]} diagrams
 * @property {Record<string, string>} names
 * @property {string} letters
 */

/** The neighbours of an index in a block, in the order of the bits of a ring. */
const RING = [5, 4, 3, 1, -1, -3, -4, -5];
/** The bits of a ring that count under each suffix of a rule: Moore, hexagonal and von Neumann. */
const NEIGHBOURS = { "": 0b11111111, h: 0b11011011, v: 0b01011010 };
const HALF = String.raw`(?:\d[-acei-knqrtwyz\d]*)?`;
const NOTATIONS = [
  `b(?<birth>${HALF})/?s(?<survival>${HALF})`,
  `s(?<survival>${HALF})/b(?<birth>${HALF})`,
  `(?<survival>${HALF})/(?<birth>${HALF})`,
].map((halves) => new RegExp(`^${halves}(?<suffix>[hv]?)$`));

export class Rules {
  #encoded;
  /** @type {Map<string, Transitions>} */
  #known = new Map();

  /** @param {EncodedRules} encoded */
  constructor(encoded) {
    this.#encoded = encoded;
  }

  /**
   * Throws a RangeError, whose message is meant for the user, if the page can't run the rule.
   * @type {(text: string) => Promise<Rule>}
   */
  async named(text) {
    // A grid that is unbounded both ways is the plane.
    const [spelling, suffix] = text.replace(/:[PT]0(,0)?$/i, "").split(/:(.*)/);
    const grid = suffix ? new Grid(suffix.toUpperCase()) : null;
    const { names, diagrams } = this.#encoded;
    const word = spelling.toLowerCase().replace(/[\W_]/g, "");
    const isBrought = diagrams.some(({ name }) => name === spelling);
    const name = !isBrought && Object.hasOwn(names, word) ? names[word] : spelling;
    const diagram = diagrams.find((each) => each.name === name);
    const transitions =
      this.#known.get(name) ?? (diagram ? await fromDiagram(diagram) : this.#fromNotation(name));
    this.#known.set(name, transitions);
    if (transitions.emptyBecomes && !grid?.isFinite) {
      throw new RangeError(`The rule ${name} fills empty space: give it a grid, such as :T50,50.`);
    }
    return { name: suffix ? `${name}:${suffix}` : name, transitions, grid };
  }

  /** @param {string} name Such as B36/S23, B2-a/S12 or B2/S34H. */
  #fromNotation(name) {
    const unknown = new RangeError(
      `This page can't run the rule ${name}. "sparselife render" makes a page for a pattern's rule.`,
    );
    const parts = NOTATIONS.map((notation) => name.toLowerCase().match(notation)).find(Boolean);
    if (!parts?.groups) throw unknown;
    const { birth, survival, suffix } = parts.groups;
    const neighbours = NEIGHBOURS[/** @type {"" | "h" | "v"} */ (suffix)];
    const [born, survives] = [birth, survival].map((half) => this.#rings(half, neighbours));
    if (!born || !survives) throw unknown;
    const palettes = { light: [null, null], dark: [null, null] };
    return transitionsOf({ states: 2, live: [1], palettes, table: "" }, (block, index) => {
      let ring = 0;
      for (let bit = 0; bit < 8; bit++) ring |= block[index + RING[bit]] << bit;
      return (block[index] ? survives : born)[ring & neighbours];
    });
  }

  /**
   * Which rings of neighbours half of a rule names, or null if it is malformed.
   * @type {(half: string, neighbours: number) => Uint8Array | null}
   */
  #rings(half, neighbours) {
    const { letters } = this.#encoded;
    const named = new Uint8Array(256);
    for (const [, count, qualifier] of half.matchAll(/(\d)(\D*)/g)) {
      const rings = [...named.keys()].filter(
        (ring) => (ring & neighbours) === ring && bitCount(ring) === Number(count),
      );
      const given = qualifier.replace(/^-(?=.)/, "");
      const exist = [...given].every((letter) => rings.some((ring) => letters[ring] === letter));
      if (!rings.length || !exist || (given && neighbours !== NEIGHBOURS[""])) return null;
      const isExcluding = given !== qualifier || !given;
      for (const ring of rings) if (given.includes(letters[ring]) !== isExcluding) named[ring] = 1;
    }
    return named;
  }
}

/** @param {EncodedRule} encoded */
async function fromDiagram(encoded) {
  const { states, places } = encoded;
  const rows = await unpacked(encoded.rows);
  const offsets = Int8Array.from(places, ([dx, dy]) => 4 * dy + dx);
  return transitionsOf(encoded, (block, index) => {
    let row = 0;
    for (let place = 0; place < offsets.length; place++) {
      row = rows[row * states + block[index + offsets[place]]];
    }
    return row;
  });
}

/** @type {(rule: Omit<EncodedRule, "name" | "places" | "rows">, next: Next) => Transitions} */
function transitionsOf({ states, live, palettes, table }, next) {
  const emptyBecomes = next(new Uint8Array(16), 5);
  return { states, next, emptyBecomes, nodes: new Nodes(live), palettes, table };
}

/** @param {number} bits */
function bitCount(bits) {
  return bits.toString(2).replaceAll("0", "").length;
}
