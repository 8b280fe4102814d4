import { type ApiError, STATUS_OF } from "@/lib/contract/errors";
import { findLogin, type Login } from "./logins";

export const NO_STORE = { "cache-control": "no-store" };

export const NOT_SIGNED_IN: ApiError = {
  code: "Unauthorized",
  message: "Sign in with the address that Berth printed, or send its token as a bearer token.",
};

export function failure(error: ApiError): Response {
  return Response.json(error, { status: STATUS_OF[error.code], headers: NO_STORE });
}

/** The gate has checked already. Asking again keeps a route shut under any other server. */
export function loginOf({ headers }: Request): Login | undefined {
  return findLogin({
    host: headers.get("host") ?? undefined,
    authorization: headers.get("authorization") ?? undefined,
    cookie: headers.get("cookie") ?? undefined,
  });
}
