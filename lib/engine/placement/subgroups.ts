import type { Taint } from "@/lib/model/kinds/fields";
import type { SubscriptionSpec } from "@/lib/model/resources";
import { firstMiss } from "@/lib/model/selector";
import { isMoving } from "../rollout/evacuation";
import type { Bound, Counts, Excluded } from "./binding";
import type { Exclusion } from "./exclusion";
import { tolerates } from "./taints";

/** Takes each subscriber's best clusters. One that several subscribers take is bound once. */
export function takeSubgroups(
  spec: SubscriptionSpec,
  candidates: Bound[],
  previous: Counts,
): { bound: Bound[]; excluded: Excluded[] } {
  const shunnedOn = ({ cluster }: Bound): Taint[] =>
    cluster.taints.filter(
      (taint) =>
        taint.effect === "PreferNoSchedule" &&
        !spec.clusterTolerations?.some((each) => tolerates(each, taint)),
    );
  const isNew = ({ cluster }: Bound): boolean => !previous.has(cluster.key);
  const leaving = candidates.filter((entry) => entry.leaving);
  // Whatever subgroup it was in, its label may be back in a moment, so no newcomer takes a place meanwhile.
  const isMislabelled = ({ closed }: Bound): boolean => closed?.code === "NoSubscriberMatches";
  const waits = leaving.some(isMislabelled);
  // The candidates come by name, and the sort keeps that order among equals.
  const ranked = candidates
    .filter((entry) => !isMislabelled(entry))
    .map((entry) => ({ entry, rank: 2 * shunnedOn(entry).length + Number(isNew(entry)) }))
    .sort((a, b) => Number(isMoving(a.entry)) - Number(isMoving(b.entry)) || a.rank - b.rank)
    .map(({ entry }) => entry);

  const taken = new Set(leaving);
  const passedOver = new Map<Bound, Exclusion>();
  spec.subscribers.forEach(({ clusterAffinity, subGroupStrategy }, subscriber) => {
    const miss = firstMiss(clusterAffinity);
    const members = ranked.filter(({ cluster }) => !miss(cluster.labels));
    const size = subGroupStrategy?.minClusters;
    const chosen = size
      ? members.filter((entry) => !(waits && isNew(entry))).slice(0, size)
      : members;
    const clusters = chosen.map(({ cluster }) => cluster);
    for (const entry of chosen) taken.add(entry);
    for (const entry of members) {
      if (!taken.has(entry) && !passedOver.has(entry)) {
        passedOver.set(entry, {
          code: "SubgroupFull",
          subscriber,
          taken: clusters,
          shunned: shunnedOn(entry)[0],
        });
      }
    }
  });
  return {
    bound: candidates.filter((entry) => taken.has(entry)),
    excluded: [...passedOver]
      .filter(([entry]) => !taken.has(entry))
      .map(([{ cluster }, reason]) => ({ cluster, reason })),
  };
}
