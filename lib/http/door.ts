import type { IncomingMessage } from "node:http";
import type { Context } from "@/lib/service/context";

/** The request headers that carry a login. */
export interface LoginHeaders {
  host?: string;
  authorization?: string;
  cookie?: string;
}

/** What the gate answers itself, in place of letting a request through. */
export interface Answer {
  status: number;
  headers: Record<string, string | string[]>;
  body: string;
}

/** A way to sign in: launch tokens for one person, or team mode. */
export interface Door {
  /** The console's own origin, if it answers to this Host header. */
  originAt(host: string): string | undefined;
  /** The names that it answers to, in words. */
  names: string;
  /** Signs a visitor in, or asks them to. Undefined lets the request through. */
  admit(request: IncomingMessage, url: URL): Promise<Answer | undefined>;
  contextOf(headers: LoginHeaders): Promise<Context | undefined>;
  /** `provider` is where the user can sign out of the identity provider too. */
  signOut(headers: LoginHeaders): Promise<{ cookies: string[]; provider?: string }>;
}

/** What the process shares with its routes. */
export interface Shared {
  door: Door;
  /** Hears of errors that are Berth's own fault. */
  onError(error: unknown): void;
}

// Next gives routes their own copy of every module, so a variable here would not reach them.
const SHARED = Symbol.for("berth.http");
const holder = globalThis as { [SHARED]?: Shared };

export function share(shared: Shared | undefined): void {
  holder[SHARED] = shared;
}

export function sharedDoor(): Door | undefined {
  return holder[SHARED]?.door;
}

export function reportError(error: unknown): void {
  holder[SHARED]?.onError(error);
}

export function bearerIn({ authorization = "" }: LoginHeaders): string | undefined {
  return /^Bearer +(\S+)$/i.exec(authorization)?.[1];
}

export function isApi({ pathname }: URL): boolean {
  return /^\/api(\/|$)/.test(pathname);
}

/** Any port: a tunnel may change it. Any other name could be one that its owner points here. */
export function isLoopback(host: string): boolean {
  return /^(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?$/i.test(host);
}

/** Where to go after signing in. It is always on this server. */
export function localPath(target: string): string {
  const { pathname, search } = new URL(`http://berth/${target}`);
  // A browser would take a path that starts with two slashes for another host.
  return pathname.replace(/^\/+/, "/") + search;
}
