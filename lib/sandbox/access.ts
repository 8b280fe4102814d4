import { KubeClient } from "@/lib/kube/client";
import { tokenConnection } from "@/lib/kube/connection";
import type { ClusterSettings } from "./settings";

/** How to reach one cluster as one user. */
export interface ClusterAccess {
  name: string;
  server: string;
  /** As PEM. */
  ca: string;
  token: string;
}

export function adminAccess({ name, port, tokens }: ClusterSettings, ca: string): ClusterAccess {
  return { name, server: `https://127.0.0.1:${port}`, ca, token: tokens.admin };
}

export function connect({ server, token, ca }: ClusterAccess): KubeClient {
  return new KubeClient(tokenConnection(server, token, ca));
}
