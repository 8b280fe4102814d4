import { uniqueBy } from "@/lib/model/collections";
import { sameJson } from "@/lib/model/digest";
import { type HubState, reserved } from "@/lib/model/hub-state";
import { overrideKey } from "@/lib/model/names";
import { byText } from "@/lib/model/object";
import type { OverrideRevision, ReleasedOverride } from "@/lib/model/resources";
import { approvalsOf, historiesFor, isRejected, isReleased, targets } from "../overrides/release";

/* The part of a Subscription's revision that its overrides make up. */

/** The histories of the overrides that are or once were about some feeds, by key. */
export function historiesOver(state: HubState, feeds: string[]): OverrideRevision[][] {
  const key = ([first]: OverrideRevision[]): string =>
    first ? overrideKey(first.spec.override) : "";
  return uniqueBy(
    feeds.flatMap((feed) => historiesFor(state, feed)),
    key,
  ).sort(byText(key));
}

function patchesAny(revision: OverrideRevision, feeds: string[]): boolean {
  return !revision.spec.deleted && feeds.some((feed) => targets(revision, feed));
}

/** Of each override: the revision that is released for all clusters, and later ones released for some. */
export function releasedOverrides(
  state: HubState,
  subscription: string,
  feeds: string[],
): ReleasedOverride[] {
  return historiesOver(state, feeds).flatMap((history) => {
    const place = history.findLastIndex((each) => isReleased(state, each, { subscription }));
    const general = history[place];
    const partial = history
      .slice(place + 1)
      .filter((each) => !isRejected(state, each))
      .flatMap((each) => {
        const named = approvalsOf(state, each).flatMap(({ spec }) => spec.clusters ?? []);
        const clusters = [...new Set(named)].sort();
        return clusters.length > 0 ? [{ revision: each.metadata.name, clusters }] : [];
      });
    const inForce = general && patchesAny(general, feeds);
    return inForce ? [{ revision: general.metadata.name }, ...partial] : partial;
  });
}

export type Recorded = { entry: ReleasedOverride; revision: OverrideRevision };

/** Less any that someone has deleted from the hub. */
export function recordedIn(state: HubState, entries: ReleasedOverride[] = []): Recorded[] {
  return entries.flatMap((entry) => {
    const revision = state.overrideRevisions.get(reserved(entry.revision));
    return revision ? [{ entry, revision }] : [];
  });
}

/** Whether two revisions of an override say the same. */
export function saySame({ spec: a }: OverrideRevision, { spec: b }: OverrideRevision): boolean {
  return a.deleted === b.deleted && a.secretRef === b.secretRef && sameJson(a.content, b.content);
}
