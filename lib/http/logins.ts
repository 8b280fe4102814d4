import { createHash, timingSafeEqual } from "node:crypto";
import { parse, serialize } from "cookie";
import type { Context } from "@/lib/service/context";

/** A launch token, and as whom its holder acts. */
export interface Login {
  token: string;
  context: Context;
}

/** What the process shares with its routes. */
export interface Shared {
  logins: Login[];
  /** Hears of errors that are Berth's own fault. */
  onError(error: unknown): void;
}

/** The request headers that carry a login. */
export interface LoginHeaders {
  host?: string;
  authorization?: string;
  cookie?: string;
}

// Next gives routes their own copy of every module, so a variable here would not reach them.
const SHARED = Symbol.for("berth.http");
const holder = globalThis as { [SHARED]?: Shared };

export function share(shared: Shared | undefined): void {
  holder[SHARED] = shared;
}

export function reportError(error: unknown): void {
  holder[SHARED]?.onError(error);
}

/** Compares hashes, so that the time taken tells neither a token's length nor its start. */
export function loginWithToken(token: string): Login | undefined {
  const offered = hash(token);
  return holder[SHARED]?.logins.filter((login) => timingSafeEqual(hash(login.token), offered))[0];
}

export function findLogin({ host, authorization, cookie }: LoginHeaders): Login | undefined {
  const bearer = /^Bearer +(\S+)$/i.exec(authorization ?? "")?.[1];
  const token = bearer ?? parse(cookie ?? "")[cookieName(host)];
  return token ? loginWithToken(token) : undefined;
}

const COOKIE = { httpOnly: true, sameSite: "lax", path: "/" } as const;

export function signInCookie(host: string | undefined, token: string): string {
  return serialize(cookieName(host), token, COOKIE);
}

export function signOutCookie(host: string | undefined): string {
  return serialize(cookieName(host), "", { ...COOKIE, maxAge: 0 });
}

/** Browsers share cookies between ports, so two consoles on one machine need two names. */
function cookieName(host = ""): string {
  return `berth-${/:(\d+)$/.exec(host)?.[1] ?? "80"}`;
}

function hash(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}
