import { hash, timingSafeEqual } from "node:crypto";
import { parse, serialize } from "cookie";
import type { Account } from "@/lib/service/accounts";
import { NOT_SIGNED_IN, page, redirect, refused } from "./answers";
import { bearerIn, type Door, isApi, isLoopback, localPath, type LoginHeaders } from "./door";
import { launchPage } from "./sign-in-page";

/** A launch token, and as whom its holder acts. */
export interface Login {
  token: string;
  account: Account;
}

const COOKIE = { httpOnly: true, sameSite: "lax", path: "/" } as const;

/** For one person on loopback, who signs in with a token that Berth has printed. */
export function launchDoor(logins: Login[]): Door {
  /** Compares hashes, so that the time taken tells neither a token's length nor its start. */
  function loginWith(token: string): Login | undefined {
    const offered = hash("sha256", token, "buffer");
    return logins.filter((login) =>
      timingSafeEqual(hash("sha256", login.token, "buffer"), offered),
    )[0];
  }

  function loginIn(headers: LoginHeaders): Login | undefined {
    const token = bearerIn(headers) ?? parse(headers.cookie ?? "")[cookieName(headers)];
    return token ? loginWith(token) : undefined;
  }

  return {
    names: "127.0.0.1 or localhost",
    originAt: (host) => (isLoopback(host) ? `http://${host}` : undefined),
    async admit({ method, headers }, url) {
      const token = url.searchParams.get("token")?.trim();
      url.searchParams.delete("token");
      if (token !== undefined && !isApi(url) && method === "GET") {
        if (!loginWith(token)) return page(launchPage(url.searchParams, true));
        // The redirect takes the token out of the address bar.
        const cookie = serialize(cookieName(headers), token, COOKIE);
        return redirect(localPath(url.pathname + url.search), [cookie]);
      }
      if (loginIn(headers)) return undefined;
      return isApi(url) ? refused(NOT_SIGNED_IN) : page(launchPage(url.searchParams, false));
    },
    contextOf: async (headers) => loginIn(headers)?.account(),
    // The browser forgets the token, which itself stays valid.
    signOut: async (headers) => ({
      cookies: [serialize(cookieName(headers), "", { ...COOKIE, maxAge: 0 })],
    }),
  };
}

/** Browsers share cookies between ports, so two consoles on one machine need two names. */
function cookieName({ host = "" }: LoginHeaders): string {
  return `berth-${/:(\d+)$/.exec(host)?.[1] ?? "80"}`;
}
