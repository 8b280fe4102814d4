import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import { refused } from "./answers";
import type { Answer, Door } from "./door";

/** Runs before Next, for every request and upgrade. Undefined lets it through. */
export async function gate(door: Door, request: IncomingMessage): Promise<Answer | undefined> {
  const { url: target = "", headers } = request;
  const origin = door.originAt(headers.host ?? "");
  if (!origin)
    return refused({ code: "Forbidden", message: `Berth answers only as ${door.names}.` });
  if (isFromElsewhere(headers, origin))
    return refused({ code: "Forbidden", message: "Berth takes no requests from other sites." });
  if (!target.startsWith("/"))
    return refused({ code: "BadRequest", message: "The request must name a path." });
  return door.admit(request, new URL(`http://berth${target}`));
}

/** Pages on other ports and sibling hosts count as the same site, so they too get the cookie sent along. */
function isFromElsewhere(headers: IncomingHttpHeaders, own: string): boolean {
  if (headers.origin !== undefined) return headers.origin.toLowerCase() !== own.toLowerCase();
  // A script or an image is fetched without an Origin. Following a link is the user's own act.
  const site = headers["sec-fetch-site"];
  return (
    (site === "cross-site" || site === "same-site") && headers["sec-fetch-mode"] !== "navigate"
  );
}
