import { remember } from "@/lib/model/collections";
import type { HubState } from "@/lib/model/hub-state";
import { writeOrder } from "@/lib/model/object";
import type { RolloutPolicy, SubscriptionRevision } from "@/lib/model/resources";
import type { Cluster } from "../placement/cluster";
import type { Timing } from "../placement/place";
import type { Plan } from "../plan";
import type { RenderedObject } from "../render";
import { Earlier } from "./earlier";
import { ordersFor } from "./orders";
import { stageFinder } from "./policy";
import { findRevision, revisionsOf } from "./revision";
import { type Copy, differInVersion } from "./sharers";

/**
 * Tells which copies of other Subscriptions are a way back for a plan. What another returns to need
 * not be old: one that came late to a cluster has never had anything but what a gate holds back here.
 */
export class WayBack {
  private readonly revisions: SubscriptionRevision[];
  /** Not the rollout's own, whose plans add their problems to the Subscription's. */
  private readonly past: Earlier;
  private readonly stageOf: ReturnType<typeof stageFinder>;
  private readonly approvals = new Map<SubscriptionRevision, Set<string>>();

  constructor(
    private readonly state: HubState,
    plan: Plan,
    private readonly policy: RolloutPolicy,
    timing?: Timing,
  ) {
    this.revisions = revisionsOf(state, plan.key);
    this.past = new Earlier(state, plan, undefined, undefined, timing);
    this.stageOf = stageFinder(policy.spec);
  }

  /** Whether a copy is earlier than `from`, which a cluster has as of `sequence`, and has passed its gates. */
  leadsTo(other: Copy, cluster: Cluster, from: RenderedObject, sequence: number): boolean {
    const gates = this.policy.spec.stages
      .slice(0, this.stageOf(cluster.labels) + 1)
      .filter(({ requireApproval }) => requireApproval)
      .map(({ name }) => name);
    const current = this.revisions.findLast(
      (each) => each.spec.sequence <= sequence && this.gives(each, cluster, from),
    );
    if (!current) return false;
    if (gates.length === 0 && this.predates(other)) return true;
    return this.revisions.some(
      (each) =>
        each.spec.sequence < current.spec.sequence &&
        this.hasPassed(each, gates) &&
        this.gives(each, cluster, other.copy),
    );
  }

  private gives({ spec }: SubscriptionRevision, cluster: Cluster, copy: RenderedObject): boolean {
    // This spares most revisions a plan.
    if (!spec.feeds.some(({ snapshot }) => snapshot === copy.sources.snapshot)) return false;
    const { objects = [] } = this.past.targetOn(cluster.key, spec.sequence) ?? {};
    return objects.some((each) => each.key === copy.key && !differInVersion(each, copy));
  }

  private hasPassed(revision: SubscriptionRevision, gates: string[]): boolean {
    const { phase, revision: latest, stable, stableBefore = [] } = this.policy.status ?? {};
    const proven = [...stableBefore, stable, phase === "Completed" ? latest : undefined];
    if (proven.includes(revision.spec.sequence)) return true;
    const approved = remember(
      this.approvals,
      revision,
      () => ordersFor(this.state, revision).approved,
    );
    return gates.every((gate) => approved.has(gate));
  }

  /** The copy is older than all that this Subscription remembers. */
  private predates({ sharer, revision }: Copy): boolean {
    const theirs = findRevision(this.state, sharer.key, revision);
    return (
      theirs !== undefined && this.revisions.every((own) => writeOrder(theirs) < writeOrder(own))
    );
  }
}
