import { useParams, usePathname, useSearchParams } from "next/navigation";
import { z } from "zod";
import { type Feed, feed, listQuery } from "@/lib/contract/common";
import { type Params, withParams } from "./urls";

export interface UrlState {
  get(name: string): string | undefined;
  /** This page's address with some parameters changed. */
  href(changes: Params): string;
  /** For navigation: Back undoes it. */
  push(changes: Params): void;
  /** For typing: it leaves no history. */
  replace(changes: Params): void;
}

/** Next follows the History API, so these changes need no round trip to the server. */
export function useUrlState(): UrlState {
  const pathname = usePathname();
  const search = useSearchParams();
  // What is rendered lags behind the address, so a quick second change would undo the first.
  const next = (changes: Params): string =>
    withParams(`${location.pathname}?${new URLSearchParams(location.search)}`, changes);
  return {
    get: (name) => search.get(name) ?? undefined,
    href: (changes) => withParams(`${pathname}?${search}`, changes),
    push: (changes) => window.history.pushState(null, "", next(changes)),
    replace: (changes) => window.history.replaceState(null, "", next(changes)),
  };
}

/** One of several tables on a page has a scope: `nodes` is its page, and `nodes.q` its filter. */
export function paramIn(scope: string | undefined, name: string): string {
  if (!scope) return name;
  return name === "page" ? scope : `${scope}.${name}`;
}

/**
 * The query string, read by a schema whose fields are all optional or have defaults. A parameter
 * that makes no sense is ignored, so that an old link still opens. A list is stricter: see `useList`.
 */
export function useUrlQuery<Schema extends z.ZodObject>(
  schema: Schema,
  scope?: string,
): z.output<Schema> {
  const search = useSearchParams();
  const fields: Record<string, z.ZodType> = schema.shape;
  const usable = Object.entries(fields).flatMap(([name, field]) => {
    const value = search.get(paramIn(scope, name));
    return value !== null && field.safeParse(value).success ? [[name, value]] : [];
  });
  return schema.parse(Object.fromEntries(usable));
}

/** The path's own parameters, decoded. One that takes several segments keeps their slashes. */
export function usePathParams(): Record<string, string | undefined> {
  const entries = Object.entries(useParams()).map(([name, value = ""]) => [
    name,
    decodeURIComponent([value].flat().join("/")),
  ]);
  return Object.fromEntries(entries);
}

/** A table's filter, order and page, for an endpoint whose other fields come from elsewhere. */
export function useTableQuery<Shape extends Record<TableField, z.ZodType>>(
  { input: { shape } }: { input: { shape: Shape } },
  scope?: string,
): z.output<z.ZodObject<Pick<Shape, TableField>>> {
  const { q, sort, order, page } = shape;
  return useUrlQuery(
    z.object({ q, sort, order, page }) as z.ZodObject<Pick<Shape, TableField>>,
    scope,
  );
}
type TableField = "q" | "sort" | "order" | "page";

const ARRANGEMENT = listQuery
  .pick({ q: true, order: true })
  .extend({ sort: z.string().optional() });

/** The filter and the order of a table whose columns no endpoint lists. */
export function useArrangement(scope?: string): z.output<typeof ARRANGEMENT> {
  return useUrlQuery(ARRANGEMENT, scope);
}

/** The object that the query string names, if it names one. */
export function useUrlObject(): Feed | undefined {
  return feed.safeParse(useUrlQuery(feed.partial())).data;
}
