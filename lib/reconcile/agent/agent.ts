import { isOnDuty } from "@/lib/engine/duty";
import type { KubeClient } from "@/lib/kube/client";
import { KubeError } from "@/lib/kube/errors";
import { installMember } from "@/lib/kube/install";
import type { WorkQueue } from "@/lib/kube/work-queue";
import { readPart } from "@/lib/model/description";
import { sha256 } from "@/lib/model/digest";
import type { ManagedCluster } from "@/lib/model/resources";
import { SealError } from "@/lib/model/sealed";
import { type AgentRuntime, NotYet, queueFor } from "../runtime";
import { reconcileDelivery, workName } from "./deliveries";
import { Member } from "./member";
import { Reporter } from "./reporter";
import { inventoryName } from "./work";

/** Serves one member until the runtime's signal: delivers its Descriptions and reports on it. */
export class Agent {
  private readonly member: Member;
  private readonly queue: WorkQueue;
  /** By the name of its inventory. */
  private readonly subscriptions = new Map<string, string>();
  private isWatching = false;
  private beatAt = 0;
  /** Work was turned away for want of a `hubHash`, and must be taken up again. */
  private isBehind = false;

  constructor(
    private readonly runtime: AgentRuntime,
    /** As `namespace/name`. */
    private readonly cluster: string,
    private readonly client: KubeClient,
    private readonly mayReport: (cluster: ManagedCluster) => boolean,
  ) {
    const log = runtime.log.child({ cluster });
    this.queue = queueFor(
      { ...runtime, log },
      "deliveries",
      (subscription) => this.deliver(subscription),
      { concurrency: 8 },
    );
    this.member = new Member(client, runtime.signal, (inventory) => {
      const subscription = this.subscriptions.get(inventory);
      if (subscription) this.queue.add(subscription);
    });
    this.member.inventories.onHealthChange(() => this.resync());
  }

  start(): Promise<void> {
    return new Reporter(this.runtime, this.cluster, this.client, {
      prepare: () => this.prepare(),
      mayReport: this.mayReport,
      onBeat: (sentAt) => {
        this.beatAt = sentAt;
        this.clusterChanged();
      },
    }).start();
  }

  /** Its ManagedCluster has changed, if only by a heartbeat. */
  clusterChanged(): void {
    if (!this.isBehind || !this.hubHash()) return;
    this.isBehind = false;
    this.resync();
  }

  /** One of this Subscription's Descriptions has changed. */
  notify(subscription: string): void {
    this.queue.add(subscription);
  }

  resync(): void {
    for (const description of this.runtime.fleet.state.descriptions.by("cluster", this.cluster)) {
      const part = readPart(description);
      if (part) this.queue.add(part.subscription);
    }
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
    if (inventories.failure)
      throw new KubeError(inventories.failure.message, inventories.failure.status);
  }

  /**
   * Every task that writes to the member starts here, and does nothing without an answer: a cache is
   * stale, the hub's ID is unknown, or it is not this agent's turn. A resync follows when that is over.
   */
  private hubHash(): string | undefined {
    const { fleet, side } = this.runtime;
    const cluster = fleet.state.clusters.get(this.cluster);
    const hubId = this.runtime.hubId();
    const isSure = fleet.fresh && this.member.inventories.fresh;
    if (isSure && hubId && cluster && isOnDuty(cluster, side, this.beatAt, Date.now()))
      return sha256(hubId);
    this.isBehind = true;
    return undefined;
  }

  private async deliver(subscription: string): Promise<void> {
    const { fleet } = this.runtime;
    const hubHash = this.hubHash();
    if (!hubHash) return;

    const address = { subscription, cluster: this.cluster };
    const inventory = inventoryName(hubHash, workName(address));
    this.subscriptions.set(inventory, subscription);
    try {
      await reconcileDelivery(fleet.state, this.member, hubHash, address);
    } catch (error) {
      // A sealed Secret is written just before its Description, but may be seen just after it.
      throw error instanceof SealError ? new NotYet(error.message) : error;
    }
    if (!this.member.inventories.get(inventory)) this.subscriptions.delete(inventory);
  }
}
