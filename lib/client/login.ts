import { z } from "zod";
import { create } from "zustand";
import { post } from "@/lib/contract/endpoint";
import { call } from "./call";

export const useSignedOut = create<boolean>(() => false);

export function markSignedOut(): void {
  useSignedOut.setState(true);
}

export async function signOut(): Promise<void> {
  await call(post("/api/signout", z.object({}), z.unknown()), {});
  markSignedOut();
}
