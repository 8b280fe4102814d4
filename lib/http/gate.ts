import type { IncomingHttpHeaders } from "node:http";
import { type ApiError, STATUS_OF } from "@/lib/contract/errors";
import { NO_STORE, NOT_SIGNED_IN } from "./answers";
import { findLogin, loginWithToken, signInCookie } from "./logins";
import { signInPage } from "./sign-in-page";

export interface Knock {
  method?: string;
  url?: string;
  headers: IncomingHttpHeaders;
}

/** What the gate answers itself, in place of letting a request through. */
export interface Answer {
  status: number;
  headers: Record<string, string>;
  body: string;
}

/** Any port: a tunnel may change it. Any other name could be one that its owner points here. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?$/i;
const CHALLENGE = { "www-authenticate": 'Bearer realm="Berth"' };

/** Runs before Next, for every request and upgrade. Undefined lets it through. */
export function gate({ method, url: target = "", headers }: Knock): Answer | undefined {
  if (!LOOPBACK_HOST.test(headers.host ?? "")) {
    return refusal({ code: "Forbidden", message: "Berth answers only as 127.0.0.1 or localhost." });
  }
  if (isFromElsewhere(headers)) {
    return refusal({ code: "Forbidden", message: "Berth takes no requests from other sites." });
  }
  if (!target.startsWith("/")) {
    return refusal({ code: "BadRequest", message: "The request must name a path." });
  }

  const url = new URL(`http://berth${target}`);
  const isApi = /^\/api(\/|$)/.test(url.pathname);
  const token = url.searchParams.get("token");
  url.searchParams.delete("token");
  if (token !== null && !isApi && method === "GET") return signIn(url, token.trim(), headers.host);
  if (findLogin(headers)) return undefined;
  return isApi ? refusal(NOT_SIGNED_IN) : askForToken(url, false);
}

/** Pages on other local ports count as the same site, so they too get the cookie sent along. */
function isFromElsewhere(headers: IncomingHttpHeaders): boolean {
  const { origin, host } = headers;
  if (origin !== undefined) return origin.toLowerCase() !== `http://${host}`.toLowerCase();
  // A script or an image is fetched without an Origin. Following a link is the user's own act.
  const site = headers["sec-fetch-site"];
  return (
    (site === "cross-site" || site === "same-site") && headers["sec-fetch-mode"] !== "navigate"
  );
}

/** The redirect takes the token out of the address bar. */
function signIn(url: URL, token: string, host: string | undefined): Answer {
  if (!loginWithToken(token)) return askForToken(url, true);
  // A browser would take a path that starts with two slashes for another host.
  const location = url.pathname.replace(/^\/+/, "/") + url.search;
  const headers = { ...NO_STORE, location, "set-cookie": signInCookie(host, token) };
  return { status: 303, headers, body: "" };
}

function askForToken(url: URL, wasRejected: boolean): Answer {
  const headers = { ...NO_STORE, ...CHALLENGE, "content-type": "text/html; charset=utf-8" };
  return { status: 401, headers, body: signInPage(url.searchParams, wasRejected) };
}

function refusal(error: ApiError): Answer {
  const challenge = error.code === "Unauthorized" && CHALLENGE;
  const headers = { ...NO_STORE, ...challenge, "content-type": "application/json" };
  return { status: STATUS_OF[error.code], headers, body: JSON.stringify(error) };
}

/** For every answer. Next starts its pages with inline scripts, and Monaco writes inline styles. */
export function securityHeaders(dev: boolean): Map<string, string> {
  const policy = [
    "default-src 'self'",
    `script-src 'self' 'unsafe-inline'${dev ? " 'unsafe-eval'" : ""}`,
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "font-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ];
  return new Map([
    ["content-security-policy", policy.join("; ")],
    ["cross-origin-opener-policy", "same-origin"],
    ["cross-origin-resource-policy", "same-origin"],
    ["referrer-policy", "same-origin"],
    ["x-content-type-options", "nosniff"],
  ]);
}
