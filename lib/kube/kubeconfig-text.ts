import { toYaml } from "@/lib/model/yaml-write";
import { base64 } from "./base64";
import type { Connection } from "./connection";
import type { PushAccess } from "./push-access";

/** The first line of the file that `berth join` writes. */
export const AGENT_HEADING = "# The hub's credential for one berth agent. Keep it private.\n";

interface Context {
  name: string;
  namespace?: string;
  cluster: object;
  user: object;
}

function textOf(contexts: Context[]): string {
  return toYaml({
    apiVersion: "v1",
    kind: "Config",
    "current-context": contexts[0]?.name,
    contexts: contexts.map(({ name, namespace }) => ({
      name,
      context: { cluster: name, user: name, namespace },
    })),
    clusters: contexts.map(({ name, cluster }) => ({ name, cluster })),
    users: contexts.map(({ name, user }) => ({ name, user })),
  });
}

function pemData(pem: unknown): string | undefined {
  return pem ? base64([pem].flat().join("\n")) : undefined;
}

/** One context for each token. The first is the current one. */
export function tokenKubeconfig(
  contexts: (PushAccess & Pick<Context, "name" | "namespace">)[],
): string {
  return textOf(
    contexts.map(({ name, namespace, server, ca, token }) => ({
      name,
      namespace,
      cluster: { server, "certificate-authority-data": pemData(ca) },
      user: { token },
    })),
  );
}

/** For the agent of the cluster in this hub namespace. */
export function agentKubeconfigOf(access: PushAccess, namespace: string): string {
  return AGENT_HEADING + tokenKubeconfig([{ ...access, name: "hub", namespace }]);
}

/** A kubeconfig that holds the connection's present credentials, and names no file or command. */
export async function kubeconfigFor(connection: Connection): Promise<string> {
  const { headers, tls } = await connection.credentials();
  const header = (name: string): string | undefined =>
    Object.entries(headers)
      .find(([key]) => key.toLowerCase() === name)?.[1]
      .toString();
  const isUnverified = tls.rejectUnauthorized === false;
  const cluster = {
    server: connection.server,
    "proxy-url": connection.proxy,
    "tls-server-name": tls.servername,
    "insecure-skip-tls-verify": isUnverified,
    "certificate-authority-data": isUnverified ? undefined : pemData(tls.ca),
  };
  const user = {
    token: header("authorization")?.replace(/^Bearer /, ""),
    as: header("impersonate-user"),
    "client-certificate-data": pemData(tls.cert),
    "client-key-data": pemData(tls.key),
  };
  return textOf([{ name: "member", cluster, user }]);
}
