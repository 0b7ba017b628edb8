/** Numbers of any size as people type and read them, like support/numbers.py. */

export const LONGEST_IN_FULL = 10n ** 15n;
export const MAX_INTEGER_BITS = 512n;
const IN_FULL = new Intl.NumberFormat("en");
const SCIENTIFIC = new Intl.NumberFormat("en", {
  notation: "scientific",
  minimumFractionDigits: 3,
});

// biome-ignore-start lint/complexity/useMathMinMax: Math.min and Math.max take no BigInts.
/** @type {(a: bigint, b: bigint) => bigint} */
export const smaller = (a, b) => (a < b ? a : b);
/** @type {(a: bigint, b: bigint) => bigint} */
export const larger = (a, b) => (a > b ? a : b);
// biome-ignore-end lint/complexity/useMathMinMax: The rest of the file is checked.

/** @param {bigint} positive */
export const floorLog2 = (positive) => positive.toString(2).length - 1;

/**
 * 1,234,567 or 1.235e+30.
 * @param {bigint} number
 */
export function brief(number) {
  if (number < LONGEST_IN_FULL) return inFull(number);
  return SCIENTIFIC.format(number).replace("E", "e+");
}

/** @param {bigint} number */
export const inFull = (number) => IN_FULL.format(number);

/**
 * The generation that a text names: 5000, 5,000, 1.5e9 or 2**40, or with a sign, a distance from
 * `now`. Anything else throws a RangeError whose message is meant for the user.
 * @type {(text: string, now: bigint) => bigint}
 */
export function parseGeneration(text, now) {
  const [, sign, digits] = text.trim().match(/^([-+]?)\s*(.*)$/) ?? [];
  const count = parseCount(digits ?? "");
  const generation = sign ? now + (sign === "-" ? -count : count) : count;
  if (generation >= 1n << MAX_INTEGER_BITS) throw tooLarge();
  return generation;
}

/** @param {string} text */
function parseCount(text) {
  if (/^(\d+(_\d+)*|[1-9]\d{0,2}(,\d{3})+)$/.test(text)) return BigInt(text.replace(/[_,]/g, ""));
  const power = text.match(/^(\d+)(?:\^|\*\*)(\d+)$/);
  if (power) return checkedPower(BigInt(power[1]), BigInt(power[2]));
  const scientific = text.match(/^(\d+)(?:\.(\d*?)0*)?e\+?(\d+)$/i);
  if (scientific) {
    const [, whole, decimals = "", exponent] = scientific;
    const zeros = BigInt(exponent) - BigInt(decimals.length);
    if (zeros >= 0n) return BigInt(whole + decimals) * checkedPower(10n, zeros);
  }
  throw new RangeError("Type a whole number like 5000, 1e9 or 2**40, or +100 to go on from here.");
}

/** @type {(base: bigint, exponent: bigint) => bigint} */
function checkedPower(base, exponent) {
  if (base > 1n && exponent > MAX_INTEGER_BITS) throw tooLarge();
  return base ** exponent;
}

function tooLarge() {
  return new RangeError(`That generation is too large: the limit is 2^${MAX_INTEGER_BITS}.`);
}
