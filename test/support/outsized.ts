import { LIMITS, PAST_LIMIT } from "@/lib/model/limits";

const NEARLY_ALL = LIMITS.inputBytes - 1024;
const filled = (piece: string) => piece.repeat(Math.floor(NEARLY_ALL / piece.length));
const HEAD = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, namespace: a}\n";

function aliasBomb() {
  const level = (n: number) => `a${n}: &a${n} [${Array(9).fill(n ? `*a${n - 1}` : "lol")}]\n`;
  return HEAD + Array.from({ length: 30 }, (_, n) => level(n)).join("");
}

/** Files past a limit, each as large as the limit on bytes lets it be, and what must be said of them. */
export const OUTSIZED: [name: string, text: () => string, message: string][] = [
  ["too many bytes", () => "#".repeat(LIMITS.inputBytes + 1), PAST_LIMIT.inputBytes],
  ["too many documents", () => filled(`---\n${HEAD}`), PAST_LIMIT.documents],
  ["empty documents", () => filled("---\n"), PAST_LIMIT.lines],
  ["one long text", () => `${HEAD}data: {a: ${filled("x")}}`, PAST_LIMIT.objectBytes],
  ["a text of many lines", () => `${HEAD}a: |\n${filled("  abcdefg\r\n")}`, PAST_LIMIT.objectBytes],
  ["deep brackets", () => `items: ${filled("[")}`, PAST_LIMIT.depth],
  ["an alias bomb", aliasBomb, PAST_LIMIT.aliasBytes],
  ["one long List", () => `items: [${filled("1,")}]`, PAST_LIMIT.documentValues],
  ["a List of commas", () => `items: [${filled(",")}]`, PAST_LIMIT.documentValues],
  ["a List of long texts", () => `items: [${filled(`"${"x".repeat(2_000_000)}",`)}]`, "apiVersion"],
  ["a List of one text", () => `items: "${filled("\\n")}"`, PAST_LIMIT.objectBytes],
  ["a million mistakes", () => `a: [${",".repeat(1_000_000)}]`, "Unexpected text"],
];
