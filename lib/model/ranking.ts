export type Rank = string | number;

/** Numbers inside a text count by their value: `web-2` comes before `web-10`. */
const NATURAL = new Intl.Collator("en", { numeric: true });

function compareRanks(a: Rank, b: Rank): number {
  return typeof a === "number" && typeof b === "number" ? a - b : NATURAL.compare(`${a}`, `${b}`);
}

/** In the order that a reader of a table expects. Ties keep theirs, in either direction. */
export function ranked<Row>(rows: Row[], rankOf: (row: Row) => Rank, order: "asc" | "desc"): Row[] {
  const sign = order === "desc" ? -1 : 1;
  return rows.toSorted((a, b) => sign * compareRanks(rankOf(a), rankOf(b)));
}
