/** What kubectl makes of unquoted text. No preset of the YAML library has the same rules. */

const WORDS = new Map<string, boolean | number | null>([
  ...spellings(["y", "yes", "true", "on"], true),
  ...spellings(["n", "no", "false", "off"], false),
  ...spellings(["", "~", "null"], null),
  ...["", "+", "-"].flatMap((sign) =>
    [".inf", ".Inf", ".INF"].map((word): [string, number] => [sign + word, Infinity]),
  ),
  ...[".nan", ".NaN", ".NAN"].map((word): [string, number] => [word, NaN]),
]);

const INTEGER = /^(0x[\da-f]+|0o[0-7]+|0b[01]+|\d+)$/i;
const FRACTION = /^(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i;

function spellings<T>(words: string[], value: T): [string, T][] {
  return words
    .flatMap((word) => [word, word.toUpperCase(), word.charAt(0).toUpperCase() + word.slice(1)])
    .map((word) => [word, value]);
}

/** Stands for an integer that a JavaScript number would round. */
export const HUGE_INTEGER = Symbol("huge integer");

export function resolvePlain(text: string): string | number | boolean | null | typeof HUGE_INTEGER {
  const word = WORDS.get(text);
  if (word !== undefined) return word;
  if (!/^[-+.\d]/.test(text)) return text;
  // Underscores may stand anywhere in a number, but after a leading dot only between digits.
  if (text.startsWith(".") && /\D_|_(?!\d)/.test(text)) return text;

  const digits = text.replaceAll("_", "").replace(/^[-+]/, "");
  const isInteger = INTEGER.test(digits);
  if (!isInteger && !FRACTION.test(digits)) return text;
  const size = /^0[0-7]+$/.test(digits) ? parseInt(digits, 8) : Number(digits);
  if (isInteger && !Number.isSafeInteger(size)) return hugeOrText(text, digits);
  // A commit hash such as 1234e567 overflows, and kubectl then leaves it as text.
  if (!Number.isFinite(size)) return text;
  return text.startsWith("-") && size !== 0 ? -size : size;
}

/** Past 64 bits, kubectl takes a hexadecimal number for text, such as a wallet's address. */
function hugeOrText(text: string, digits: string): string | typeof HUGE_INTEGER {
  return /^0[xob]/i.test(digits) && Number(digits) > 2 ** 64 ? text : HUGE_INTEGER;
}
