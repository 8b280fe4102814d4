import { uniqueBy } from "@/lib/model/collections";
import { describe } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import type { RolloutPolicy } from "@/lib/model/resources";
import type { Cluster } from "../placement/cluster";
import type { Plan } from "../plan";
import type { Problem } from "../problem";
import { policiesFor, stageFinder } from "./policy";
import { copiesOn, differInVersion, sharersOf } from "./sharers";
import { groupBy } from "@/lib/model/collections";

/** For a preview: the changes that meet another Subscription's stages. `state` is the hub before them. */
export function sharingWarnings(state: HubState, plan: Plan): Problem[] {
  const [policy] = policiesFor(state, plan.key);
  return [...sharersOf(state, plan)].flatMap(([feed, sharers]) => {
    const meetings = plan.targets.flatMap(({ cluster, objects }) => {
      const own = objects?.find(({ key }) => key === feed);
      if (!own) return [];
      return copiesOn(state, cluster.key, own, sharers)
        .filter(({ copy }) => differInVersion(copy, own))
        .map(({ sharer }) => ({ sharer, cluster, title: describe(own.feed) }));
    });
    return [...groupBy(meetings, ({ sharer }) => sharer.key).values()].map((same): Problem => {
      const [{ sharer, cluster, title }] = same;
      const clusters = same.map((each) => each.cluster);
      const outcome = policy
        ? outcomeUnder(policy, sharer.policy, clusters)
        : "It changes there with that Subscription's stages.";
      const message = `Subscription ${sharer.key} delivers ${title} to ${cluster.name} too. ${outcome}`;
      return { code: "SharedFeed", feed, message };
    });
  });
}

function outcomeUnder(own: RolloutPolicy, other: RolloutPolicy, clusters: Cluster[]): string {
  const [ownStage, otherStage] = [stageFinder(own.spec), stageFinder(other.spec)];
  const places = uniqueBy(
    clusters.map(({ name, labels }) => ({
      name,
      own: ownStage(labels),
      other: otherStage(labels),
    })),
    (place) => `${place.own} ${place.other}`,
  );
  for (const first of places) {
    const second = places.find((place) => place.own > first.own && place.other < first.other);
    if (second)
      return `The two policies take ${first.name} and ${second.name} in opposite orders, so each rollout will wait for the other until you skip a cluster.`;
  }
  return "It changes there once both rollouts have come to that cluster.";
}
