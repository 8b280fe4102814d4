import type { ListQuery, Page, Paging, Some } from "@/lib/contract/common";
import { compareText } from "@/lib/model/object";

/** The first of a list, shaped by `view`, which runs for those alone. */
export function some<T, V>(items: T[], limit: number, view: (item: T) => V): Some<V> {
  return { items: items.slice(0, limit).map((item) => view(item)), total: items.length };
}

/** A page past the end gives the last one, since lists shrink while people look at them. */
export function pageOf<T, V>(
  items: T[],
  { page: asked, size }: Paging,
  view: (item: T) => V,
): Page<V> {
  const page = Math.max(1, Math.min(asked, Math.ceil(items.length / size)));
  return {
    items: items.slice((page - 1) * size, page * size).map((item) => view(item)),
    total: items.length,
    page,
    size,
  };
}

export interface Listing<T> {
  /** What the filter's words are looked for in. */
  text(item: T): string;
  /** Compared in turn. The last should be unique, so that pages never overlap. */
  order(item: T): (string | number)[];
}

export function select<T>(
  items: T[],
  { q, order }: Pick<ListQuery, "q" | "order">,
  listing: Listing<T>,
): T[] {
  const words = q.toLowerCase().split(/\s+/).filter(Boolean);
  const isWanted = (item: T): boolean => {
    const text = listing.text(item).toLowerCase();
    return words.every((word) => text.includes(word));
  };
  const sorted = (words.length > 0 ? items.filter(isWanted) : items)
    .map((item) => ({ item, keys: listing.order(item) }))
    .sort((a, b) => compareKeys(a.keys, b.keys))
    .map(({ item }) => item);
  return order === "desc" ? sorted.reverse() : sorted;
}

function compareKeys(a: (string | number)[], b: (string | number)[]): number {
  const index = a.findIndex((key, place) => key !== b[place]);
  const [left = 0, right = 0] = [a[index], b[index]];
  return typeof left === "number" ? left - Number(right) : compareText(left, String(right));
}

export function labelText(labels: Record<string, string> = {}): string {
  return Object.entries(labels)
    .map(([key, value]) => `${key}=${value}`)
    .join(" ");
}
