/** Writes the run-length format that Golly, LifeViewer and `sparselife.loads` read. */

import { LimitError } from "./grid.js";
import { LayeredTree } from "./layers.js";
import { brief } from "./numbers.js";

/** @import { Details } from "./loading.js" */
/** @import { Snapshot } from "./simulation.js" */
/** @import { Cell } from "./tree.js" */

const MAX_RLE_CELLS = 1_000_000n;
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

/** @type {(snapshot: Snapshot, details: Details) => string} */
export function toRle({ tree, generation }, { name, comments, rule }) {
  const hasStates = tree instanceof LayeredTree;
  if (tree.population > MAX_RLE_CELLS) {
    const cells = hasStates ? "cells" : "live cells";
    throw new LimitError(`RLE is copied for at most ${brief(MAX_RLE_CELLS)} ${cells}.`);
  }
  const { left, top, right, bottom } = tree.bounds ?? { left: 0n, top: 0n, right: 0n, bottom: 0n };
  const body = [""];
  for (const item of rleItems(tree.cells(), left, top, hasStates ? STATE_TAGS : "bo")) {
    if (body[body.length - 1].length + item.length > RLE_LINE_LENGTH) body.push("");
    body[body.length - 1] += item;
  }
  return [
    `#CXRLE Pos=${left},${top}${generation ? ` Gen=${generation}` : ""}`,
    ...(name ? commentLines("#N", name) : []),
    ...comments.flatMap((comment) => commentLines("#C", comment)),
    `x = ${right - left}, y = ${bottom - top}, rule = ${rule}`,
    ...body,
    "",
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
 * @param {(Cell & {state?: number})[]} cells
 * @param {bigint} left
 * @param {bigint} top
 * @param {ArrayLike<string>} tags The tag of each state.
 */
function* rleItems(cells, left, top, tags) {
  /** @type {(count: bigint, tag: string) => string} */
  const item = (count, tag) => (count > 1n ? `${count}${tag}` : tag.repeat(Number(count)));
  let [column, row, run, tag] = [left, top, 0n, ""];
  for (const { x, y, state = 1 } of cells.sort((a, b) => Number(a.y - b.y || a.x - b.x))) {
    if (y > row || x > column || tags[state] !== tag) {
      yield* [item(run, tag), item(y - row, "$"), item(x - (y > row ? left : column), tags[0])];
      run = 0n;
    }
    [column, row, run, tag] = [x + 1n, y, run + 1n, tags[state]];
  }
  yield* [item(run, tag), "!"];
}
