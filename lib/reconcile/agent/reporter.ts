import { withCondition } from "@/lib/engine/conditions";
import { ownedBy } from "@/lib/engine/delivery/metadata";
import { boundUid, strangerIn } from "@/lib/engine/membership";
import { inventoryOf, statisticsOf } from "@/lib/engine/nodes/inventory";
import { put, putStatus } from "@/lib/kube/cached-writes";
import type { KubeClient } from "@/lib/kube/client";
import { isKubeError } from "@/lib/kube/errors";
import type { Informer } from "@/lib/kube/informer";
import type { Next, WorkQueue } from "@/lib/kube/work-queue";
import { sameJson } from "@/lib/model/digest";
import { messageOf } from "@/lib/model/errors";
import type { Condition } from "@/lib/model/kinds/fields";
import { type AnyObject } from "@/lib/model/object";
import {
  clusterInventories,
  type ClusterInventory,
  type ClusterStatus,
  type ManagedCluster,
} from "@/lib/model/resources";
import { timestamp } from "@/lib/model/time";
import { type AgentRuntime, queueFor } from "../runtime";
import type { Member } from "./member";

const PROBE_TIMEOUT_MS = 10_000;
/** Pods come and go in bursts, and each report rewrites the whole inventory. */
const INVENTORY_DELAY_MS = 1000;
const RETRY_MS = 2000;

export type Readiness = Pick<Condition, "status" | "reason" | "message">;

/** Writes a cluster's Ready condition, and any other news, over its last status. */
export async function reportStatus(
  { fleet }: Pick<AgentRuntime, "fleet">,
  key: string,
  ready: Readiness,
  news: ClusterStatus = {},
): Promise<void> {
  const cluster = fleet.state.clusters.get(key);
  if (!cluster) return;
  const conditions = withCondition(
    cluster.status?.conditions,
    { type: "Ready", ...ready },
    Date.now(),
  );
  await putStatus(fleet.state.clusters, cluster, { ...cluster.status, ...news, conditions });
}

/** What a Reporter needs of its agent. */
export interface Reported {
  /** Readies the agent to deliver. If that fails, the cluster is not ready, for the same reason. */
  prepare(): Promise<void>;
  /** False once the cluster is another agent's to report on. */
  mayReport(cluster: ManagedCluster): boolean;
  /** The hub has stored a heartbeat that was sent at this time. */
  onBeat(sentAt: number): void;
  /** Its own part of the ClusterInventory. */
  findings(): Partial<ClusterInventory["spec"]>;
  /** Resolves once those are known, so that a restart blanks none of them. */
  whenKnown(): Promise<void>;
}

/** Sends a cluster's heartbeats, and keeps its ClusterInventory current. */
export class Reporter {
  private readonly nodes: Informer<AnyObject>;
  private readonly pods: Member["causes"]["pods"];
  private readonly namespaces: Informer<AnyObject>;
  private readonly client: KubeClient;
  private queue?: WorkQueue;
  private inventoryTimer?: NodeJS.Timeout;

  constructor(
    private readonly runtime: AgentRuntime,
    private readonly key: string,
    member: Member,
    private readonly agent: Reported,
  ) {
    this.client = member.client;
    this.nodes = member.nodes;
    this.pods = member.causes.pods;
    this.namespaces = member.namespaces;
  }

  async start(): Promise<void> {
    const caches = [this.nodes, this.pods, this.namespaces];
    const run = (task: string): Promise<Next | void> =>
      task === "heartbeat" ? this.beat() : this.publishInventory();
    const queue = queueFor(
      { ...this.runtime, log: this.runtime.log.child({ cluster: this.key }) },
      "reporter",
      run,
      { concurrency: 2 },
    );
    await Promise.all(caches.map((cache) => cache.start(this.runtime.signal)));
    for (const cache of caches) {
      cache.onChange(
        (now, before) =>
          (now && before && "facts" in now && sameJson(now.facts, before.facts)) ||
          this.inventorySoon(),
      );
      // A watch that breaks is the first sign of an outage, long before the next beat is due.
      cache.onHealthChange(() => this.reportNow());
    }
    this.queue = queue;
    this.reportNow();
  }

  inventorySoon(): void {
    this.inventoryTimer ??= setTimeout(() => {
      this.inventoryTimer = undefined;
      this.queue?.add("inventory");
    }, INVENTORY_DELAY_MS).unref();
  }

  private reportNow(): void {
    this.queue?.add("inventory");
    this.queue?.add("heartbeat");
  }

  /** Why this is not the member that its cluster stands for. It then gets no heartbeat, and so no deliveries. */
  private stranger(cluster: ManagedCluster): string | undefined {
    return strangerIn(cluster, this.runtime.side, this.memberUid());
  }

  private memberUid(): string | undefined {
    return this.namespaces.get("kube-system")?.metadata.uid;
  }

  private async beat(): Promise<Next> {
    const { heartbeatMs } = this.runtime.settings;
    const { ready, news } = await this.probe();
    if (this.runtime.signal.aborted) return undefined;
    const cluster = this.runtime.fleet.state.clusters.get(this.key);
    if (cluster && this.agent.mayReport(cluster)) {
      const sentAt = Date.now();
      await reportStatus(this.runtime, this.key, ready, news);
      if (news) this.agent.onBeat(sentAt);
    }
    // The hub accepts a new member a moment after its first inventory.
    const retryMs = ready.reason === "UnknownMember" ? RETRY_MS / 4 : RETRY_MS;
    return { afterMs: ready.status === "True" ? heartbeatMs : Math.min(heartbeatMs, retryMs) };
  }

  private async probe(): Promise<{ ready: Readiness; news?: ClusterStatus }> {
    const signal = AbortSignal.timeout(PROBE_TIMEOUT_MS);
    const passes = (path: string): Promise<boolean> =>
      this.client.text({ path, signal }).then(
        () => true,
        (error: unknown) => (isKubeError(error, 500) ? false : Promise.reject(error as Error)),
      );
    try {
      const [version, livez, readyz] = await Promise.all([
        this.client.json<{ gitVersion: string; platform: string }>({ path: "/version", signal }),
        passes("/livez"),
        passes("/readyz"),
      ]);
      const news = {
        ...this.statistics(),
        k8sVersion: version.gitVersion,
        platform: version.platform,
        livez,
        readyz,
        healthz: livez,
      };
      const cluster = this.runtime.fleet.state.clusters.get(this.key);
      const message = cluster && this.stranger(cluster);
      if (message) return { ready: { status: "False", reason: "UnknownMember", message } };
      if (!readyz)
        return {
          ready: {
            status: "False",
            reason: "NotReady",
            message: "Its API server says that it is not ready.",
          },
          news,
        };
      await this.agent.prepare();
      return { ready: { status: "True", reason: "Ready", message: "" }, news };
    } catch (error) {
      const isSilent = isKubeError(error, 0);
      return {
        ready: {
          status: isSilent ? "Unknown" : "False",
          reason: isSilent ? "Unreachable" : "Refused",
          message: messageOf(error),
        },
      };
    }
  }

  private statistics(): ClusterStatus {
    return {
      ...(this.nodes.fresh && this.pods.fresh && statisticsOf(this.nodes.all(), this.pods.all())),
      lastObservedTime: timestamp(Date.now()),
      heartbeatFrequencySeconds: Math.ceil(this.runtime.settings.heartbeatMs / 1000),
      apiserverURL: this.client.server,
      appPusher: this.runtime.side === "Push",
    };
  }

  /** It runs again with each beat, since a workload can become a delivered one with no change to its pods. */
  private async publishInventory(): Promise<Next> {
    await this.agent.whenKnown();
    const { clusters, descriptions, inventories } = this.runtime.fleet.state;
    const cluster = clusters.get(this.key);
    if (!cluster || !this.nodes.fresh || !this.pods.fresh || !this.namespaces.fresh) return;
    if (boundUid(cluster) && this.stranger(cluster)) return;
    const { apiVersion, kind } = clusterInventories;
    const { name, namespace } = cluster.metadata;
    const namespaces = this.namespaces.all().map(({ metadata }) => metadata.name);
    const isDelivered = (workload: string): boolean =>
      descriptions.by("object", `${this.key} ${workload}`).length > 0;
    const spec = inventoryOf(
      this.nodes.all(),
      (node) => this.pods.by("node", node),
      namespaces,
      isDelivered,
    );
    await put(inventories, {
      apiVersion,
      kind,
      metadata: { name, namespace, ownerReferences: ownedBy(cluster) },
      spec: { ...spec, ...this.agent.findings(), memberUid: this.memberUid() },
    });
    return { afterMs: this.runtime.settings.heartbeatMs };
  }
}
