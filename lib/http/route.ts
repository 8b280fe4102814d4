import { isUtf8 } from "node:buffer";
import type { Endpoint, InputOf, OutputOf } from "@/lib/contract/endpoint";
import { Refusal } from "@/lib/contract/errors";
import { formatPath } from "@/lib/model/field-path";
import { parseJson } from "@/lib/model/json";
import { LIMITS, PAST_LIMIT } from "@/lib/model/limits";
import { isRecord } from "@/lib/model/object";
import type { Path } from "@/lib/model/source";
import type { Context } from "@/lib/service/context";
import { requireRule } from "@/lib/service/rights";
import { contextOf, failure, NO_STORE } from "./answers";

export type UseCase<E extends Endpoint> = (
  context: Context,
  input: InputOf<E>,
) => OutputOf<E> | Promise<OutputOf<E>>;

export type Handler = (
  request: Request,
  segment: { params: Promise<unknown> },
) => Promise<Response>;

const MOST_ISSUES = 5;

/** Makes a use case a route handler: it checks the login, the endpoint's rule and the input, and maps errors. */
export function route<E extends Endpoint>(endpoint: E, useCase: UseCase<E>): Handler {
  return async (request, { params }) => {
    try {
      const context = await contextOf(request);
      requireRule(context, endpoint.rule);
      const fields = endpoint.method === "GET" ? queryOf(request) : await bodyOf(request);
      const input = check(endpoint, { ...fields, ...((await params) as object | undefined) });
      return Response.json(await useCase(context, input), { headers: NO_STORE });
    } catch (error) {
      return failure(error, request);
    }
  };
}

function check<E extends Endpoint>(endpoint: E, fields: object): InputOf<E> {
  const result = endpoint.input.safeParse(fields);
  if (result.success) return result.data as InputOf<E>;
  const issues = result.error.issues
    .slice(0, MOST_ISSUES)
    .map(({ path, message }) => `${formatPath(path as Path)}: ${message}`);
  throw new Refusal({ code: "BadRequest", message: issues.join("; ") });
}

function queryOf(request: Request): object {
  return Object.fromEntries(new URL(request.url).searchParams);
}

async function bodyOf(request: Request): Promise<object> {
  const bytes = await boundedBytes(request);
  const body = isUtf8(bytes) && parseJson(new TextDecoder().decode(bytes));
  if (isRecord(body)) return body;
  throw new Refusal({ code: "BadRequest", message: "The body must be a JSON object, in UTF-8." });
}

async function boundedBytes({ headers, body }: Request): Promise<Uint8Array> {
  const tooLarge = (): Refusal => new Refusal({ code: "TooLarge", message: PAST_LIMIT.inputBytes });
  if (Number(headers.get("content-length")) > LIMITS.inputBytes) throw tooLarge();

  const reader = body?.getReader();
  const chunks: Uint8Array[] = [];
  let size = 0;
  for (let next = await reader?.read(); next?.value; next = await reader?.read()) {
    size += next.value.length;
    if (size > LIMITS.inputBytes) throw tooLarge();
    chunks.push(next.value);
  }
  return Buffer.concat(chunks);
}
