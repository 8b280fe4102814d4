import { endOfTerm, isOnDuty } from "@/lib/engine/duty";
import type { KubeClient } from "@/lib/kube/client";
import { installMember } from "@/lib/kube/install";
import type { Next, WorkQueue } from "@/lib/kube/work-queue";
import { readPart } from "@/lib/model/description";
import { sha256 } from "@/lib/model/digest";
import { keyOf, parseKey } from "@/lib/model/object";
import type { ClusterInventory, ManagedCluster } from "@/lib/model/resources";
import { SealError } from "@/lib/model/sealed";
import { type AgentRuntime, NotYet, queueFor } from "../runtime";
import { reconcileDelivery } from "./deliveries";
import { Releases } from "./helm/releases";
import { Member } from "./member";
import { NodeCharge } from "./nodes/charge";
import { Reporter } from "./reporter";
import { workName } from "./rivals";
import { Rush } from "./rush";
import { unmanagedAmong } from "./unmanaged";
import { inventoryName } from "./work";
import { reconcileWork } from "./works";

const URGENT = 1;
const RUSH_CHECK_MS = 500;

/** Serves one member until the runtime's signal: delivers its Descriptions and ManifestWorks, and reports on it. */
export class Agent {
  private readonly member: Member;
  private readonly releases: Releases;
  private readonly queue: WorkQueue;
  private readonly works: WorkQueue;
  private readonly rush = new Rush();
  /** By the name of an inventory: what runs its work again. */
  private readonly wakers = new Map<string, () => void>();
  private readonly reporter: Reporter;
  private readonly nodes: NodeCharge;
  private isWatching = false;
  private beatAt = 0;
  private term?: NodeJS.Timeout;
  /** Work was turned away for want of a `hubHash`, and must be taken up again. */
  private isBehind = false;

  constructor(
    private readonly runtime: AgentRuntime,
    /** As `namespace/name`. */
    private readonly cluster: string,
    private readonly client: KubeClient,
    mayReport: (cluster: ManagedCluster) => boolean,
  ) {
    const log = runtime.log.child({ cluster });
    this.queue = queueFor(
      { ...runtime, log },
      "deliveries",
      (subscription) => this.deliver(subscription),
      { concurrency: 8 },
    );
    this.works = queueFor({ ...runtime, log }, "works", (key) => this.deliverWork(key), {
      // The more writes are under way, the more of them etcd commits together.
      concurrency: 64,
      priority: (key) => (this.isUnreported(key) ? URGENT : 0),
    });
    this.member = new Member(client, runtime.signal, (inventory) => this.wakers.get(inventory)?.());
    this.releases = new Releases(runtime, this.member, (subscription) => this.notify(subscription));
    this.member.inventories.onHealthChange(() => this.resync());
    this.nodes = new NodeCharge({
      runtime: { ...runtime, log },
      cluster,
      member: this.member,
      isOnDuty: () => this.isOnDuty(),
      report: () => this.reporter.inventorySoon(),
    });
    this.member.heed = (applied) => this.nodes.heed(applied);
    this.reporter = new Reporter(runtime, cluster, this.member, {
      prepare: () => this.prepare(),
      mayReport,
      findings: () => ({ ...this.findings(), ...this.nodes.findings() }),
      whenKnown: () => this.nodes.resumed(),
      onBeat: (sentAt) => {
        this.beatAt = sentAt;
        this.clusterChanged();
      },
    });
  }

  async start(): Promise<void> {
    await Promise.all([this.reporter.start(), this.nodes.start()]);
  }

  /** After the runtime's signal, when the cluster has left or passed to the other side. */
  resign(): Promise<void> {
    return this.nodes.resign();
  }

  /** Its ManagedCluster has changed, if only by a heartbeat. */
  clusterChanged(): void {
    this.watchTerm();
    this.nodes.review();
    if (!this.isBehind || !this.hubHash()) return;
    this.isBehind = false;
    this.resync();
  }

  /** One of this Subscription's Descriptions has changed. */
  notify(subscription: string): void {
    this.queue.add(subscription);
  }

  /** The ManifestWork with this `namespace/name` has changed. */
  notifyWork(key: string): void {
    this.rush.note(key, this.isUnreported(key));
    this.works.add(key);
  }

  resync(): void {
    const { namespace = "" } = parseKey(this.cluster);
    for (const { metadata } of this.runtime.fleet.state.works.by("namespace", namespace))
      this.notifyWork(keyOf(metadata));
    for (const description of this.runtime.fleet.state.descriptions.by("cluster", this.cluster)) {
      const part = readPart(description);
      if (part) this.queue.add(part.subscription);
    }
  }

  /** In Dual mode the other side takes over unasked, so no helm may outlast the turn. In the others, a hub's outage ends none. */
  private watchTerm(): void {
    clearTimeout(this.term);
    const cluster = this.runtime.fleet.state.clusters.get(this.cluster);
    if (cluster?.spec.syncMode !== "Dual") return;
    const left = endOfTerm(cluster, this.beatAt) - Date.now();
    this.term = setTimeout(() => this.releases.interrupt(), Math.max(left, 0)).unref();
  }

  private findings(): Partial<ClusterInventory["spec"]> {
    const { state } = this.runtime.fleet;
    const hubHash = this.hubHash();
    if (!hubHash) return { unmanaged: state.inventories.get(this.cluster)?.spec.unmanaged };
    const { namespace } = parseKey(this.cluster);
    return {
      unmanaged: unmanagedAmong(this.member.inventories.all(), state, { namespace, hubHash }),
    };
  }

  private async prepare(): Promise<void> {
    const { inventories } = this.member;
    if (inventories.fresh) return;
    await installMember(this.client);
    if (this.isWatching) await inventories.load(this.runtime.signal);
    else {
      this.isWatching = true;
      await inventories.start(this.runtime.signal);
    }
    inventories.orThrow();
  }

  /**
   * Every task that writes to the member starts here, and does nothing without an answer: a cache is
   * stale, the hub's ID is unknown, or it is not this agent's turn. A resync follows when that is over.
   */
  private hubHash(): string | undefined {
    const { fleet } = this.runtime;
    const hubId = this.runtime.hubId();
    const isSure = fleet.fresh && this.member.inventories.fresh;
    if (isSure && hubId && this.isOnDuty()) return sha256(hubId);
    this.isBehind = true;
    return undefined;
  }

  private isOnDuty(): boolean {
    const { fleet, side } = this.runtime;
    const cluster = fleet.state.clusters.get(this.cluster);
    return cluster !== undefined && isOnDuty(cluster, side, this.beatAt, Date.now());
  }

  private deliver(subscription: string): Promise<Next> {
    const address = { subscription, cluster: this.cluster };
    return this.run(
      workName(address),
      () => this.notify(subscription),
      (hubHash) =>
        reconcileDelivery(this.runtime.fleet.state, this.member, this.releases, hubHash, address),
    );
  }

  /** Someone is waiting for such a work's status, so it goes before those that only need another look. */
  private isUnreported(key: string): boolean {
    const work = this.runtime.fleet.state.works.get(key);
    return work?.status?.conditions?.[0]?.observedGeneration !== work?.metadata.generation;
  }

  private async deliverWork(key: string): Promise<Next> {
    const { runtime, member, cluster, works, rush } = this;
    if (rush.holdsBack(key, Date.now())) return { afterMs: RUSH_CHECK_MS };
    const putOff = (): boolean => {
      const isPutOff = rush.putOff(key, Date.now());
      if (isPutOff) works.add(key);
      return isPutOff;
    };
    return this.run(
      parseKey(key).name,
      () => this.notifyWork(key),
      (hubHash) => reconcileWork({ runtime, member, cluster, hubHash, putOff }, key),
    );
  }

  private async run(
    work: string,
    wake: () => void,
    reconcile: (hubHash: string) => Promise<Next>,
  ): Promise<Next> {
    const hubHash = this.hubHash();
    if (!hubHash) return undefined;
    const inventory = inventoryName(hubHash, work);
    this.wakers.set(inventory, wake);
    try {
      const next = await reconcile(hubHash);
      if (!this.member.isFollowing(inventory)) this.wakers.delete(inventory);
      return next;
    } catch (error) {
      // A sealed Secret is written just before what refers to it, but may be seen just after it.
      throw error instanceof SealError ? new NotYet(error.message) : error;
    }
  }
}
