import { type ServedPage, SORTED_AT_MOST } from "@/lib/contract/live";
import { type Rank, ranked } from "@/lib/model/ranking";
import { orExpired, refusal } from "./failures";

interface Chunk<Row> {
  rows: Row[];
  next?: string;
}

/**
 * One page of a list that an API server keeps. That server orders only by name, so for any other
 * order many rows are read at once, and `after` is the number of those on earlier pages.
 */
export async function servedPage<Row, Read extends Chunk<Row>>(
  { size, after, sort, order }: ServedPage,
  read: (page: { size: number; after?: string }) => Promise<Read & Chunk<Row>>,
  rankOf: (row: Row, sort: string, chunk: Read) => Rank,
): Promise<Read & { partial: boolean }> {
  if (!sort) return { ...(await orExpired(after, read({ size, after }))), partial: false };
  if (after !== undefined && !/^\d+$/.test(after))
    throw refusal("Stale", "This page is of another order. Go to the first one.");
  const chunk = await read({ size: SORTED_AT_MOST });
  const sorted = ranked<Row>(chunk.rows, (row) => rankOf(row, sort, chunk), order);
  const end = Number(after ?? 0) + size;
  return {
    ...chunk,
    rows: sorted.slice(end - size, end),
    next: end < sorted.length ? String(end) : undefined,
    partial: chunk.next !== undefined,
  };
}
