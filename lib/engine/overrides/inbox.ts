import { groupBy } from "@/lib/model/collections";
import { type Part, partsOf } from "@/lib/model/description";
import { type Feed, feedKey, objectIdentity } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { overrideKey } from "@/lib/model/names";
import { byWriteOrder, keyOf } from "@/lib/model/object";
import type { OverrideName, OverrideRevision } from "@/lib/model/resources";
import { matches } from "@/lib/model/selector";
import { feedsOfOverride } from "../intent/affected";
import { labelsOf } from "../placement/cluster";
import { needsApproval } from "./policy";
import { isRejected, isReleased } from "./release";
import { historyOf } from "./revisions";

/** The Descriptions that hold a feed, on the clusters that an override can reach. */
function partsWith(state: HubState, feed: Feed, { namespace }: OverrideName): Part[] {
  const descriptions = namespace
    ? state.clusters
        .by("namespace", namespace)
        .flatMap(({ metadata }) =>
          state.descriptions.by("object", `${keyOf(metadata)} ${objectIdentity(feed)}`),
        )
    : state.subscriptions
        .by("feed", feedKey(feed))
        .flatMap(({ metadata }) => state.descriptions.by("subscription", keyOf(metadata)));
  return partsOf(descriptions);
}

/** Where an approval of a revision would change which overrides are in use. */
export function awaitedBy(state: HubState, revision: OverrideRevision): Part[] {
  const { override, content, deleted } = revision.spec;
  const history = new Set(historyOf(state, override).map(({ metadata }) => metadata.name));
  return feedsOfOverride(state, override).flatMap((feed) => {
    const key = feedKey(feed);
    const isTarget = !deleted && content.feed !== undefined && feedKey(content.feed) === key;
    return partsWith(state, feed, override).filter((part) => {
      const cluster = state.clusters.get(part.cluster);
      const delivered = part.objects.find((object) => object.key === key);
      if (!cluster || !delivered || isReleased(state, revision, part)) return false;
      const inUse = delivered.overrides?.find((name) => history.has(name));
      return (
        inUse !==
        (isTarget && matches(content.clusterAffinity, labelsOf(cluster))
          ? revision.metadata.name
          : undefined)
      );
    });
  });
}

/** Where a revision's patches are in what is delivered. */
export function usedBy(state: HubState, { metadata: { name } }: OverrideRevision): Part[] {
  return partsOf(state.descriptions.by("overrideRevision", name)).filter(({ objects }) =>
    objects.some(({ overrides }) => overrides?.includes(name)),
  );
}

export type RevisionState = "Released" | "Waiting" | "Rejected" | "Superseded";

export function stateOf(state: HubState, revision: OverrideRevision): RevisionState {
  if (isRejected(state, revision)) return "Rejected";
  if (isReleased(state, revision)) return "Released";
  const hasShipped = Boolean(revision.status?.rides?.length) || usedBy(state, revision).length > 0;
  const isLatest =
    historyOf(state, revision.spec.override).at(-1)?.metadata.name === revision.metadata.name;
  if (!isLatest) return hasShipped ? "Released" : "Superseded";
  if (awaitedBy(state, revision).length > 0) return "Waiting";
  // One that reaches nothing waits too, so that its author sees it, and can see why.
  return hasShipped || isIdleDeletion(state, revision) ? "Released" : "Waiting";
}

/** A deletion that needs an approval matters even where nothing runs: a new object would get the override. */
function isIdleDeletion(state: HubState, revision: OverrideRevision): boolean {
  if (!revision.spec.deleted) return false;
  if (!needsApproval(state, revision)) return true;
  const standing = historyOf(state, revision.spec.override).findLast((each) =>
    isReleased(state, each),
  );
  return !standing || standing.spec.deleted === true;
}

/** Oldest first. */
export function waitingRevisions(
  state: HubState,
  among = state.overrideRevisions.all(),
): OverrideRevision[] {
  return [...groupBy(among, ({ spec }) => overrideKey(spec.override)).values()]
    .flatMap(([{ spec }]) => historyOf(state, spec.override).at(-1) ?? [])
    .filter((revision) => stateOf(state, revision) === "Waiting")
    .sort(byWriteOrder);
}
