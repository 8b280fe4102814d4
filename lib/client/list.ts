import { useQuery, type UseQueryOptions, type UseQueryResult } from "@tanstack/react-query";
import { useSearchParams } from "next/navigation";
import type { z } from "zod";
import { filtersOf, mistakenFilters, type ParamMistake } from "./url-query";
import { useUrlQuery } from "./url-state";

/** A page's main list, as its URL asks for it. */
export interface List<Input, Data> {
  input: Input;
  query: UseQueryResult<Data>;
  /** The parameters that decide which rows it has. */
  filterParams: string[];
  /** While there is one, `input` lacks a filter that the link means, and `query` must not be shown. */
  mistakes: ParamMistake[];
}

export function useList<Schema extends z.ZodObject, Data>(
  schema: Schema,
  read: (input: z.output<Schema>) => UseQueryOptions<Data>,
): List<z.output<Schema>, Data> {
  const input = useUrlQuery(schema);
  const mistakes = mistakenFilters(schema, useSearchParams());
  return { input, query: useQuery(read(input)), filterParams: filtersOf(schema), mistakes };
}
