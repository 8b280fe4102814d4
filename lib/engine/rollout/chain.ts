import { sum, uniqueBy } from "@/lib/model/collections";
import type { HubState } from "@/lib/model/hub-state";
import type { RolloutPolicy } from "@/lib/model/resources";
import type { Cluster } from "../placement/cluster";
import type { Timing } from "../placement/place";
import { type Plan, planSubscription } from "../plan";
import type { RenderedObject } from "../render";
import { offerOf, offersOf, type Partner, partnersOn, replacedBy } from "./offers";
import { stageFinder } from "./policy";
import { type Sharer, sharersOf } from "./sharers";

/** One Subscription of a chain. */
interface Link {
  /** By feed key. */
  sharers: Map<string, Sharer[]>;
  /** The shared objects that it would change, by cluster key. */
  changes: Map<string, RenderedObject[]>;
}

function linkOf(state: HubState, plan: Plan): Link {
  const sharers = sharersOf(state, plan);
  const changes = plan.targets.map(({ cluster, objects = [] }): [string, RenderedObject[]] => [
    cluster.key,
    objects.filter((own) => sharers.has(own.key) && replacedBy(plan, cluster.key, own)),
  ]);
  return { sharers, changes: new Map(changes) };
}

/**
 * The rollouts that a plan's changes tie together. A cluster gets a revision as a whole, so one that
 * offers a change may still wait for a third, over another feed. To go ahead of it would leave two
 * versions of an object on the cluster, and one of them not Ready until its deadline.
 */
export class Chain {
  /** By Subscription: the plan's own, and those that wait with changes which a neighbour lacks. */
  private readonly links = new Map<string, Link>();
  private readonly stageFinders = new Map<string, ReturnType<typeof stageFinder>>();

  constructor(
    private readonly state: HubState,
    private readonly plan: Plan,
    policy: RolloutPolicy,
    private readonly timing?: Timing,
  ) {
    this.stageFinders.set(plan.key, stageFinder(policy.spec));
    this.links.set(plan.key, linkOf(state, plan));
    // This also visits the links that it adds.
    for (const link of this.links.values()) this.extendFrom(link);
  }

  /** It may have rollouts that share no feed with the plan. */
  get isLong(): boolean {
    return this.links.size > 1;
  }

  /** The sum of a cluster's stages: the same all along the chain, and lower for one that any takes sooner. */
  rankOf({ labels }: Cluster): number {
    return sum([...this.stageFinders.values()].map((stageOf) => stageOf(labels)));
  }

  /** A rollout that has not come to a cluster, and that a sharer waits for there, itself or through others. */
  awaitedBy({ key }: Sharer, cluster: string): Sharer | undefined {
    const reached = new Set([key]);
    for (const each of reached) {
      const partners = this.partnersOf(each, cluster);
      const late = partners.find(({ hasOffered }) => !hasOffered);
      if (late) return late.sharer;
      for (const { sharer } of partners) reached.add(sharer.key);
    }
    return undefined;
  }

  /** Less the plan's own rollout: the last to come goes ahead without an offer. */
  private partnersOf(subscription: string, cluster: string): Partner[] {
    const link = this.links.get(subscription);
    return (link?.changes.get(cluster) ?? [])
      .flatMap((own) => partnersOn(this.state, cluster, own, link?.sharers.get(own.key)))
      .filter(({ sharer }) => sharer.key !== this.plan.key);
  }

  private extendFrom({ sharers, changes }: Link): void {
    const objects = [...new Set([...changes.values()].flat())];
    const versions = new Set(objects.map(offerOf));
    const neighbours = uniqueBy(objects, ({ key }) => key).flatMap(
      ({ key }) => sharers.get(key) ?? [],
    );
    for (const { key, policy } of uniqueBy(neighbours, (each) => each.key)) {
      this.stageFinders.set(key, stageFinder(policy.spec));
      // Many apps may share one Namespace, and must not each plan all the others when it changes.
      const offersMore = [...offersOf(policy).values()].flat().some((each) => !versions.has(each));
      if (offersMore && !this.links.has(key)) this.add(key);
    }
  }

  private add(key: string): void {
    const subscription = this.state.subscriptions.get(key);
    if (!subscription) return;
    this.links.set(
      key,
      linkOf(this.state, planSubscription(this.state, subscription, this.timing)),
    );
  }
}
