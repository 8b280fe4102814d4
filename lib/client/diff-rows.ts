import { diffArrays, diffWordsWithSpace } from "diff";
import { linesOf } from "./wording";

export interface DiffLine {
  mark: "+" | "−" | " ";
  text: string;
  /** Line numbers on the sides that have the line. */
  before?: number;
  after?: number;
  /** For an edited line: its text in pieces, with those that differ marked. */
  words?: { text: string; changed: boolean }[];
}

/** Consecutive lines. Folded ones are unchanged, and far from any change. */
export interface DiffBlock {
  folded: boolean;
  lines: DiffLine[];
}

const CONTEXT = 3;
/** Past these, a finer diff would freeze the page and help nobody. */
const MOST_EDITS = 2000;
const LONGEST_EDITED_LINE = 400;

export function diffBlocks(before: string | undefined, after: string | undefined): DiffBlock[] {
  const lines = diffLines(linesOf(before), linesOf(after));
  markEditedWords(lines);
  return fold(lines);
}

function diffLines(old: string[], next: string[]): DiffLine[] {
  const parts = diffArrays(old, next, { maxEditLength: MOST_EDITS }) ?? [
    { value: old, removed: true, added: false },
    { value: next, removed: false, added: true },
  ];
  let before = 0;
  let after = 0;
  return parts.flatMap(({ value, added, removed }) =>
    value.map((text) => ({
      mark: added ? "+" : removed ? "−" : " ",
      text,
      before: added ? undefined : ++before,
      after: removed ? undefined : ++after,
    })),
  );
}

/** Where some lines replace as many others, they are taken as edits, pair by pair. */
function markEditedWords(lines: DiffLine[]): void {
  const runs = runsOf(lines, (line) => line.mark);
  runs.forEach((removed, index) => {
    const added = runs[index + 1];
    if (removed[0]?.mark !== "−" || added?.[0]?.mark !== "+") return;
    if (added.length === removed.length) removed.forEach((line, at) => markPair(line, added[at]));
  });
}

function markPair(old: DiffLine, next: DiffLine | undefined): void {
  if (!next || Math.max(old.text.length, next.text.length) > LONGEST_EDITED_LINE) return;
  const parts = diffWordsWithSpace(old.text, next.text);
  old.words = parts.flatMap((p) => (p.added ? [] : { text: p.value, changed: p.removed }));
  next.words = parts.flatMap((p) => (p.removed ? [] : { text: p.value, changed: p.added }));
}

function fold(lines: DiffLine[]): DiffBlock[] {
  const isFar = (index: number): boolean =>
    lines.slice(Math.max(0, index - CONTEXT), index + CONTEXT + 1).every((l) => l.mark === " ");
  const far = new Set(lines.filter((_, index) => isFar(index)));
  return runsOf(lines, (line) => far.has(line)).map((run) => ({
    // A fold takes a line itself, so hiding one or two gains nothing.
    folded: run.length > 2 && run.every((line) => far.has(line)),
    lines: run,
  }));
}

function runsOf<T>(items: T[], keyOf: (item: T) => unknown): T[][] {
  const runs: T[][] = [];
  items.forEach((item, index) => {
    if (index > 0 && keyOf(items[index - 1] as T) === keyOf(item)) runs.at(-1)?.push(item);
    else runs.push([item]);
  });
  return runs;
}
