import { structuredPatch } from "diff";
import { bad, good, type Line, quiet } from "./terminal";

const CONTEXT_LINES = 3;
/** A diff takes quadratic time in the number of edits. */
const MOST_EDITS = 2000;

/** The changed lines, marked with + and -, among a few unchanged ones. */
export function diffLines(before = "", after = ""): Line[] {
  const options = { context: CONTEXT_LINES, maxEditLength: MOST_EDITS };
  const patch = before && after && structuredPatch("", "", before, after, "", "", options);
  if (!patch) return [...marked("-", before), ...marked("+", after)].map(coloured);
  return patch.hunks.flatMap((hunk) => [
    ...(hunk.oldStart > 1 ? [[quiet("  …")]] : []),
    ...hunk.lines.filter((line) => !line.startsWith("\\")).map(coloured),
  ]);
}

function marked(mark: string, text: string): string[] {
  const lines = text === "" ? [] : text.replace(/\n$/, "").split("\n");
  return lines.map((line) => mark + line);
}

function coloured(line: string): Line {
  const text = `${line.charAt(0)} ${line.slice(1)}`;
  if (line.startsWith("+")) return [good(text)];
  return [line.startsWith("-") ? bad(text) : text];
}
