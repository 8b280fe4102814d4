import { LRUCache } from "lru-cache";
import { GRACE_MS } from "@/lib/engine/placement/place";
import { nextChangeOf, type Plan, planSubscription } from "@/lib/engine/plan";
import { staged } from "@/lib/engine/rollout/staged";
import {
  addReplicas,
  type ClusterStanding,
  type Replicas,
  type Standing,
  standingOf,
} from "@/lib/engine/standing";
import { conditionOf } from "@/lib/model/conditions";
import { isDrifted } from "@/lib/model/drift";
import type { HubState } from "@/lib/model/hub-state";
import type { Health } from "@/lib/model/kinds/fields";
import { keyOf } from "@/lib/model/object";
import type { Subscription } from "@/lib/model/resources";
import { imagesOf } from "@/lib/model/workload";
import { type Witnessed, witnessed } from "./witness";

/** As the controller last judged it. Enough to sort and count by, without planning every app. */
export function storedHealth({ metadata, status }: Subscription): Health {
  const isCurrent = status?.observedGeneration === metadata.generation;
  return status?.health && (isCurrent || status.health !== "Ready") ? status.health : "Progressing";
}

export interface Judged {
  plan: Plan;
  standing: Standing;
}

/** Every console asks about the same few apps again and again. A size is a number of clusters. */
const judged = new LRUCache<
  string,
  Witnessed<Judged> & { subscription: Subscription; until: number }
>({
  maxSize: 50_000,
  // An entry holds on to all that its plan read, long after the hub has replaced it.
  ttl: 5 * 60_000,
  ttlAutopurge: true,
  sizeCalculation: ({ result: { plan } }) =>
    5 + plan.targets.length + Math.ceil(plan.excluded.length / 10),
});

/** A Subscription as it stands at this moment, by the same plan as its controller's. Callers share the result. */
export function judge(state: HubState, subscription: Subscription): Judged {
  const key = keyOf(subscription.metadata);
  const known = judged.get(key);
  if (known?.subscription === subscription && Date.now() < known.until && known.holdsIn(state))
    return known.result;
  const fresh = witnessed(state, (seen) => judgeAfresh(seen, subscription));
  judged.set(key, { subscription, until: nextChangeOf(fresh.result.plan), ...fresh });
  return fresh.result;
}

function judgeAfresh(state: HubState, subscription: Subscription): Judged {
  const timing = { now: Date.now(), graceMs: GRACE_MS };
  const plan = staged(state, planSubscription(state, subscription, timing), timing);
  // Only the controller knows that a write was refused.
  const ready = conditionOf(subscription.status, "Ready");
  if (ready?.reason === "HubRefused")
    plan.problems.push({ code: ready.reason, message: ready.message });
  return { plan, standing: standingOf(state, plan) };
}

export function replicasOn(clusters: ClusterStanding[]): Replicas | undefined {
  return addReplicas(
    clusters.flatMap(({ feeds }) => [...feeds.values()].map(({ replicas }) => replicas)),
  );
}

export function hasDrift({ feeds }: ClusterStanding): boolean {
  return [...feeds.values()].some(({ delivered }) => isDrifted(delivered?.status));
}

export function imagesOn({ delivery }: ClusterStanding): string[] {
  const delivered = [...(delivery?.objects.values() ?? [])];
  return [...new Set(delivered.flatMap(({ object }) => imagesOf(object)))];
}
