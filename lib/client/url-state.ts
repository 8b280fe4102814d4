import { useParams, usePathname, useSearchParams } from "next/navigation";
import type { z } from "zod";
import { type Feed, feed, paging } from "@/lib/contract/common";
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
  const href = (changes: Params): string => withParams(`${pathname}?${search}`, changes);
  return {
    get: (name) => search.get(name) ?? undefined,
    href,
    push: (changes) => window.history.pushState(null, "", href(changes)),
    replace: (changes) => window.history.replaceState(null, "", href(changes)),
  };
}

/**
 * The query string, read by a schema whose fields are all optional or have defaults. A parameter
 * that makes no sense is ignored, so that an old or mistyped link still opens.
 */
export function useUrlQuery<Schema extends z.ZodObject>(schema: Schema): z.output<Schema> {
  const search = useSearchParams();
  const fields: Record<string, z.ZodType> = schema.shape;
  const usable = [...search].filter(
    ([name, value]) => Object.hasOwn(fields, name) && fields[name]?.safeParse(value).success,
  );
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

/** The page of one of several tables, each of which has a parameter of its own. */
export function usePageNumber(param: string): number {
  return paging.shape.page.safeParse(useSearchParams().get(param)).data ?? 1;
}

/** The object that the query string names, if it names one. */
export function useUrlObject(): Feed | undefined {
  return feed.safeParse(useUrlQuery(feed.partial())).data;
}
