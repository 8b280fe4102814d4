import { describe } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { compareText, writeOrder } from "@/lib/model/object";
import type { RolloutPolicy, RolloutStatus } from "@/lib/model/resources";
import { replicasOf, withReplicas } from "@/lib/model/workload";
import { asRendered } from "../delivery/descriptions";
import type { Timing } from "../placement/place";
import type { Plan, Target } from "../plan";
import type { RenderedObject } from "../render";
import { Chain } from "./chain";
import { offerOf, partnersOn, replacedBy } from "./offers";
import { findRevision } from "./revision";
import { copiesOn, type Copy, differInVersion, type Sharer, sharersOf } from "./sharers";
import { isWithdrawn, type Step } from "./situation";
import { WayBack } from "./way-back";

/*
 * A cluster has one copy of an object, however many Subscriptions deliver it, so any of them could
 * take a change past the gates of another, or keep it there after an abort. One without a policy
 * therefore follows those that have one. Among those, a change waits until all have come to the
 * cluster: each that is there first says so in its status, as an offer, and the last one goes ahead.
 */

/** What a cluster gets in place of one of its objects, and why. */
interface Hold {
  instead: RenderedObject;
  why: string;
}

function holding(target: Target, holdOn: (own: RenderedObject) => Hold | undefined): Target {
  let waits: string | undefined;
  const objects = target.objects?.map((own) => {
    const { instead, why } = holdOn(own) ?? {};
    if (!instead) return own;
    waits ??= why;
    const count = target.replicas.has(own.key) ? replicasOf(own.object) : undefined;
    if (count === undefined) return instead;
    return { ...instead, object: withReplicas(instead.object, count) };
  });
  return waits ? { ...target, objects, waits, isBehind: true } : target;
}

/** For a Subscription without a policy: a shared object changes when the staged Subscription's does. */
export function followingSharers(state: HubState, plan: Plan): Plan {
  const sharers = sharersOf(state, plan);
  if (sharers.size === 0) return plan;
  const follow = (target: Target): Target =>
    holding(target, (own) => {
      const [first] = copiesOn(state, target.cluster.key, own, sharers.get(own.key));
      if (!first || !differInVersion(first.copy, own)) return undefined;
      const why = `${describe(own.feed)} follows the rollout of Subscription ${first.sharer.key}, which delivers it here too.`;
      return { instead: first.copy, why };
    });
  return { ...plan, targets: plan.targets.map(follow) };
}

const LOOK_AGAIN_MS = 30_000;

function hasGoneBack({ policy: { status } }: Sharer): boolean {
  return status?.takesBack === true;
}

/** How the rollouts of other Subscriptions bear on that of one plan. */
export class Sharing {
  private readonly sharers: Map<string, Sharer[]>;
  private knownChain: Chain | undefined;
  private wayBack: WayBack | undefined;

  constructor(
    private readonly state: HubState,
    private readonly plan: Plan,
    private readonly policy: RolloutPolicy,
    private readonly timing?: Timing,
  ) {
    this.sharers = sharersOf(state, plan);
  }

  rankOf({ cluster }: Target): number {
    return this.chain.rankOf(cluster);
  }

  /** A rollout wakes only those that name one of its feeds. Any other has to look for itself. */
  wakeAt({ due, wakeAt }: Step, now: number): number | undefined {
    const named = this.plan.found.filter(({ key }) => this.sharers.has(key));
    const dropsSharedFeed = named.length < this.sharers.size;
    const mayMissNews = dropsSharedFeed || (due.length > 0 && this.chain.isLong);
    return mayMissNews ? Math.min(wakeAt ?? Infinity, now + LOOK_AGAIN_MS) : wakeAt;
  }

  /** The versions that the plan would give to the shared objects that a cluster has. */
  changesOn(target: Target): string[] {
    return this.sharedIn(target)
      .filter((own) => replacedBy(this.plan, target.cluster.key, own))
      .map(offerOf);
  }

  /** Why a cluster must wait for another rollout, if it must. */
  waitOn(target: Target): string | undefined {
    return this.sharedIn(target)
      .map((own) => this.holdOn(target, own))
      .find(Boolean)?.why;
  }

  /** Keeps from the plan's clusters what the others hold up, or have taken back. `status` is the plan's own. */
  cut(plan: Plan, status: RolloutStatus): Plan {
    if (this.sharers.size === 0) return plan;
    const follow = (target: Target): Target =>
      holding(target, (own) =>
        isWithdrawn(status.phase)
          ? this.takenBack(target, own, (sharer) => this.goesFurtherBack(sharer, status))
          : this.holdOn(target, own),
      );
    return { ...plan, targets: plan.targets.map(follow) };
  }

  private sharedIn({ objects = [] }: Target): RenderedObject[] {
    return objects.filter(({ key }) => this.sharers.has(key));
  }

  private get chain(): Chain {
    return (this.knownChain ??= new Chain(this.state, this.plan, this.policy, this.timing));
  }

  private holdOn(target: Target, own: RenderedObject): Hold | undefined {
    return this.takenBack(target, own) ?? this.heldUp(target, own);
  }

  private heldUp(target: Target, own: RenderedObject): Hold | undefined {
    const { key: cluster } = target.cluster;
    const instead = this.sharers.has(own.key) && replacedBy(this.plan, cluster, own);
    if (!instead) return undefined;
    const hold = ({ key }: Sharer, state: string): Hold => ({
      instead,
      why: `Subscription ${key} delivers ${describe(own.feed)} here too, and ${state}.`,
    });
    const partners = partnersOn(this.state, cluster, own, this.sharers.get(own.key));
    const late = partners.find(({ hasOffered }) => !hasOffered);
    if (late) return hold(late.sharer, "has not brought the same change this far");
    for (const { sharer } of partners) {
      const awaited = this.chain.awaitedBy(sharer, cluster);
      if (awaited) return hold(sharer, `waits for Subscription ${awaited.key}`);
    }
    return undefined;
  }

  private takenBack(
    target: Target,
    own: RenderedObject,
    leads: (sharer: Sharer) => boolean = () => true,
  ): Hold | undefined {
    const leaders = this.sharers.get(own.key)?.filter((each) => hasGoneBack(each) && leads(each));
    const other = copiesOn(this.state, target.cluster.key, own, leaders).find(
      (each) => differInVersion(each.copy, own) && this.mayFollow(target, own, each),
    );
    if (!other) return undefined;
    const why = `Subscription ${other.sharer.key} delivers ${describe(own.feed)} here too, and has taken its change back.`;
    return { instead: other.copy, why };
  }

  /** A cluster may stay as it is or go back, but never forward. */
  private mayFollow(target: Target, own: RenderedObject, other: Copy): boolean {
    const { cluster, revision: heldAt } = target;
    const wayBack = (this.wayBack ??= new WayBack(this.state, this.plan, this.policy, this.timing));
    if (heldAt !== undefined) return wayBack.leadsTo(other, cluster, own, heldAt);
    const delivery = this.plan.deliveries.get(cluster.key);
    const delivered = delivery?.objects.get(own.key);
    // An object that is new here joins the copy that the cluster has.
    if (!delivery || !delivered) return true;
    const from = asRendered(delivered);
    if (!differInVersion(from, other.copy)) return true;
    const sequence = differInVersion(from, own) ? delivery.parts[0].sources.revision : Infinity;
    return wayBack.leadsTo(other, cluster, from, sequence);
  }

  /** Two that have both gone back would swap versions for ever. The older stable revision counts. */
  private goesFurtherBack({ key, policy }: Sharer, own: RolloutStatus): boolean {
    const orderOf = (subscription: string, stable?: number): number => {
      const revision = findRevision(this.state, subscription, stable);
      return revision ? writeOrder(revision) : Infinity;
    };
    const lead = orderOf(key, policy.status?.stable) - orderOf(this.plan.key, own.stable);
    return (lead || compareText(key, this.plan.key)) < 0;
  }
}
