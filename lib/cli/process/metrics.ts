import { subscribe } from "node:diagnostics_channel";
import type { ServerResponse } from "node:http";
import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from "prom-client";
import { tallyOf } from "@/lib/engine/delivery/health";
import { clusterOf } from "@/lib/engine/placement/cluster";
import { Fleet, type ClusterCaches } from "@/lib/fleet/fleet";
import { groupBy } from "@/lib/model/collections";
import { CONDITION } from "@/lib/model/maintenance";
import { type Reconciled, RECONCILED } from "@/lib/reconcile/runtime";
import { storedHealth } from "@/lib/service/standings";

/** No metric names an app, a cluster or a user, since they are served without a login. */
export function createRegistry(): Registry {
  const registry = new Registry();
  const registers = [registry];
  collectDefaultMetrics({ register: registry });
  const runs = new Histogram({
    name: "berth_reconcile_seconds",
    help: "Runs of each controller, by how they ended.",
    labelNames: ["controller", "result"],
    buckets: [0.01, 0.05, 0.25, 1, 5, 30],
    registers,
  });
  subscribe(RECONCILED, (message) => {
    const { seconds, ...labels } = message as Reconciled;
    runs.observe(labels, seconds);
  });
  return registry;
}

export function countRequests(registry: Registry, consolePort: number): void {
  const requests = new Counter({
    name: "berth_http_requests_total",
    help: "The console's answers, by status.",
    labelNames: ["code"],
    registers: [registry],
  });
  subscribe("http.server.response.finish", (message) => {
    const { response } = message as { response: ServerResponse };
    if (response.req.socket.localPort === consolePort) requests.inc({ code: response.statusCode });
  });
}

export function measureHub(registry: Registry, fleet: Fleet | ClusterCaches): void {
  const gauge = (name: string, help: string, read: () => number): unknown =>
    new Gauge({
      name,
      help,
      registers: [registry],
      collect() {
        this.set(read());
      },
    });
  // Unknown is not zero, so a count is left out while the hub cannot be read.
  const counts = (name: string, help: string, label: string, read: () => object): unknown =>
    new Gauge({
      name,
      help,
      labelNames: [label],
      registers: [registry],
      collect() {
        this.reset();
        if (fleet.stale.length > 0) return;
        for (const [key, count] of Object.entries(read()))
          this.set({ [label]: key }, Number(count));
      },
    });

  gauge(
    "berth_hub_stale_kinds",
    "Kinds that cannot be read from the hub.",
    () => fleet.stale.length,
  );
  counts("berth_clusters", "Clusters, by health.", "health", () =>
    tallyOf(fleet.state.clusters.all().map((cluster) => clusterOf(cluster).health)),
  );
  if (!(fleet instanceof Fleet)) return;
  const { clusters, subscriptions } = fleet.state;
  gauge("berth_leader", "1 while this replica holds the Lease.", () =>
    Number(fleet.election?.holds ?? 0),
  );
  counts("berth_subscriptions", "Subscriptions, by health.", "health", () =>
    tallyOf(subscriptions.all().map(storedHealth)),
  );
  counts(
    "berth_failovers",
    "Clusters, by the reason of their condition FailedOver.",
    "reason",
    () => {
      const conditions = clusters.all().flatMap(({ status }) => status?.conditions ?? []);
      const own = conditions.filter(({ type }) => type === CONDITION.failedOver);
      return Object.fromEntries(
        [...groupBy(own, ({ reason }) => reason)].map(([reason, { length }]) => [reason, length]),
      );
    },
  );
}
