import { lookup } from "node:dns";
import type { LookupFunction } from "node:net";
import { barToResolved } from "@/lib/model/address";

/** The addresses are checked where they are used, so that a name cannot change its answer in between. */
export const checkedLookup: LookupFunction = (hostname, options, done) =>
  lookup(hostname, options, (error, found, family) => {
    if (error) return done(error, found, family);
    const addresses = typeof found === "string" ? [found] : found.map(({ address }) => address);
    const bar = addresses.map(barToResolved).find(Boolean);
    done(bar ? new Error(bar) : null, found, family);
  });
