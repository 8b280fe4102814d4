import { setTimeout as sleep } from "node:timers/promises";
import { holderOf, isAllowed, waitForTurn } from "@/lib/engine/duty";
import { unsupportedOn } from "@/lib/engine/support";
import { putStatus } from "@/lib/kube/cached-writes";
import { KubeClient } from "@/lib/kube/client";
import type { Connection } from "@/lib/kube/connection";
import { scopeWithin } from "@/lib/kube/scope";
import type { Next, WorkQueue } from "@/lib/kube/work-queue";
import { keyOf } from "@/lib/model/object";
import type { ManagedCluster } from "@/lib/model/resources";
import { listenForBeats } from "../heard";
import { type AgentRuntime, queueFor, whenFresh } from "../runtime";
import { Agent } from "./agent";
import { type Readiness, reportStatus } from "./reporter";
import { wireAgents } from "./wiring";

const RESIGN_MS = 4000;

/** How to reach a member. An agent starts afresh when `id` changes. */
export interface Way {
  id: string;
  connection: Connection;
}

/** The way, or why there is none. Undefined while that is not known: a running agent carries on. */
export type FindWay = (cluster: ManagedCluster, isRunning: boolean) => Way | Readiness | undefined;

/** Keeps an agent running for each cluster while it is this side's turn to serve it. */
export class Shifts {
  private readonly agents = new Map<string, Agent>();
  private readonly runs = new Map<string, { id: string; stop(resign?: boolean): Promise<void> }>();
  private readonly heardAt: (cluster: string) => number;
  private readonly queue: WorkQueue;

  constructor(
    private readonly runtime: AgentRuntime,
    private readonly findWay: FindWay,
  ) {
    const { fleet, signal } = runtime;
    this.heardAt = listenForBeats(fleet);
    this.queue = queueFor(runtime, "agents", (key) => this.reconcile(key), { concurrency: 4 });
    wireAgents(fleet, this.agents);
    fleet.state.clusters.onChange((now, before) =>
      [now ?? before].forEach((cluster) => cluster && this.review(cluster)),
    );
    whenFresh(runtime, () => {
      fleet.state.clusters.all().forEach((cluster) => this.review(cluster));
      for (const key of this.runs.keys()) this.queue.add(key);
    });
    signal.addEventListener("abort", () => this.runs.forEach((run) => void run.stop()));
  }

  review({ metadata }: ManagedCluster): void {
    this.queue.add(keyOf(metadata));
  }

  private async reconcile(key: string): Promise<Next | void> {
    const { fleet, side } = this.runtime;
    if (!fleet.fresh) return;
    const cluster = fleet.state.clusters.get(key);
    if (!cluster) return this.end(key);
    if (!isAllowed(cluster, side)) return this.handOver(cluster);
    const afterMs = waitForTurn(cluster, side, this.heardAt(key), Date.now());
    if (afterMs > 0) return this.end(key).then(() => ({ afterMs }));

    const way = refusalOf(cluster) ?? this.findWay(cluster, this.runs.has(key));
    if (!way || ("id" in way && way.id === this.runs.get(key)?.id)) return;
    await this.end(key, !("id" in way));
    if ("id" in way) this.begin(key, way);
    else await reportStatus(this.runtime, key, way);
  }

  private async handOver(cluster: ManagedCluster): Promise<void> {
    const { fleet, side } = this.runtime;
    await this.end(keyOf(cluster.metadata));
    if (holderOf(cluster) !== side) return;
    await putStatus(fleet.state.clusters, cluster, { ...cluster.status, appPusher: undefined });
  }

  private begin(key: string, { id, connection }: Way): void {
    if (this.runtime.signal.aborted) return;
    const controller = scopeWithin();
    const client = new KubeClient(connection);
    const mayReport = (cluster: ManagedCluster): boolean =>
      isAllowed(cluster, this.runtime.side) &&
      waitForTurn(cluster, this.runtime.side, this.heardAt(key), Date.now()) === 0;
    const runtime = { ...this.runtime, signal: controller.signal };
    const agent = new Agent(runtime, key, client, mayReport);
    void agent.start();
    const stop = async (resign = false): Promise<void> => {
      controller.abort();
      // The member may be out of reach, or may have revoked the token.
      if (resign)
        await Promise.race([
          agent.resign().catch(() => undefined),
          sleep(RESIGN_MS, undefined, { ref: false }),
        ]);
      return client.close();
    };
    this.agents.set(key, agent);
    this.runs.set(key, { id, stop });
  }

  /** `resign` is false where another agent of this process takes over. */
  private async end(key: string, resign = true): Promise<void> {
    const run = this.runs.get(key);
    this.runs.delete(key);
    this.agents.delete(key);
    await run?.stop(resign);
  }
}

function refusalOf(cluster: ManagedCluster): Readiness | undefined {
  const [unsupported] = unsupportedOn(cluster);
  return unsupported && { status: "False", reason: "Unsupported", message: unsupported.message };
}
