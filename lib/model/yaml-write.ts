import { Document, type Node, Pair, Scalar, YAMLMap, YAMLSeq } from "yaml";
import { compareText, isRecord } from "./object";
import { resolvePlain } from "./yaml-scalar";

const LEADING_KEYS = ["apiVersion", "kind", "metadata"];
const LEADING_KEYS_OF_ITEM = ["name", ...LEADING_KEYS];

/** kubectl refuses these or takes them for line breaks, and the library leaves them unescaped. */
const NEEDS_ESCAPE = /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g;
// eslint-disable-next-line no-control-regex
const UNPRINTABLE = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/;
/** kubectl reads dates and 1:30 as text but prints them in quotes, since other readers do not. */
const DATE_OR_TIME = /^\d{4}-\d\d?-\d\d?([Tt ]|$)|^[-+]?\d[\d_]*(:[0-5]?\d)+(\.[\d_]*)?$/;

/** YAML that Berth and kubectl both read back as `value`. Equal values give equal text. */
export function toYaml(value: unknown): string {
  const document = new Document(undefined, { schema: "core" });
  // Only below the top level does indentation keep a line of text from ending the document.
  document.contents = typeof value === "string" ? keyNode(value) : nodeOf(value, LEADING_KEYS);
  return document
    .toString({ lineWidth: 0, doubleQuotedAsJSON: true, singleQuote: false })
    .replace(NEEDS_ESCAPE, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

function nodeOf(value: unknown, leadingKeys: string[]): Node {
  if (Array.isArray(value)) {
    const list = new YAMLSeq();
    list.items = value.map((item) => nodeOf(item, LEADING_KEYS_OF_ITEM));
    return list;
  }
  if (isRecord(value)) {
    const mapping = new YAMLMap();
    mapping.items = orderedKeys(value, leadingKeys).map(
      (key) => new Pair(keyNode(key), nodeOf(value[key], LEADING_KEYS)),
    );
    return mapping;
  }
  if (typeof value === "string") return value.includes("\n") ? linesNode(value) : lineNode(value);
  const scalar = new Scalar(value ?? null);
  // Written out in digits, it would be refused as an integer that has been rounded.
  if (Number.isInteger(value) && !Number.isSafeInteger(value)) scalar.format = "EXP";
  return scalar;
}

function orderedKeys(record: Record<string, unknown>, leading: string[]): string[] {
  const rank = (key: string): number => (leading.includes(key) ? leading.indexOf(key) : Infinity);
  return Object.keys(record)
    .filter((key) => record[key] !== undefined)
    .sort((a, b) => rank(a) - rank(b) || compareText(a, b));
}

function keyNode(text: string): Scalar {
  return /\n|^<<$|^(---|\.\.\.|%)/.test(text) ? styled(text, "QUOTE_DOUBLE") : lineNode(text);
}

/** The library adds quotes where YAML's syntax needs them; these are for what the text means. */
function lineNode(text: string): Scalar {
  const needsQuotes =
    resolvePlain(text) !== text ||
    UNPRINTABLE.test(text) ||
    DATE_OR_TIME.test(text) ||
    /^[\s\u200b]|\s$|\t/.test(text);
  return styled(text, needsQuotes ? "QUOTE_DOUBLE" : "PLAIN");
}

/** Readers disagree about a block that starts or ends with a line of only blanks, or with a tab. */
function linesNode(text: string): Scalar {
  const fitsBlock = !UNPRINTABLE.test(text) && /^\n* *\S/.test(text) && endsFirmly(text);
  return styled(text, fitsBlock ? "BLOCK_LITERAL" : "QUOTE_DOUBLE");
}

function endsFirmly(text: string): boolean {
  return !/\n[^\n]/.test(text.slice(text.trimEnd().length));
}

function styled(text: string, type: Scalar.Type): Scalar {
  return Object.assign(new Scalar(text), { type });
}
