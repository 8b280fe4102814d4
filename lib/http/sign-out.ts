import { contextOf, failure, loginHeaders, NO_STORE } from "./answers";
import { sharedDoor } from "./door";

/** The route of the endpoint `signOut`. It is about cookies, so it has no use case. */
export async function signOut(request: Request): Promise<Response> {
  try {
    await contextOf(request);
    const { cookies = [], provider } = (await sharedDoor()?.signOut(loginHeaders(request))) ?? {};
    const headers = new Headers(NO_STORE);
    for (const cookie of cookies) headers.append("set-cookie", cookie);
    return Response.json({ provider }, { headers });
  } catch (error) {
    return failure(error, request);
  }
}
