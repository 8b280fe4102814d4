import { stringify } from "yaml";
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

/** A kubeconfig with one context for each entry. The first is the current one. */
export function renderKubeconfig(contexts: ClusterAccess[]): string {
  return stringify(
    {
      apiVersion: "v1",
      kind: "Config",
      "current-context": contexts[0]?.name,
      contexts: contexts.map(({ name }) => ({ name, context: { cluster: name, user: name } })),
      clusters: contexts.map(({ name, server, ca }) => ({
        name,
        cluster: { server, "certificate-authority-data": btoa(ca) },
      })),
      users: contexts.map(({ name, token }) => ({ name, user: { token } })),
    },
    { lineWidth: 0 },
  );
}
