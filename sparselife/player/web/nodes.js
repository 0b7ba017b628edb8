/**
 * The squares of a quadtree, each stored once and known by a number.
 *
 * Layout: a node of level n is a square of 2^n cells a side. A node of level 0 is a cell, and its
 * number is its state. Any number from FIRST_SQUARE on is an index into the arrays below, and
 * stands for four children: north-west, north-east, south-west and south-east.
 *
 * Invariants: 0 is the empty square of every level. Equal squares have equal numbers. A number
 * stays valid until a `collect` whose roots do not reach it.
 */

export const FIRST_SQUARE = 256;
export const [NW, NE, SW, SE] = [0, 1, 2, 3];

const FIRST_CAPACITY = 1 << 15;

/** A store serves one rule, since it knows which cells are live and what becomes of them. */
export class Nodes {
  /** How many nodes above level 0 are stored. */
  count = 0;
  /** The number of cells in any state but 0 in each node, which is rounded above 2^53. */
  occupied = new Float64Array(FIRST_CAPACITY).fill(1, 1, FIRST_SQUARE);
  /** The number of live cells in each node, which is rounded in the same way. */
  live = new Float64Array(FIRST_CAPACITY);
  /** The state that stands for each node from afar: that of its fullest quadrant, live ones first. */
  states = Uint8Array.from({ length: FIRST_CAPACITY }, (_, state) => state);
  /** HashLife's cache: what the middle of each node becomes. */
  results = new Int32Array(FIRST_CAPACITY);
  /** The result is that many generations later, as a power of two; -1 if there is no result. */
  resultLogSteps = new Int16Array(FIRST_CAPACITY);

  #children = new Int32Array(4 * FIRST_CAPACITY);
  /** A hash table of node numbers, with linear probing, which is at most half full. */
  #table = new Int32Array(2 * FIRST_CAPACITY);
  /** No number below this one is free. A free number has no occupied cells. */
  #firstFree = FIRST_SQUARE;

  /** @param {number[]} liveStates */
  constructor(liveStates) {
    for (const state of liveStates) this.live[state] = 1;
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
    if (FIRST_SQUARE + this.count === this.occupied.length) this.#grow();
    const slot = this.#slot(nw, ne, sw, se);
    if (this.#table[slot]) return this.#table[slot];

    const { occupied, live } = this;
    while (occupied[this.#firstFree]) this.#firstFree++;
    const node = this.#firstFree++;
    this.#children[4 * node + NW] = nw;
    this.#children[4 * node + NE] = ne;
    this.#children[4 * node + SW] = sw;
    this.#children[4 * node + SE] = se;
    occupied[node] = occupied[nw] + occupied[ne] + occupied[sw] + occupied[se];
    live[node] = live[nw] + live[ne] + live[sw] + live[se];
    this.states[node] = this.states[this.#fuller(this.#fuller(nw, ne), this.#fuller(sw, se))];
    this.resultLogSteps[node] = -1;
    this.#table[slot] = node;
    this.count++;
    return node;
  }

  /** @type {(a: number, b: number) => number} */
  #fuller(a, b) {
    return (this.live[a] - this.live[b] || this.occupied[a] - this.occupied[b]) >= 0 ? a : b;
  }

  /**
   * The node in the middle of four others, which has their level.
   * @type {(nw: number, ne: number, sw: number, se: number) => number}
   */
  middle(nw, ne, sw, se) {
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
    const reached = new Uint8Array(this.occupied.length).fill(1, 0, FIRST_SQUARE);
    const mark = (/** @type {number} */ node) => {
      if (reached[node]) return;
      reached[node] = 1;
      for (let quadrant = NW; quadrant <= SE; quadrant++) mark(this.child(node, quadrant));
    };
    roots.forEach(mark);
    for (let node = FIRST_SQUARE; node < reached.length; node++) {
      if (!reached[node]) this.occupied[node] = 0;
      if (!reached[this.results[node]]) this.resultLogSteps[node] = -1;
    }
    this.#firstFree = FIRST_SQUARE;
    this.#rebuildTable();
  }

  /**
   * The place in the hash table that holds these children, or the empty one where they belong.
   * @type {(nw: number, ne: number, sw: number, se: number) => number}
   */
  #slot(nw, ne, sw, se) {
    const table = this.#table;
    const children = this.#children;
    const hash = hashOf(nw, ne, sw, se);
    for (let slot = hash & (table.length - 1); ; slot = (slot + 1) & (table.length - 1)) {
      const at = 4 * table[slot];
      if (at === 0) return slot;
      const northMatches = children[at + NW] === nw && children[at + NE] === ne;
      if (northMatches && children[at + SW] === sw && children[at + SE] === se) return slot;
    }
  }

  #grow() {
    this.occupied = doubled(this.occupied, Float64Array);
    this.live = doubled(this.live, Float64Array);
    this.states = doubled(this.states, Uint8Array);
    this.results = doubled(this.results, Int32Array);
    this.resultLogSteps = doubled(this.resultLogSteps, Int16Array);
    this.#children = doubled(this.#children, Int32Array);
    this.#rebuildTable();
  }

  #rebuildTable() {
    this.#table = new Int32Array(2 * this.occupied.length);
    this.count = 0;
    for (let node = FIRST_SQUARE; node < this.occupied.length; node++) {
      if (!this.occupied[node]) continue;
      const [nw, ne, sw, se] = this.children(node);
      this.#table[this.#slot(nw, ne, sw, se)] = node;
      this.count++;
    }
  }
}

/**
 * A sum of products with large odd numbers, whose well-mixed high bits are folded into the low ones.
 * @type {(nw: number, ne: number, sw: number, se: number) => number}
 */
function hashOf(nw, ne, sw, se) {
  const north = Math.imul(nw, 0x9e3779b1) + Math.imul(ne, 0x85ebca77);
  const sum = (north + Math.imul(sw, 0xc2b2ae3d) + Math.imul(se, 0x27d4eb2f)) | 0;
  return sum ^ (sum >>> 15);
}

/**
 * @template {Uint8Array | Int16Array | Int32Array | Float64Array} Numbers
 * @param {Numbers} array
 * @param {new (length: number) => Numbers} type
 */
function doubled(array, type) {
  const larger = new type(2 * array.length);
  larger.set(array);
  return larger;
}
