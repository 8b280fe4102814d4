import { ruleOf } from "@/lib/engine/nodes/rules";
import { reportRules } from "@/lib/engine/nodes/rules-report";
import { pushAccountOn } from "@/lib/kube/credentials";
import { Informer } from "@/lib/kube/informer";
import { CHARGE, holdLease, type Lease, leases, releaseLease } from "@/lib/kube/lease";
import { scopeWithin } from "@/lib/kube/scope";
import { sharedCall } from "@/lib/kube/shared-call";
import type { Next, WorkQueue } from "@/lib/kube/work-queue";
import { digest, sha256 } from "@/lib/model/digest";
import { messageOf } from "@/lib/model/errors";
import { type AnyObject, keyOf, parseKey } from "@/lib/model/object";
import {
  type ClusterInventory,
  nodeKindOf,
  nodeKinds,
  type RulesReport,
} from "@/lib/model/resources";
import { type AgentRuntime, queueFor } from "../../runtime";
import type { Member } from "../member";
import { removeConfiguration } from "../webhook/configuration";
import { abandonPlacement } from "./architectures/placement";
import { startNodeControllers } from "./controllers";
import { abandonPacking } from "./groups";
import { type NodeController, NodePolicies } from "./site";

const HUB = "berth.dev/hub-hash";

export interface Charged {
  runtime: AgentRuntime;
  cluster: string;
  member: Member;
  /** Whether the hub says that it is this agent's turn. */
  isOnDuty(): boolean;
  report(): void;
}

/**
 * Runs a member's node controllers while a Lease on the member names this agent. The agent whose turn
 * it is at the hub takes that Lease, and keeps it while the hub is away. So they need no hub, and an
 * agent that is cut off from the hub still learns that another has taken over.
 */
export class NodeCharge {
  private readonly policies: NodePolicies;
  private readonly leases: Informer<Lease>;
  private readonly queue: WorkQueue;
  /** An agent knows this much of itself without the hub. */
  private readonly identity: string;
  /** By UID: the generation of each delivered policy that the controllers have taken in. */
  private readonly heeded = new Map<string | undefined, number | undefined>();
  private firstSettled?: Promise<void>;
  private resuming?: Promise<void>;
  private started?: Promise<void>;
  private watching?: Promise<unknown>;
  private term?: { controllers: NodeController[]; stop: AbortController };
  private obstacle?: string;

  constructor(private readonly agent: Charged) {
    const { runtime, member, cluster } = agent;
    const hub = digest(runtime.fleet.state.clusters.client.server, 10);
    this.identity = `${runtime.side}/${parseKey(cluster).namespace}/${hub}`;
    this.policies = new NodePolicies(member.client);
    this.leases = new Informer(member.client, leases, CHARGE);
    this.queue = queueFor(runtime, "nodes", () => this.reconcile(), { concurrency: 1 });
    this.leases.onChange(() => this.review());
    this.leases.onHealthChange(() => this.review());
    for (const cache of this.policies.all) {
      const onNews = (): void => {
        agent.report();
        this.review();
      };
      cache.onChange(onNews);
      cache.onChange((now, before) => now ?? this.heeded.delete(before?.metadata.uid));
      cache.onHealthChange(onNews);
    }
    runtime.signal.addEventListener("abort", () => this.stop());
  }

  start(): Promise<void> {
    return (this.started ??= this.leases.start(this.agent.runtime.signal));
  }

  review(): void {
    this.queue.add("charge");
  }

  /**
   * A pod meets the policies only as it is created. So deliveries wait here for the controllers: after a
   * start, and after each policy that they have `applied`.
   */
  async heed(applied: AnyObject[]): Promise<void> {
    await (this.firstSettled ??= this.settle());
    const news = applied.filter(
      (object) =>
        nodeKindOf(object) && this.heeded.get(object.metadata.uid) !== object.metadata.generation,
    );
    if (news.length === 0) return;
    await Promise.allSettled(this.policies.all.map((cache) => cache.catchUp()));
    await this.settle();
    for (const { metadata } of news) this.heeded.set(metadata.uid, metadata.generation);
  }

  /** Resolves once the controllers have settled, if this agent was in charge before it started. */
  resumed(): Promise<void> {
    return (this.resuming ??= this.start().then(() => (this.isHeld ? this.settle() : undefined)));
  }

  private async settle(): Promise<void> {
    await this.start();
    await this.reconcile();
    await Promise.allSettled((this.term?.controllers ?? []).map(async (each) => each.settle?.()));
  }

  findings(): Partial<ClusterInventory["spec"]> {
    const { obstacle: message } = this;
    const unserved = message
      ? nodeKinds.map(({ kind }) => ({ kind, message }))
      : this.policies.unserved();
    const own = {
      unserved: unserved.length > 0 ? unserved : undefined,
      rules: this.rules(),
      architectures: this.lastArchitectures(),
    };
    return (this.term?.controllers ?? []).reduce(
      (all, each) => ({ ...all, ...each.findings() }),
      own,
    );
  }

  /** After the runtime's signal: takes from the member what only a running agent gives meaning to. */
  async resign(): Promise<void> {
    const { client } = this.agent.member;
    await releaseLease(client, CHARGE, this.identity, async () => {
      await removeConfiguration(client);
      await Promise.allSettled([abandonPlacement(client), abandonPacking(client)]);
    });
  }

  /** A list that has not been read yet is not an empty one, so the last report stands. */
  private rules(): RulesReport | undefined {
    const { runtime, member, cluster } = this.agent;
    const caches = [this.policies.clusterRules, this.policies.rules];
    if (!caches.every(({ loaded }) => loaded))
      return runtime.fleet.state.inventories.get(cluster)?.spec.rules;
    const rules = caches.flatMap((cache) => cache.all().map(ruleOf));
    return reportRules(rules, member.namespaces.all(), runtime.settings.rulesOptIn);
  }

  /** It stands until its controller has a new one, so that a restart lets no image through unchecked. */
  private lastArchitectures(): ClusterInventory["spec"]["architectures"] {
    const { runtime, cluster } = this.agent;
    const { configs } = this.policies;
    if (configs.loaded && configs.all().length === 0) return undefined;
    return runtime.fleet.state.inventories.get(cluster)?.spec.architectures;
  }

  private get lease(): Lease | undefined {
    return this.leases.get(keyOf(CHARGE));
  }

  private get isHeld(): boolean {
    return this.lease?.spec.holderIdentity === this.identity;
  }

  private watch(): Promise<unknown> {
    const { signal } = this.agent.runtime;
    return (this.watching ??= Promise.all(this.policies.all.map((cache) => cache.start(signal))));
  }

  private readonly reconcile = sharedCall(async (): Promise<Next> => {
    const { runtime, isOnDuty, report } = this.agent;
    if (!this.isHeld) this.stop();
    // Either proves that this is the member that the hub knows, so no stranger is touched.
    if (!this.isHeld && !isOnDuty()) return undefined;
    await this.watch();
    const isNeeded = this.policies.all.some((cache) => cache.all().length > 0);
    const obstacle = isNeeded
      ? await this.hold().catch(
          (error: unknown) => `Berth cannot take charge of the nodes: ${messageOf(error)}`,
        )
      : undefined;
    if (this.isHeld && !this.term && !runtime.signal.aborted) this.begin();
    if (this.obstacle !== (this.obstacle = this.isHeld ? undefined : obstacle)) report();
    return isNeeded ? { afterMs: runtime.settings.heartbeatMs } : undefined;
  });

  /** Takes or renews the Lease. Resolves to what stands in the way, if anything. */
  private async hold(): Promise<string | undefined> {
    const { runtime, member, isOnDuty } = this.agent;
    const { heartbeatMs } = runtime.settings;
    const { lease, isHeld } = this;
    const age = Date.now() - Date.parse(lease?.spec.renewTime ?? "");
    const hubId = runtime.hubId();
    let metadata = lease?.metadata ?? CHARGE;
    if (isHeld && age < heartbeatMs / 2) return undefined;
    if (!isHeld) {
      if (!hubId || !isOnDuty()) return undefined;
      const isOtherHubs = lease && lease.metadata.annotations?.[HUB] !== sha256(hubId);
      if (isOtherHubs && age < (lease.spec.leaseDurationSeconds ?? 0) * 1000)
        return "The agent of another hub runs this cluster's node controllers.";
      // A Push member can lose the hub's account while no agent runs to clean up.
      const ownerReferences =
        runtime.side === "Push" ? await pushAccountOn(member.client, hubId) : undefined;
      metadata = {
        ...metadata,
        annotations: { [HUB]: sha256(hubId) },
        ownerReferences,
      } as Lease["metadata"];
    }
    this.leases.observe(await holdLease(member.client, metadata, this.identity, 3 * heartbeatMs));
    return undefined;
  }

  private begin(): void {
    const { runtime, cluster, member, report } = this.agent;
    const stop = scopeWithin();
    const controllers = startNodeControllers({
      runtime: { ...runtime, signal: stop.signal },
      cluster,
      member,
      policies: this.policies,
      owners: this.lease?.metadata.ownerReferences,
      report,
    });
    this.term = { controllers, stop };
    report();
  }

  private stop(): void {
    this.term?.stop.abort();
    this.term = undefined;
  }
}
