import { remember, sum } from "@/lib/model/collections";
import type { Toleration } from "@/lib/model/kinds/fields";
import { evacuates } from "@/lib/model/maintenance";
import type { SubscriptionSpec } from "@/lib/model/resources";
import { firstMiss, labelOf, type Requirement } from "@/lib/model/selector";
import type { Cluster } from "./cluster";
import { dynamicOf, isHard, spreadsOf } from "./dynamic/rules";
import type { Exclusion } from "./exclusion";
import { secondsTolerated } from "./taints";

export type Verdict =
  | { fits: true; weight: number }
  | {
      fits: false;
      weight: number;
      reason: Exclusion;
      /**
       * What becomes of an app that is there already: it stays, goes after the grace period, or
       * goes after so many seconds under the taint.
       */
      tenant: "Stays" | "Grace" | { seconds: number; since?: string };
    };

const NOT_GRANTED = mislabelled({ code: "NotGranted" });

/** Compiles a Subscription's subscribers and tolerations to a test of one cluster. */
export function filterFor(
  spec: SubscriptionSpec,
  isGranted?: (cluster: Cluster) => boolean,
): (cluster: Cluster) => Verdict {
  const subscribers = spec.subscribers.map(({ clusterAffinity, weight = 0 }) => ({
    miss: firstMiss(clusterAffinity),
    weight,
  }));
  const topologyKeys = spreadsOf(dynamicOf(spec))
    .filter(isHard)
    .map(({ topologyKey }) => topologyKey);
  const matchOf = matcherFor(subscribers);
  return (cluster) => {
    const match = !isGranted || isGranted(cluster) ? matchOf(cluster) : NOT_GRANTED;
    const { weight } = match;
    // Only a request to remove them takes apps off a cluster that leaves, never its deletion.
    if (cluster.vacating || (cluster.deleting && match.fits)) {
      const tenant = cluster.vacating ? { seconds: 0 } : "Stays";
      return { fits: false, weight, reason: { code: "ClusterDeleting" }, tenant };
    }
    if (!match.fits) return match;

    const tolerated =
      cluster.taints.length > 0
        ? filterTaints(cluster, spec.clusterTolerations ?? [], weight)
        : match;
    // A full copy can wait for the resume. Replicas that waited would be missing from the total.
    const verdict: Verdict =
      cluster.paused && tolerated.fits && spec.schedulingStrategy === "Dividing"
        ? { fits: false, weight, reason: { code: "ClusterPaused" }, tenant: "Stays" }
        : tolerated;
    if (topologyKeys.length === 0 || (!verdict.fits && verdict.tenant !== "Stays")) return verdict;
    const key = topologyKeys.find((each) => labelOf(cluster.labels, each) === undefined);
    return key === undefined ? verdict : mislabelled({ code: "MissingTopologyLabel", key });
  };
}

interface Subscriber {
  miss: ReturnType<typeof firstMiss>;
  weight: number;
}

/** The outcomes so far, as a tree with one level for each subscriber. */
interface Outcomes {
  next: Map<Requirement | undefined, Outcomes>;
  verdict?: Verdict;
}

/** A fleet has many clusters but few outcomes, so clusters with the same outcome share one verdict. */
function matcherFor(subscribers: Subscriber[]): (cluster: Cluster) => Verdict {
  const root: Outcomes = { next: new Map() };
  const sprout = (): Outcomes => ({ next: new Map() });
  return ({ labels }) => {
    let outcomes = root;
    for (const { miss } of subscribers) outcomes = remember(outcomes.next, miss(labels), sprout);
    return (outcomes.verdict ??= matchVerdict(subscribers, labels));
  };
}

function matchVerdict(subscribers: Subscriber[], labels: Cluster["labels"]): Verdict {
  const matching = subscribers.filter(({ miss }) => !miss(labels));
  if (matching.length > 0) return { fits: true, weight: sum(matching.map(({ weight }) => weight)) };
  return mislabelled({
    code: "NoSubscriberMatches",
    misses: subscribers.flatMap(({ miss }) => miss(labels) ?? []),
  });
}

function mislabelled(reason: Exclusion): Verdict {
  return { fits: false, weight: 0, reason, tenant: "Grace" };
}

function filterTaints({ taints }: Cluster, tolerations: Toleration[], weight: number): Verdict {
  const barring = taints
    .filter((taint) => taint.effect !== "PreferNoSchedule")
    .map((taint) => ({ taint, seconds: secondsTolerated(taint, tolerations) }))
    .filter(({ seconds }) => seconds < Infinity);
  const [evicting] = barring
    .filter(({ taint }) => taint.effect === "NoExecute" && !evacuates(taint))
    .sort((a, b) => a.seconds - b.seconds);
  const taint = (evicting ?? barring.find((each) => evacuates(each.taint)) ?? barring[0])?.taint;
  if (!taint) return { fits: true, weight };

  // A toleration that runs out admits nothing new: the app would be placed and evicted in turns.
  const tenant = evicting ? { seconds: evicting.seconds, since: taint.timeAdded } : "Stays";
  return { fits: false, weight, reason: { code: "UntoleratedTaint", taint }, tenant };
}
