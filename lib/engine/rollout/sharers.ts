import { partsOf, versionOf } from "@/lib/model/description";
import { objectIdentity } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { keyOf } from "@/lib/model/object";
import type { RolloutPolicy } from "@/lib/model/resources";
import { asRendered } from "../delivery/descriptions";
import { contentHash } from "../delivery/layout";
import type { Plan } from "../plan";
import type { RenderedObject } from "../render";
import { policiesFor } from "./policy";

/** Another Subscription that names one of a plan's feeds, and has a RolloutPolicy. */
export interface Sharer {
  key: string;
  policy: RolloutPolicy;
}

/** By feed key, each in the order of their keys. Feeds without any are left out. */
export function sharersOf(state: HubState, plan: Plan): Map<string, Sharer[]> {
  const sharing = (feed: string): Sharer[] =>
    state.subscriptions
      .by("feed", feed)
      .filter(({ metadata }) => !metadata.deletionTimestamp)
      .map(({ metadata }) => keyOf(metadata))
      .filter((key) => key !== plan.key)
      .sort()
      .flatMap((key) => {
        const [policy] = policiesFor(state, key);
        return policy ? { key, policy } : [];
      });
  const all = plan.found.map(({ key }) => [key, sharing(key)] as const);
  return new Map(all.filter(([, sharers]) => sharers.length > 0));
}

export interface Copy {
  sharer: Sharer;
  copy: RenderedObject;
  /** The sharer's revision that the cluster is on. */
  revision: number;
}

/** An object as those of some Subscriptions deliver it that have it on a cluster. */
export function copiesOn(
  state: HubState,
  cluster: string,
  { feed, key }: RenderedObject,
  sharers: Sharer[] = [],
): Copy[] {
  if (sharers.length === 0) return [];
  const parts = partsOf(state.descriptions.by("object", `${cluster} ${objectIdentity(feed)}`));
  return sharers.flatMap((sharer) => {
    const part = parts.find(({ subscription }) => subscription === sharer.key);
    const theirs = part?.objects.find((each) => each.key === key);
    return part && theirs
      ? { sharer, copy: asRendered(theirs), revision: part.sources.revision }
      : [];
  });
}

/** Whether two copies are of different versions of a feed. Divided counts alone do not make them so. */
export function differInVersion(a: RenderedObject, b: RenderedObject): boolean {
  return (
    contentHash(a.object) !== contentHash(b.object) &&
    versionOf(a.object, a.sources) !== versionOf(b.object, b.sources)
  );
}
