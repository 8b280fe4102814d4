import { generateKeyPairSync } from "node:crypto";
import { createAuthority } from "@/lib/kube/authority";

/** As PEM. */
export interface ServingIdentity {
  ca: string;
  certificate: string;
  key: string;
}

/** A certificate for loopback. Its authority's key is dropped, so it can never sign another. */
export async function createServingIdentity(): Promise<ServingIdentity> {
  const { ca, issue } = await createAuthority("Berth sandbox");
  const { cert, key } = await issue(["127.0.0.1", "localhost"]);
  return { ca, certificate: cert, key };
}

/** A key that signs service account tokens. */
export function createSigningKey(): string {
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  return privateKey.export({ type: "sec1", format: "pem" }).toString();
}
