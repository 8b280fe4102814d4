import type { z } from "zod";
import type { Endpoint, OutputOf } from "@/lib/contract/endpoint";
import { type ApiError, isRefusal, Refusal, refusalIn } from "@/lib/contract/errors";
import { messageOf } from "@/lib/model/errors";
import { withParams } from "./urls";

/** The input as a caller gives it: fields with a default may be left out. */
export type ArgumentsOf<E extends Endpoint> = z.input<E["input"]>;

/** Calls the server. Whatever goes wrong, short of an abort, is thrown as a Refusal. */
export async function call<E extends Endpoint>(
  endpoint: E,
  input: ArgumentsOf<E>,
  signal?: AbortSignal,
): Promise<OutputOf<E>> {
  const response = await send(endpoint, input as Record<string, unknown>, signal);
  if (!response.ok) throw await refusalIn(response);
  return (response.status === 204 ? {} : await response.json()) as OutputOf<E>;
}

/** Any error, in the one shape that pages display. */
export function failureOf(error: unknown): ApiError {
  return isRefusal(error) ? error.body : { code: "Internal", message: messageOf(error) };
}

async function send(
  { method, path }: Endpoint,
  input: Record<string, unknown>,
  signal?: AbortSignal,
): Promise<Response> {
  const rest = { ...input };
  const url = path.replace(/:(\w+)/g, (_, field: string) => {
    delete rest[field];
    return encodeURIComponent(String(input[field]));
  });
  try {
    if (method === "GET") return await fetch(withParams(url, rest), { signal });
    const headers = { "content-type": "application/json" };
    return await fetch(url, { method, headers, body: JSON.stringify(rest), signal });
  } catch (error) {
    if (signal?.aborted) throw error;
    throw new Refusal({ code: "Unavailable", message: "Berth's server does not answer." });
  }
}
