import { partsOf } from "@/lib/model/description";
import { sameJson } from "@/lib/model/digest";
import { feedOf, objectIdentity } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { type KubeObject, keyOf } from "@/lib/model/object";
import type { HelmRelease } from "@/lib/model/resources";
import { releaseOwning } from "./marks";
import { helmReleasesFor } from "./releases";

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

function releaseKeyOf({ spec }: HelmRelease): string {
  return keyOf({ namespace: spec.targetNamespace, name: spec.releaseName ?? "" });
}

/** The status of a large release names only some of its objects. */
function mayList({ status }: HelmRelease, live: KubeObject): boolean {
  const { objects = [], objectCount = 0 } = status ?? {};
  const identity = objectIdentity(feedOf(live));
  return objectCount > objects.length || objects.some((each) => objectIdentity(each) === identity);
}

function isAtRest({ metadata, status }: HelmRelease): boolean {
  return (
    status?.observedGeneration === metadata.generation && !status?.phase?.startsWith("pending")
  );
}
