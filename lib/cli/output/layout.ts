import type { Health, Named, Some } from "@/lib/contract/common";
import { bad, busy, good, type Line, type Piece, quiet, strong, textOf, warning } from "./terminal";

export function indent(lines: Line[], by = 2): Line[] {
  return lines.map((line) => [" ".repeat(by), ...line]);
}

/**
 * Aligns columns. A column that is empty in every row is left out, with its heading. Table libraries
 * take finished text, but styles must stay apart from it until it has been made safe for a terminal.
 */
export function table(rows: Piece[][], headings?: string[]): Line[] {
  const all = headings && rows.length > 0 ? [headings.map(quiet), ...rows] : rows;
  const widest = (among: Piece[][], column: number): number =>
    among.reduce((width, row) => Math.max(width, textOf(row[column] ?? "").length), 0);
  const widths = (all[0] ?? []).map((_, column) => widest(rows, column) && widest(all, column));
  return all.map((row) =>
    row.flatMap((cell, column) => {
      const width = widths[column] ?? 0;
      return width === 0 ? [] : [cell, " ".repeat(width - textOf(cell).length + 2)];
    }),
  );
}

/** A heading over its lines, or nothing if there are none. */
export function section(title: string, lines: Line[]): Line[] {
  return lines.length === 0 ? [] : [[strong(title)], ...indent(lines)];
}

/** Joins the blocks that are not empty, with a blank line between them. */
export function paragraphs(blocks: Line[][]): Line[] {
  const filled = blocks.filter((block) => block.length > 0);
  return filled.flatMap((block, index) => (index === 0 ? block : [[], ...block]));
}

/** Owns up to what a shortened list leaves out. */
export function rest({ items, total }: Some<unknown>): Line[] {
  return total > items.length ? [[quiet(`… and ${total - items.length} more`)]] : [];
}

export function names({ items, total }: Some<string>, most = 8): string {
  const shown = items.slice(0, most);
  return shown.join(", ") + (total > shown.length ? ` and ${total - shown.length} more` : "");
}

export function clusterNames({ items, total }: Some<Named>, most?: number): string {
  return names({ items: items.map(({ name }) => name), total }, most);
}

export function healthWord(health: Health): Piece {
  return { Ready: good, Progressing: busy, Unknown: quiet, Failed: bad }[health](health);
}

/** What is so of a thing, whatever its health. */
export function marks(of: { paused?: unknown; drifted?: boolean; deleting?: boolean }): Piece {
  const words = [of.deleting && "Deleting", of.paused && "Paused", of.drifted && "Drifted"];
  const text = words.filter(Boolean).join(", ");
  return text && warning(text);
}

const UNITS = [
  ["d", 86_400],
  ["h", 3600],
  ["m", 60],
] as const;

export function ago(time: string, now: number): string {
  const seconds = Math.max(0, (now - Date.parse(time)) / 1000);
  const [unit, size] = UNITS.find(([, length]) => seconds >= length) ?? ["s", 1];
  return `${Math.floor(seconds / size)}${unit} ago`;
}
