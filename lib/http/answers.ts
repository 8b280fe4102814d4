import { type ApiError, STATUS_OF } from "@/lib/contract/errors";
import type { Context } from "@/lib/service/context";
import { refusal, toApiError } from "@/lib/service/failures";
import { type Answer, type LoginHeaders, reportError, sharedDoor } from "./door";

export const NO_STORE = { "cache-control": "no-store" };
const CHALLENGE = { "www-authenticate": 'Bearer realm="Berth"' };

export const NOT_SIGNED_IN: ApiError = {
  code: "Unauthorized",
  message: "Sign in, or send a valid token as a bearer token.",
};

/** A route's answer to whatever it has thrown. */
export function failure(error: unknown, request: Request): Response {
  const body = toApiError(error);
  if (body.code === "Internal" && !request.signal.aborted) reportError(error);
  return Response.json(body, { status: STATUS_OF[body.code], headers: NO_STORE });
}

export function loginHeaders({ headers }: Request): LoginHeaders {
  return {
    host: headers.get("host") ?? undefined,
    authorization: headers.get("authorization") ?? undefined,
    cookie: headers.get("cookie") ?? undefined,
  };
}

/** The gate has checked already. Asking again keeps a route shut under any other server. */
export async function contextOf(request: Request): Promise<Context> {
  const context = await sharedDoor()?.contextOf(loginHeaders(request));
  if (context) return context;
  throw refusal(NOT_SIGNED_IN.code, NOT_SIGNED_IN.message);
}

/* The gate's own answers. */

export function refused(error: ApiError): Answer {
  const challenge = error.code === "Unauthorized" && CHALLENGE;
  const headers = { ...NO_STORE, ...challenge, "content-type": "application/json" };
  return { status: STATUS_OF[error.code], headers, body: JSON.stringify(error) };
}

export function page(html: string, status = 401): Answer {
  const challenge = status === 401 && CHALLENGE;
  const headers = { ...NO_STORE, ...challenge, "content-type": "text/html; charset=utf-8" };
  return { status, headers, body: html };
}

export function redirect(location: string, cookies: string[]): Answer {
  return { status: 303, headers: { ...NO_STORE, location, "set-cookie": cookies }, body: "" };
}
