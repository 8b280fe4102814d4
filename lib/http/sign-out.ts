import { failure, loginOf, NO_STORE, NOT_SIGNED_IN } from "./answers";
import { signOutCookie } from "./logins";

/** Makes the browser forget its launch token. The token itself stays valid. */
export function signOut(request: Request): Response {
  if (!loginOf(request)) return failure(NOT_SIGNED_IN);
  const cookie = signOutCookie(request.headers.get("host") ?? undefined);
  return new Response(null, { status: 204, headers: { ...NO_STORE, "set-cookie": cookie } });
}
