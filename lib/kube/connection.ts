import { readFile } from "node:fs/promises";
import type { RequestOptions } from "node:https";
import { inBrackets, isLoopback } from "@/lib/model/address";

export interface Credentials {
  headers: Record<string, string | string[]>;
  tls: Pick<RequestOptions, "ca" | "cert" | "key" | "servername" | "rejectUnauthorized">;
}

/** How to reach one API server. */
export interface Connection {
  server: string;
  proxy?: string;
  /** It comes from the kubeconfig or the pod of whoever runs this process. Any other may not be link-local. */
  isOwn?: boolean;
  /** Asked again from time to time, since a credential plugin's answer expires. */
  credentials(): Promise<Credentials>;
}

export function tokenConnection(server: string, token: string, ca?: string): Connection {
  const credentials = { headers: { authorization: `Bearer ${token}` }, tls: { ca } };
  return { server, credentials: () => Promise.resolve(credentials) };
}

const POD_ACCOUNT = "/var/run/secrets/kubernetes.io/serviceaccount";

/** In a pod, the way to its own cluster. The token is read again each time, since it rotates. */
export function inClusterConnection(
  env = process.env,
  account = POD_ACCOUNT,
): Connection | undefined {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port } = env;
  if (!host || !port) return undefined;
  const server = `https://${inBrackets(host)}:${port}`;
  const read = async (file: string): Promise<string> =>
    (await readFile(`${account}/${file}`, "utf8")).trim();
  return {
    server,
    isOwn: true,
    credentials: async () =>
      tokenConnection(server, await read("token"), await read("ca.crt")).credentials(),
  };
}

export interface KubeconfigChoice {
  kubeconfig?: string;
  context?: string;
}

/** Reads a kubeconfig as kubectl does: the named file, else `KUBECONFIG`, else the home folder's. */
export async function kubeconfigConnection(
  choice: KubeconfigChoice,
): Promise<Connection & { namespace: string }> {
  // Offline commands never need it.
  const { KubeConfig } = await import("./kubeconfig-library");
  const config = new KubeConfig();
  if (choice.kubeconfig) config.loadFromFile(choice.kubeconfig);
  else config.loadFromDefault();
  // With no kubeconfig at all, the package makes up this context, for localhost:8080.
  if (config.getCurrentContext() === "loaded-context") {
    throw new Error("No kubeconfig was found. Pass --kubeconfig, or set KUBECONFIG.");
  }

  const name = choice.context ?? config.getCurrentContext();
  config.setCurrentContext(name);
  const context = config.getContextObject(name);
  const cluster = config.getCurrentCluster();
  if (!context || !cluster) throw new Error(`The kubeconfig has no context "${name ?? ""}".`);
  // The package refuses plain HTTP without this. On loopback, as behind `kubectl proxy`, nobody can listen in.
  const address = URL.parse(cluster.server);
  if (address?.protocol === "http:" && isLoopback(address.hostname))
    Object.assign(cluster, { skipTLSVerify: true });

  return {
    server: cluster.server,
    proxy: cluster.proxyUrl,
    isOwn: true,
    namespace: context.namespace ?? "default",
    async credentials() {
      const options: RequestOptions = {};
      await config.applyToHTTPSOptions(options);
      const { ca, cert, key, rejectUnauthorized } = options;
      return {
        headers: { ...options.headers } as Record<string, string>,
        tls: { ca, cert, key, rejectUnauthorized, servername: cluster.tlsServerName },
      };
    },
  };
}
