/**
 * The squares of a quadtree, each stored once and known by a number.
 *
 * Layout: a node of level n is a square of 2^n cells a side. A leaf has level 2, and its number is
 * its 16 cells, where bit 4 * y + x is the cell (x, y). Any higher number is an index into the
 * arrays below, and stands for four children: north-west, north-east, south-west and south-east.
 *
 * Invariants: 0 is the empty square of every level. Equal squares have equal numbers. A number
 * stays valid until a `collect` whose roots do not reach it.
 */

export const LEAF_LEVEL = 2;
export const LEAF_COUNT = 1 << 16;
export const [NW, NE, SW, SE] = [0, 1, 2, 3];

/**
 * The leaf that lies half in `west` and half in `east`.
 * @param {number} west
 * @param {number} east
 */
export const leafAcross = (west, east) => ((west >> 2) & 0x3333) | ((east << 2) & 0xcccc);

/**
 * The leaf that lies half in `north` and half in `south`.
 * @param {number} north
 * @param {number} south
 */
export const leafDown = (north, south) => (north >> 8) | ((south << 8) & 0xff00);

export class Nodes {
  /** How many nodes above the leaves are stored. */
  count = 0;
  /** The number of live cells in each node, which is rounded above 2^53. */
  populations = new Float64Array(2 * LEAF_COUNT);
  /** HashLife's cache: what the middle of each node becomes. */
  results = new Int32Array(2 * LEAF_COUNT);
  /** The result is that many generations later, as a power of two; -1 if there is no result. */
  resultLogSteps = new Int16Array(2 * LEAF_COUNT);

  #children = new Int32Array(8 * LEAF_COUNT);
  /** A hash table of node numbers, with linear probing, which is at most half full. */
  #table = new Int32Array(4 * LEAF_COUNT);
  /** No number below this one is free. A free number has a population of 0. */
  #firstFree = LEAF_COUNT;

  constructor() {
    for (let leaf = 1; leaf < LEAF_COUNT; leaf++) {
      this.populations[leaf] = this.populations[leaf >> 1] + (leaf & 1);
    }
  }

  /** @type {(node: number, quadrant: number) => number} */
  child(node, quadrant) {
    return this.#children[4 * node + quadrant];
  }

  /** @param {number} node */
  children(node) {
    return [this.child(node, NW), this.child(node, NE), this.child(node, SW), this.child(node, SE)];
  }

  /**
   * The node that has these four children.
   * @type {(nw: number, ne: number, sw: number, se: number) => number}
   */
  join(nw, ne, sw, se) {
    if ((nw | ne | sw | se) === 0) return 0;
    if (LEAF_COUNT + this.count === this.populations.length) this.#grow();
    const slot = this.#slot(nw, ne, sw, se);
    if (this.#table[slot]) return this.#table[slot];

    const populations = this.populations;
    while (populations[this.#firstFree]) this.#firstFree++;
    const node = this.#firstFree++;
    this.#children[4 * node + NW] = nw;
    this.#children[4 * node + NE] = ne;
    this.#children[4 * node + SW] = sw;
    this.#children[4 * node + SE] = se;
    populations[node] = populations[nw] + populations[ne] + populations[sw] + populations[se];
    this.resultLogSteps[node] = -1;
    this.#table[slot] = node;
    this.count++;
    return node;
  }

  /**
   * The node in the middle of four that have the given level, which is its level too.
   * @type {(nw: number, ne: number, sw: number, se: number, level: number) => number}
   */
  middle(nw, ne, sw, se, level) {
    if (level === LEAF_LEVEL) return leafDown(leafAcross(nw, ne), leafAcross(sw, se));
    return this.join(
      this.child(nw, SE),
      this.child(ne, SW),
      this.child(sw, NE),
      this.child(se, NW),
    );
  }

  /**
   * Free every node that the roots do not reach, and forget the results that were among them.
   * @param {number[]} roots
   */
  collect(roots) {
    const reached = new Uint8Array(this.populations.length).fill(1, 0, LEAF_COUNT);
    const mark = (/** @type {number} */ node) => {
      if (reached[node]) return;
      reached[node] = 1;
      for (let quadrant = NW; quadrant <= SE; quadrant++) mark(this.child(node, quadrant));
    };
    roots.forEach(mark);
    for (let node = LEAF_COUNT; node < reached.length; node++) {
      if (!reached[node]) this.populations[node] = 0;
      if (!reached[this.results[node]]) this.resultLogSteps[node] = -1;
    }
    this.#firstFree = LEAF_COUNT;
    this.#rebuildTable();
  }

  /**
   * The place in the hash table that holds these children, or the empty one where they belong.
   * @type {(nw: number, ne: number, sw: number, se: number) => number}
   */
  #slot(nw, ne, sw, se) {
    const table = this.#table;
    const children = this.#children;
    const hash = mixed(mixed(mixed(mixed(nw) + ne) + sw) + se);
    for (let slot = hash & (table.length - 1); ; slot = (slot + 1) & (table.length - 1)) {
      const at = 4 * table[slot];
      if (at === 0) return slot;
      const northMatches = children[at + NW] === nw && children[at + NE] === ne;
      if (northMatches && children[at + SW] === sw && children[at + SE] === se) return slot;
    }
  }

  #grow() {
    this.populations = doubled(this.populations, Float64Array);
    this.results = doubled(this.results, Int32Array);
    this.resultLogSteps = doubled(this.resultLogSteps, Int16Array);
    this.#children = doubled(this.#children, Int32Array);
    this.#rebuildTable();
  }

  #rebuildTable() {
    this.#table = new Int32Array(2 * this.populations.length);
    this.count = 0;
    for (let node = LEAF_COUNT; node < this.populations.length; node++) {
      if (!this.populations[node]) continue;
      const [nw, ne, sw, se] = this.children(node);
      this.#table[this.#slot(nw, ne, sw, se)] = node;
      this.count++;
    }
  }
}

/**
 * One round of a multiplicative hash, with the well-mixed high bits folded into the low ones.
 * @param {number} value
 */
function mixed(value) {
  const product = Math.imul(value, 0x9e3779b1);
  return product ^ (product >>> 15);
}

/**
 * @template {Int16Array | Int32Array | Float64Array} Numbers
 * @param {Numbers} array
 * @param {new (length: number) => Numbers} type
 */
function doubled(array, type) {
  const larger = new type(2 * array.length);
  larger.set(array);
  return larger;
}
