/** Reads and writes the run-length format of Golly, LifeViewer and `sparselife.loads`. */

import { brief, MAX_INTEGER_BITS } from "./numbers.js";
import { boxOf, encloses, grown, holds, ORIGIN, Tree } from "./tree.js";

/** @import { Rules } from "./rules.js" */
/** @import { Snapshot } from "./simulation.js" */
/** @import { Pattern } from "./timeline.js" */
/** @import { Cell, CellInState } from "./tree.js" */

const MAX_RLE_CELLS = 1_000_000n;
const TOO_MANY_CELLS = `The player takes at most ${brief(MAX_RLE_CELLS)} cells as RLE.`;
const RLE_LINE_LENGTH = 70;
/** State 0 is ".", 1 to 24 are "A" to "X", and a prefix from "p" on adds 24, 48 and so on. */
const STATE_TAGS = [
  ".",
  ...["", ..."pqrstuvwxy"].flatMap((prefix) =>
    [..."ABCDEFGHIJKLMNOPQRSTUVWX"].map((letter) => prefix + letter),
  ),
];
/** Golly reads what lies beyond the first 10,000 bytes of a line as another line, and so as cells. */
const COMMENT_PIECE = /.{1,2000}|^$/gu;
const HEADER =
  /^[ \t]*x *= *(\d+)[ ,]*y *= *(\d+)(?:[ ,]*rule *= *(\S+))?(?:[ ,]+\w+ *= *-?\d+)*,?/im;
/** In a comment, one of these would make the saved file look like binary data. */
const CONTROL_CHARACTER = /(?!\s)\p{Cc}/gu;
const COMMENT = /^[ \t]*#(\S*) ?(.*)/gm;
const REACH = grown(boxOf(ORIGIN), 1n << MAX_INTEGER_BITS);

/**
 * Throws a RangeError, whose message is meant for the user, for what it can't read or run.
 * @type {(text: string, rules: Rules) => Promise<Pattern>}
 */
export async function fromRle(text, rules) {
  const plain = text.replace(/\r\n?/g, "\n").replace(CONTROL_CHARACTER, "");
  const [file, table] = plain.split(/^(@RULE\b[\s\S]*)/m);
  // What stands above the header and is no comment, such as the rest of a message, is skipped.
  const code = file.replace(COMMENT, "");
  const header = code.match(HEADER);
  const start = header ? (header.index ?? 0) + header[0].length : 0;
  const [body, after] = code.slice(start).split(/!([\s\S]*)/);
  if (!header && !/^[\s\d$.bo-yA-X]+$/.test(body)) {
    throw new RangeError('That is not RLE. "sparselife convert" turns other formats into it.');
  }
  if (after === undefined) throw new RangeError("The RLE has no closing !, so it was cut short.");
  if (HEADER.test(after)) throw new RangeError("That is several patterns: open one at a time.");

  const { name, comments, ruleName, position, generation } = factsIn(file);
  const rule = await rules.named(header?.[3]?.replace(/,$/, "") ?? ruleName);
  const { grid, transitions } = rule;
  if (table && table.replace(/[ \t]+$/gm, "").trim() !== transitions.table) {
    throw new RangeError(`This page can't run the file's own table for the rule ${rule.name}.`);
  }
  const [width, height] = [BigInt(header?.[1] ?? 0), BigInt(header?.[2] ?? 0)];
  const corner = position ?? grid?.cornerFor(width, height) ?? ORIGIN;
  const cells = cellsIn(body.replace(/\s/g, ""), corner, transitions.states);
  const tree = new Tree(transitions.nodes).withCells(cells).trimmed();
  if (grid && tree.bounds && !encloses(grid.box, tree.bounds)) {
    throw new RangeError(`Some cells lie outside the grid of the rule ${rule.name}.`);
  }
  if (after.trim()) comments.push(...after.trim().split("\n"));
  return { name, comments, rule, keyframes: [{ tree, generation }] };
}

/**
 * What the lines that start with # say.
 * @param {string} file
 */
function factsIn(file) {
  const facts = {
    name: "",
    comments: /** @type {string[]} */ ([]),
    ruleName: "B3/S23",
    position: /** @type {Cell | null} */ (null),
    generation: 0n,
  };
  for (const [, tag, text] of file.matchAll(COMMENT)) {
    const position = /^[PR]$/.test(tag) && text.match(/^\s*(-?\d+)[ ,]+(-?\d+)\s*$/);
    if (tag === "CXRLE") {
      const [, x, y] = text.match(/Pos *= *(-?\d+), *(-?\d+)/i) ?? [];
      if (x) facts.position = { x: BigInt(x), y: BigInt(y) };
      facts.generation = BigInt(text.match(/Gen *= *(\d+)/i)?.[1] ?? facts.generation);
    } else if (position) {
      facts.position ??= { x: BigInt(position[1]), y: BigInt(position[2]) };
    } else if (/^r$/i.test(tag)) {
      facts.ruleName = text.trim();
    } else if (tag === "N" && !facts.name) {
      facts.name = text.trim();
    } else {
      facts.comments.push(tag.length > 1 ? `${tag} ${text}`.trim() : text);
    }
  }
  return facts;
}

/** @type {(body: string, corner: Cell, states: number) => CellInState[]} */
function cellsIn(body, corner, states) {
  /** @type {CellInState[]} */
  const cells = [];
  let { x, y } = corner;
  for (const [item, digits, tag] of body.matchAll(/(\d*)([p-y][A-X]|\D)/gu)) {
    const count = BigInt(digits || 1);
    // Some of LifeWiki's files mark live cells with x, y or z.
    const state = tag === "b" ? 0 : /^[o-z]$/.test(tag) ? 1 : STATE_TAGS.indexOf(tag);
    if (!count || (state < 0 && tag !== "$")) {
      throw new RangeError(`The RLE has "${item}", which is no run of cells.`);
    }
    if (state >= states) throw new RangeError(`The rule has no state ${state} ("${tag}").`);
    if (state > 0) {
      if (BigInt(cells.length) + count > MAX_RLE_CELLS) throw new RangeError(TOO_MANY_CELLS);
      if (!holds(REACH, { x, y })) throw new RangeError("A cell lies too far from the origin.");
      for (let column = x; column < x + count; column++) cells.push({ x: column, y, state });
    }
    [x, y] = tag === "$" ? [corner.x, y + count] : [x + count, y];
  }
  return cells;
}

/** @type {(snapshot: Snapshot, pattern: Pattern) => string} */
export function toRle({ tree, generation }, { name, comments, rule }) {
  if (tree.size > MAX_RLE_CELLS) throw new RangeError(TOO_MANY_CELLS);
  const { states, table } = rule.transitions;
  const { left, top, right, bottom } = tree.bounds ?? { left: 0n, top: 0n, right: 0n, bottom: 0n };
  const body = [""];
  for (const item of rleItems(tree.cells(), left, top, states > 2 ? STATE_TAGS : "bo")) {
    if (body[body.length - 1].length + item.length > RLE_LINE_LENGTH) body.push("");
    body[body.length - 1] += item;
  }
  return [
    `#CXRLE Pos=${left},${top}${generation ? ` Gen=${generation}` : ""}`,
    ...(name ? commentLines("#N", name) : []),
    ...comments.flatMap((comment) => commentLines("#C", comment)),
    `x = ${right - left}, y = ${bottom - top}, rule = ${rule.name}`,
    ...body,
    table,
  ].join("\n");
}

/** @type {(tag: string, text: string) => string[]} */
function commentLines(tag, text) {
  return [...text.matchAll(COMMENT_PIECE)].map(
    ([piece], index) => `${index ? "#C" : tag} ${piece}`,
  );
}

/**
 * The runs of cells in one state and of line ends, such as "3b", "o" and "2$".
 * @param {CellInState[]} cells
 * @param {bigint} left
 * @param {bigint} top
 * @param {ArrayLike<string>} tags The tag of each state.
 */
function* rleItems(cells, left, top, tags) {
  /** @type {(count: bigint, tag: string) => string} */
  const item = (count, tag) => (count > 1n ? `${count}${tag}` : tag.repeat(Number(count)));
  let [column, row, run, tag] = [left, top, 0n, ""];
  for (const { x, y, state } of cells.sort((a, b) => Number(a.y - b.y || a.x - b.x))) {
    if (y > row || x > column || tags[state] !== tag) {
      yield* [item(run, tag), item(y - row, "$"), item(x - (y > row ? left : column), tags[0])];
      run = 0n;
    }
    [column, row, run, tag] = [x + 1n, y, run + 1n, tags[state]];
  }
  yield* [item(run, tag), "!"];
}
