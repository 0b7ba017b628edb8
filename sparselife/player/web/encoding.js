/** A pattern as the JSON that a page and the browser's storage hold. encoding.py has the format. */

import { FIRST_SQUARE } from "./nodes.js";
import { Tree } from "./tree.js";

/** @import { Rules } from "./rules.js" */
/** @import { Pattern } from "./timeline.js" */
/**
 * @typedef {object} EncodedPattern
 * @property {string} name
 * @property {string[]} comments
 * @property {string} rule
 * @property {{generation: string, x: string, y: string, level: number, root: number}[]} keyframes
 * @property {string} nodes
 */

/** @type {(text: string, rules: Rules) => Promise<Pattern>} */
export async function decodePattern(text, rules) {
  /** @type {EncodedPattern} */
  const encoded = JSON.parse(text);
  const [rule, children] = await Promise.all([rules.named(encoded.rule), unpacked(encoded.nodes)]);
  const { nodes } = rule.transitions;
  const numbers = Array.from({ length: FIRST_SQUARE }, (_, state) => state);
  for (let at = 0; at < children.length; at += 4) {
    /** @param {number} quadrant */
    const child = (quadrant) => numbers[relative(children[at + quadrant], numbers.length)];
    numbers.push(nodes.join(child(0), child(1), child(2), child(3)));
  }
  const keyframes = encoded.keyframes.map(({ generation, x, y, level, root }) => ({
    tree: new Tree(nodes, numbers[root], level, { x: BigInt(x), y: BigInt(y) }).trimmed(),
    generation: BigInt(generation),
  }));
  return { name: encoded.name, comments: encoded.comments, rule, keyframes };
}

/** @param {Pattern} pattern */
export async function encodePattern({ name, comments, rule, keyframes }) {
  /** @type {number[]} */
  const children = [];
  /** @type {Map<number, number>} */
  const numbers = new Map();
  /** @type {(node: number) => number} */
  const numberOf = (node) => {
    let number = node < FIRST_SQUARE ? node : numbers.get(node);
    if (number === undefined) {
      const quadrants = rule.transitions.nodes.children(node).map(numberOf);
      number = FIRST_SQUARE + numbers.size;
      for (const quadrant of quadrants) children.push(relative(quadrant, number));
      numbers.set(node, number);
    }
    return number;
  };
  /** @type {EncodedPattern} */
  const encoded = {
    name,
    comments,
    rule: rule.name,
    keyframes: keyframes.map(({ generation, tree: { centre, level, root } }) => ({
      generation: String(generation),
      x: String(centre.x),
      y: String(centre.y),
      level,
      root: numberOf(root),
    })),
    nodes: await packed(children),
  };
  // Without "<", no name or comment can end the script element that holds it.
  return JSON.stringify(encoded).replaceAll("<", String.raw`\u003c`);
}

/**
 * How a quadrant's number is written in its parent. The same formula reads it again.
 * @type {(quadrant: number, parent: number) => number}
 */
function relative(quadrant, parent) {
  return quadrant < FIRST_SQUARE ? quadrant : FIRST_SQUARE + parent - 1 - quadrant;
}

/** @param {string} base64 */
export async function unpacked(base64) {
  const compressed = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  return new Uint32Array(await piped(compressed, new DecompressionStream("deflate")));
}

/** @param {number[]} numbers */
async function packed(numbers) {
  const compressed = await piped(Uint32Array.from(numbers), new CompressionStream("deflate"));
  return btoa(Array.from(new Uint8Array(compressed), (byte) => String.fromCharCode(byte)).join(""));
}

/** @type {(bytes: BlobPart, through: GenericTransformStream) => Promise<ArrayBuffer>} */
function piped(bytes, through) {
  return new Response(new Blob([bytes]).stream().pipeThrough(through)).arrayBuffer();
}
