import type { ListQuery, Page, Paging, Some } from "@/lib/contract/common";
import type { Cluster } from "@/lib/engine/placement/cluster";
import { parseFilter, type RowFilter, wordsIn } from "@/lib/model/filter";
import { compareText, keyOf, type KubeObject } from "@/lib/model/object";
import { passesTest } from "@/lib/model/selector";
import { refusal } from "./failures";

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

export interface Searchable<T> {
  /** What the filter's words are looked for in. */
  text(item: T): string;
  /** What its label selector tests. Where rows have no labels, the filter is all words. */
  labels?(item: T): Record<string, string> | undefined;
}

export interface Listing<T> extends Searchable<T> {
  /** Compared in turn. Ties keep their order, so that must be fixed or the last key unique. */
  order(item: T): (string | number)[];
}

/** The items that fit a filter, in the order in which they came. */
export function fitting<T>(items: T[], q: string, { text, labels }: Searchable<NoInfer<T>>): T[] {
  if (!q) return items;
  const { words, tests, mistake }: RowFilter = labels
    ? parseFilter(q)
    : { words: wordsIn(q), tests: [] };
  if (mistake) throw refusal("BadRequest", `The filter has a mistake. ${mistake}`);
  const hasWords = (item: T): boolean => {
    const all = text(item).toLowerCase();
    return words.every((word) => all.includes(word));
  };
  const hasLabels = (item: T): boolean => tests.every((test) => passesTest(test, labels?.(item)));
  return items.filter((item) => hasLabels(item) && (words.length === 0 || hasWords(item)));
}

/** For stored objects, which are found by their names and their own labels. */
export const BY_METADATA: Searchable<KubeObject> = {
  text: ({ metadata }) => `${keyOf(metadata)} ${labelText(metadata.labels)}`,
  labels: ({ metadata }) => metadata.labels,
};

/** For rows that each stand for a cluster. */
export const BY_CLUSTER: Searchable<{ cluster: Cluster }> = {
  text: ({ cluster }) => `${cluster.key} ${labelText(cluster.labels)}`,
  labels: ({ cluster }) => cluster.labels,
};

export function select<T>(
  items: T[],
  { q, order }: Pick<ListQuery, "q" | "order">,
  listing: Listing<NoInfer<T>>,
): T[] {
  const sorted = fitting(items, q, listing)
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
