import { checkLabelKey, checkLabelValue } from "./input-metadata";
import type { NodeRequirement } from "./selector";

/** What is typed above a table: words to look for, and the tests of a label selector. */
export interface RowFilter {
  /** In lower case. */
  words: string[];
  tests: NodeRequirement[];
  /** Why the text is no filter. It then has neither words nor tests. */
  mistake?: string;
}

const ATOM = String.raw`[^\s,()=!<>]`;
const SET = new RegExp(String.raw`^(${ATOM}+)\s+(in|notin)\s*\(([^()]*)(\)?)`);
const COMPARISON = new RegExp(String.raw`^(${ATOM}+)\s*(!=|==|=|<|>)\s*(${ATOM}*)`);
const ABSENCE = new RegExp(String.raw`^!\s*(${ATOM}+)`);
const WORD = new RegExp(`^${ATOM}+`);

const OPERATORS: Record<string, NodeRequirement["operator"]> = {
  in: "In",
  "=": "In",
  "==": "In",
  notin: "NotIn",
  "!=": "NotIn",
  ">": "Gt",
  "<": "Lt",
};

export function wordsIn(text: string): string[] {
  return text.toLowerCase().split(/\s+/).filter(Boolean);
}

/**
 * Reads the syntax of kubectl's -l flag, with words between its terms. A key alone is a word, unless
 * a comma joins it to the selector.
 */
export function parseFilter(text: string): RowFilter {
  const filter: RowFilter = { words: [], tests: [] };
  let rest = text.trim();
  let followsComma = false;
  while (rest) {
    const term = termAt(rest);
    if (typeof term === "string") return refused(term);
    rest = rest.slice(term.length);
    if (!/^($|[\s,])/.test(rest)) return refused(unexpected(rest));

    const [gap = ""] = /^\s*,?\s*/.exec(rest) ?? [];
    const { test } = term;
    if (test.operator === "Exists" && !followsComma && !gap.includes(",")) {
      filter.words.push(test.key.toLowerCase());
    } else {
      const mistake = mistakeIn(test);
      if (mistake) return refused(mistake);
      filter.tests.push(test);
    }
    followsComma = gap.includes(",");
    rest = rest.slice(gap.length);
  }
  return filter;
}

function refused(mistake: string): RowFilter {
  return { words: [], tests: [], mistake };
}

/** The term that a text starts with, or why it starts with none. */
function termAt(text: string): { test: NodeRequirement; length: number } | string {
  const [whole, key = "", sign = "", list = "", close] =
    SET.exec(text) ?? COMPARISON.exec(text) ?? [];
  const operator = OPERATORS[sign];
  if (whole && operator) {
    if (close === "") return `Close the list after “${key} ${sign}” with a “)”.`;
    const values = list.split(",").map((value) => value.trim());
    return { test: { key, operator, values }, length: whole.length };
  }
  const [term, absent] = ABSENCE.exec(text) ?? WORD.exec(text) ?? [];
  if (!term) return unexpected(text);
  const test = { key: absent ?? term, operator: absent ? "DoesNotExist" : "Exists" } as const;
  return { test, length: term.length };
}

function unexpected(rest: string): string {
  const forms = "key=value, key!=value, key in (a,b), key notin (a,b) or !key";
  return `“${rest.slice(0, 20)}” is out of place. Write ${forms}.`;
}

function mistakeIn({ key, operator, values = [] }: NodeRequirement): string | undefined {
  const isNumeric = operator === "Gt" || operator === "Lt";
  if (isNumeric && !/^\d+$/.test(values[0] ?? "")) return `Compare “${key}” with a whole number.`;
  return mistakeInLabel(key, values);
}

export function mistakeInLabel(key: string, values: string[]): string | undefined {
  return [
    ...checkLabelKey([], key).map(({ message }) => `“${key}” ${message.trim()}`),
    ...values.flatMap((value) =>
      checkLabelValue([], value).map(({ message }) => `“${value}” ${message.trim()}`),
    ),
  ][0];
}

/** A filter that also demands a label's value or, without one, its absence. */
export function withLabel(filter: string, key: string, value: string | undefined): string {
  // After a bare "=", the next word would be taken for the value.
  const term = value === undefined ? `!${key}` : value ? `${key}=${value}` : `${key} in ()`;
  return `${term} ${filter}`.trim();
}
