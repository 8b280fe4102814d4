import { oncePerObject, uniqueBy } from "@/lib/model/collections";
import { partsOf } from "@/lib/model/description";
import { sameJson } from "@/lib/model/digest";
import { describe, type Feed, feedKey, feedOf, objectIdentity } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { type KubeObject, keyOf } from "@/lib/model/object";
import type { HelmRelease } from "@/lib/model/resources";
import type { Cluster } from "../placement/cluster";
import type { Problem } from "../problem";
import { releaseOwning } from "./marks";
import { helmReleasesFor } from "./releases";
import { usersOfRelease } from "./rivals";

export interface Listing {
  /** For messages. */
  title: string;
  /** No upgrade is coming, so what the chart has now will last. */
  isInStep: boolean;
}

/** The wanted release that has a live object. Helm's marks alone say too little: they outlast both. */
export function listingOf(
  { descriptions, releases }: Pick<HubState, "descriptions" | "releases">,
  cluster: string,
  live: KubeObject,
): Listing | undefined {
  const release = releaseOwning(live);
  if (!release) return undefined;
  for (const part of partsOf(descriptions.by("release", `${cluster} ${release}`))) {
    const planned = helmReleasesFor(part).find((each) => releaseKeyOf(each) === release);
    const stored = planned && releases.get(keyOf(planned.metadata));
    if (!stored || !mayList(stored, live)) continue;
    return {
      title: `The Helm release ${release} of Subscription ${part.subscription}`,
      isInStep: sameJson(stored.spec, planned.spec) && isAtRest(stored),
    };
  }
  return undefined;
}

/** Objects that a delivered chart has too. The hub does not know their content, so it cannot tell a conflict. */
export function chartWarnings(
  state: HubState,
  targets: { cluster: Cluster; objects?: { feed: Feed }[] }[],
): Problem[] {
  const meetings = targets.flatMap(({ cluster, objects = [] }) =>
    state.releases.by("namespace", cluster.namespace).flatMap((stored) => {
      const release = releaseKeyOf(stored);
      const shared = objects.filter(({ feed }) => listedBy(stored).has(objectIdentity(feed)));
      const isWanted = shared.length > 0 && usersOfRelease(state, cluster.key, release).length > 0;
      return isWanted ? shared.map(({ feed }) => ({ feed, release, cluster })) : [];
    }),
  );
  return uniqueBy(meetings, ({ feed }) => feedKey(feed)).map(({ feed, release, cluster }) => ({
    code: "SharedWithChart",
    feed: feedKey(feed),
    message: `The Helm release ${release} has ${describe(feed)} on ${cluster.name} too. If the two differ, the release keeps it, and this one fails.`,
  }));
}

const listedBy = oncePerObject(
  ({ status }: HelmRelease) => new Set(status?.objects?.map(objectIdentity)),
);

export function releaseKeyOf({ spec }: HelmRelease): string {
  return keyOf({ namespace: spec.targetNamespace, name: spec.releaseName ?? "" });
}

/** The status of a large release names only some of its objects. */
function mayList(release: HelmRelease, live: KubeObject): boolean {
  const { objects = [], objectCount = 0 } = release.status ?? {};
  return objectCount > objects.length || listedBy(release).has(objectIdentity(feedOf(live)));
}

function isAtRest({ metadata, status }: HelmRelease): boolean {
  return (
    status?.observedGeneration === metadata.generation && !status?.phase?.startsWith("pending")
  );
}
