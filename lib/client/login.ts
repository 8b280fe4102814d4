import { create } from "zustand";
import * as contract from "@/lib/contract/session";
import { call } from "./call";

/** Undefined while signed in. `provider` is where the user can sign out of the identity provider too. */
export const useSignedOut = create<{ provider?: string } | undefined>(() => undefined);

export function markSignedOut(): void {
  useSignedOut.setState((known) => known ?? {}, true);
}

const SIGN_OUTS = "berth-sign-outs";

/** Hears of a sign-out in any tab, but not of a session that only runs out. */
export function onSignOut(listener: () => void): void {
  new BroadcastChannel(SIGN_OUTS).onmessage = listener;
}

export async function signOut(): Promise<void> {
  useSignedOut.setState(await call(contract.signOut, {}), true);
  new BroadcastChannel(SIGN_OUTS).postMessage("");
}
