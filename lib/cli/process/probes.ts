import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Logger } from "pino";
import type { ClusterCaches, Fleet } from "@/lib/fleet/fleet";
import type { Lifetime } from "./lifetime";
import type { MetricsFlags } from "../flags/operation";

export interface Probes {
  /** The start is over. */
  ready(fleet: Fleet | ClusterCaches, consolePort?: number): void;
}

/**
 * Serves probes and metrics on a port of their own. A process that cannot read the hub stays live and
 * ready: a restart would not help, and its console is what says so.
 */
export async function serveProbes(
  { signal, defer }: Lifetime,
  { metricsListen }: MetricsFlags,
  log: Logger,
): Promise<Probes | undefined> {
  if (!metricsListen) return undefined;
  const { countRequests, createRegistry, measureHub } = await import("./metrics");
  const registry = createRegistry();
  let isReady = false;

  async function answer(path: string | undefined): Promise<[status: number, text: string]> {
    if (path === "/metrics") return [200, await registry.metrics()];
    if (path === "/livez") return [200, "ok\n"];
    if (path !== "/readyz") return [404, "There are /metrics, /livez and /readyz.\n"];
    if (signal.aborted) return [503, "stopping\n"];
    return isReady ? [200, "ok\n"] : [503, "starting\n"];
  }

  const server = createServer((request, response) => {
    void answer(request.url?.split("?")[0]).then(([status, text]) =>
      response.writeHead(status, { "content-type": registry.contentType }).end(text),
    );
  });
  await once(server.listen(metricsListen), "listening");
  defer(() => server.close());
  log.info({ port: (server.address() as AddressInfo).port }, "Probes and metrics are served.");
  return {
    ready(fleet, consolePort) {
      measureHub(registry, fleet);
      if (consolePort) countRequests(registry, consolePort);
      isReady = true;
    },
  };
}
