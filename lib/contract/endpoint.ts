import type { z } from "zod";

/**
 * One HTTP call. Its input is a single object: `:name` segments of the path take their fields, and
 * the rest travels in the query (GET) or as a JSON body (POST).
 */
export interface Endpoint<In extends z.ZodType = z.ZodType, Out extends z.ZodType = z.ZodType> {
  method: "GET" | "POST";
  path: string;
  input: In;
  output: Out;
}

export function get<In extends z.ZodType, Out extends z.ZodType>(
  path: string,
  input: In,
  output: Out,
): Endpoint<In, Out> {
  return { method: "GET", path, input, output };
}

export function post<In extends z.ZodType, Out extends z.ZodType>(
  path: string,
  input: In,
  output: Out,
): Endpoint<In, Out> {
  return { method: "POST", path, input, output };
}

/** The input as a use case gets it: checked, with defaults filled in. */
export type InputOf<E extends Endpoint> = z.output<E["input"]>;
export type OutputOf<E extends Endpoint> = z.output<E["output"]>;
