import type { z } from "zod";

/** A parameter of a link that cannot be followed. */
export interface ParamMistake {
  name: string;
  value: string;
  why: string;
}

/** These arrange a list's rows. Every other parameter of a list decides which rows it has. */
const ARRANGING = ["sort", "order", "page", "size"];

export function filtersOf(schema: z.ZodObject): string[] {
  return Object.keys(schema.shape).filter((name) => !ARRANGING.includes(name));
}

/** Filters with a value that they do not take. To ignore one would list more than the link means. */
export function mistakenFilters(schema: z.ZodObject, search: URLSearchParams): ParamMistake[] {
  const fields: Record<string, z.ZodType> = schema.shape;
  return filtersOf(schema).flatMap((name) => {
    const values = search.getAll(name);
    const [value] = values;
    if (value === undefined) return [];
    if (new Set(values).size > 1) return { name, value: values.join(", "), why: "Give it once." };
    const [issue] = fields[name]?.safeParse(value).error?.issues ?? [];
    if (!issue) return [];
    const why =
      issue.code === "invalid_value" ? `It takes ${issue.values.join(", ")}.` : `${issue.message}.`;
    return { name, value, why };
  });
}

/** How a table inside a panel is filtered and sorted. */
const OF_INNER_TABLE = /^\w+\.(q|sort|order)$/;

/** Parameters that a list does not know, any of which may be a misspelt filter. */
export function strayParams(
  search: URLSearchParams,
  filters: string[],
  others: string[],
): ParamMistake[] {
  const known = [...filters, ...ARRANGING, ...others];
  const why = `This list is filtered by ${filters.join(", ")}.`;
  return [...new Map(search)]
    .filter(([name]) => !known.includes(name) && !OF_INNER_TABLE.test(name))
    .map(([name, value]) => ({ name, value, why }));
}
