import type { Connection } from "../connection";

function base64(pem: unknown): string | undefined {
  return pem ? Buffer.from([pem].flat().join("\n")).toString("base64") : undefined;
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
    "certificate-authority-data": isUnverified ? undefined : base64(tls.ca),
  };
  const user = {
    token: header("authorization")?.replace(/^Bearer /, ""),
    as: header("impersonate-user"),
    "client-certificate-data": base64(tls.cert),
    "client-key-data": base64(tls.key),
  };
  const name = "member";
  return JSON.stringify({
    apiVersion: "v1",
    kind: "Config",
    "current-context": name,
    contexts: [{ name, context: { cluster: name, user: name } }],
    clusters: [{ name, cluster }],
    users: [{ name, user }],
  });
}
