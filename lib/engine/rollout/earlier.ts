import { remember } from "@/lib/model/collections";
import { sameJson } from "@/lib/model/digest";
import { feedKey } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import type { Binding, SubscriptionRevision } from "@/lib/model/resources";
import { replicasOf } from "@/lib/model/workload";
import type { Timing } from "../placement/place";
import type { Plan, Target } from "../plan";
import { bindingOf } from "../status";
import { planAsOf, snapshotIn } from "./past";
import { revisionsOf } from "./revision";

/** Plans for the revisions that some clusters are still on. Each is made only if it is asked for. */
export class Earlier {
  /** The new revision changes where the app goes, or how many replicas it divides. */
  readonly placesDifferently: boolean;
  readonly plans = new Map<number, Plan>();
  private readonly targets = new Map<number, Map<string, Target>>();
  private readonly revisions: Map<number | undefined, SubscriptionRevision>;

  constructor(
    private readonly state: HubState,
    private readonly latest: Plan,
    readonly stable: number | undefined,
    /** Where the stable revision had the app, if that is not the Subscription's own binding. */
    private readonly binding: Binding | undefined,
    private readonly timing: Timing | undefined,
  ) {
    this.revisions = new Map(
      revisionsOf(state, latest.key).map((each) => [each.spec.sequence, each]),
    );
    const revision = this.revisions.get(stable);
    this.placesDifferently = revision !== undefined && !placesAlike(state, latest, revision);
  }

  /** Whether the stable revision would have the app on a cluster that the new one has, or had. */
  places(cluster: string): boolean {
    if (!this.placesDifferently) return this.stable !== undefined;
    return this.targetOn(cluster) !== undefined;
  }

  targetOn(cluster: string, sequence = this.stable): Target | undefined {
    const plan = this.planOf(sequence);
    if (!plan || sequence === undefined) return undefined;
    const byKey = (): Map<string, Target> =>
      new Map(plan.targets.map((target) => [target.cluster.key, target]));
    return remember(this.targets, sequence, byKey).get(cluster);
  }

  planOf(sequence = this.stable): Plan | undefined {
    const revision = this.revisions.get(sequence);
    if (!revision) return undefined;
    return remember(this.plans, revision.spec.sequence, () => {
      const { subscription } = this.latest;
      const { bindingClusters, replicas, leaving } = this.binding ?? subscription.status ?? {};
      const status = { ...subscription.status, bindingClusters, replicas, leaving };
      return planAsOf(this.state, { ...subscription, status }, revision, this.timing);
    });
  }

  /** To be stored, since the Subscription's status follows the new revision. */
  stableBinding(): Binding | undefined {
    const plan = this.placesDifferently ? this.planOf() : undefined;
    if (!plan) return undefined;
    const { bindingClusters, replicas, leaving } = bindingOf(plan);
    return { bindingClusters, replicas, leaving };
  }
}

function placesAlike(state: HubState, plan: Plan, { spec }: SubscriptionRevision): boolean {
  const { feeds, ...rules } = plan.subscription.spec;
  const { feeds: earlierFeeds, ...earlierRules } = spec.content;
  if (!sameJson(rules, earlierRules)) return false;
  if (rules.schedulingStrategy !== "Dividing") return true;
  const now = plan.found.map(({ key, object }) => [key, replicasOf(object)]);
  const then = spec.feeds.map((feed) => {
    const object = snapshotIn(state, feed);
    return [feedKey(feed), object && replicasOf(object)];
  });
  return sameJson(Object.fromEntries(now), Object.fromEntries(then));
}
