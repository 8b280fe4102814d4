import type { z } from "zod";
import type { Rule } from "./access";

/**
 * One HTTP call. Its input is a single object: `:name` segments of the path take their fields, and
 * the rest travels in the query (GET) or as a JSON body (POST).
 */
export interface Endpoint<In extends z.ZodType = z.ZodType, Out extends z.ZodType = z.ZodType> {
  method: "GET" | "POST";
  path: string;
  input: In;
  output: Out;
  /** Who may call it. */
  rule: Rule;
}

export function get<In extends z.ZodType, Out extends z.ZodType>(
  path: string,
  input: In,
  output: Out,
  rule: Rule,
): Endpoint<In, Out> {
  return { method: "GET", path, input, output, rule };
}

export function post<In extends z.ZodType, Out extends z.ZodType>(
  path: string,
  input: In,
  output: Out,
  rule: Rule,
): Endpoint<In, Out> {
  return { method: "POST", path, input, output, rule };
}

/** The input as a use case gets it: checked, with defaults filled in. */
export type InputOf<E extends Endpoint> = z.output<E["input"]>;
export type OutputOf<E extends Endpoint> = z.output<E["output"]>;
