import { groupBy, uniqueBy } from "@/lib/model/collections";
import { describe } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import type { RolloutPolicy } from "@/lib/model/resources";
import type { Cluster } from "../placement/cluster";
import type { Plan } from "../plan";
import type { Problem } from "../problem";
import { partnersOn } from "./offers";
import { policiesFor, stageFinder } from "./policy";
import { type Sharer, sharersOf } from "./sharers";

/** A change of one feed, and the clusters on which another rollout has to make it too. */
interface Meeting {
  sharer: Sharer;
  feed: string;
  title: string;
  clusters: Cluster[];
}

/** For a preview: the changes that meet another Subscription's stages. `state` is the hub before them. */
export function sharingWarnings(state: HubState, plan: Plan): Problem[] {
  const [policy] = policiesFor(state, plan.key);
  const meetings = meetingsOf(state, plan);
  const direct = meetings.map(({ sharer, feed, title, clusters }): Problem => {
    const outcome = policy
      ? outcomeUnder(policy, sharer.policy, clusters)
      : "It changes there with that Subscription's stages.";
    const message = `Subscription ${sharer.key} delivers ${title} to ${clusters[0]?.name} too. ${outcome}`;
    return { code: "SharedFeed", feed, message };
  });
  return policy ? [...direct, ...clashAmong(meetings)] : direct;
}

function meetingsOf(state: HubState, plan: Plan): Meeting[] {
  return [...sharersOf(state, plan)].flatMap(([feed, sharers]) => {
    const places = plan.targets.flatMap(({ cluster, objects }) => {
      const own = objects?.find(({ key }) => key === feed);
      if (!own) return [];
      const title = describe(own.feed);
      return partnersOn(state, cluster.key, own, sharers).map(({ sharer }) => ({
        sharer,
        cluster,
        title,
      }));
    });
    return [...groupBy(places, ({ sharer }) => sharer.key).values()].map((same) => {
      const [{ sharer, title }] = same;
      return { sharer, feed, title, clusters: same.map(({ cluster }) => cluster) };
    });
  });
}

function outcomeUnder(own: RolloutPolicy, other: RolloutPolicy, clusters: Cluster[]): string {
  const clash = clashOf(own, other, clusters);
  return clash
    ? `The two policies ${clash}`
    : "It changes there once both rollouts have come to that cluster.";
}

/** Two rollouts that share no feed still wait for each other, through one that shares with both. */
function clashAmong(meetings: Meeting[]): Problem[] {
  const rollouts = [...groupBy(meetings, ({ sharer }) => sharer.key).values()].map((own) => ({
    ...own[0].sharer,
    feeds: own.map(({ feed }) => feed),
    clusters: new Set(own.flatMap(({ clusters }) => clusters)),
  }));
  for (const [place, a] of rollouts.entries())
    for (const b of rollouts.slice(place + 1)) {
      if (a.feeds.some((feed) => b.feeds.includes(feed))) continue;
      const common = [...a.clusters].filter((cluster) => b.clusters.has(cluster));
      const clash = clashOf(a.policy, b.policy, common);
      if (!clash) continue;
      const message = `This change ties two other rollouts together. The policies of ${a.key} and ${b.key} ${clash}`;
      return [{ code: "SharedFeed", message }];
    }
  return [];
}

/** The end of a sentence about two policies, if they take some clusters in opposite orders. */
function clashOf(
  own: RolloutPolicy,
  other: RolloutPolicy,
  clusters: Cluster[],
): string | undefined {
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
      return `take ${first.name} and ${second.name} in opposite orders, so each rollout will wait for the other until you skip a cluster.`;
  }
  return undefined;
}
