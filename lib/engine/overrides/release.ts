import { groupBy, uniqueBy } from "@/lib/model/collections";
import { feedKey } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { ANNOTATION, RESERVED_NAMESPACE } from "@/lib/model/labels";
import { overrideKey } from "@/lib/model/names";
import { compareText, writeOrder } from "@/lib/model/object";
import type { Approval, OverrideRevision } from "@/lib/model/resources";
import { matches } from "@/lib/model/selector";
import type { Cluster } from "../placement/cluster";
import { historyOf, liveOverride } from "./revisions";

/** Approvals count only where revisions live, so that the right to create one can be withheld. */
export function decisionsOn(
  state: HubState,
  revision: OverrideRevision,
  decision: Approval["spec"]["decision"],
): Approval[] {
  return state.approvals
    .by("revision", revision.metadata.name)
    .filter(
      ({ metadata, spec }) =>
        metadata.namespace === RESERVED_NAMESPACE && spec.decision === decision,
    )
    .sort((a, b) => writeOrder(a) - writeOrder(b));
}

export function isRejected(state: HubState, revision: OverrideRevision): boolean {
  return decisionsOn(state, revision, "Rejected").length > 0;
}

/** Without a cluster: whether it is released for all clusters. Likewise without a Subscription. */
export function isReleased(
  state: HubState,
  revision: OverrideRevision,
  to: { subscription?: string; cluster?: string } = {},
): boolean {
  if (isRejected(state, revision)) return false;
  if (revision.spec.content.overridePolicy === "ApplyNow") return true;
  if (revision.status?.rides?.some((ride) => ride.subscription === to.subscription)) return true;
  return decisionsOn(state, revision, "Approved").some(
    ({ spec }) =>
      !spec.clusters || (to.cluster !== undefined && spec.clusters.includes(to.cluster)),
  );
}

function targets({ spec }: OverrideRevision, feed: string): boolean {
  return spec.content.feed !== undefined && feedKey(spec.content.feed) === feed;
}

/** The histories of the overrides that are or once were about a feed. */
function historiesFor(state: HubState, feed: string): OverrideRevision[][] {
  const overrides = state.overrideRevisions.by("feed", feed).map(({ spec }) => spec.override);
  return uniqueBy(overrides, overrideKey).map((override) => historyOf(state, override));
}

/** Globalizations, then Localizations; each by rising priority, then by name. */
function inOrderOfApplication(
  { spec: a }: OverrideRevision,
  { spec: b }: OverrideRevision,
): number {
  return (
    compareText(a.override.kind, b.override.kind) ||
    a.content.priority - b.content.priority ||
    compareText(a.override.name, b.override.name)
  );
}

export interface InForce {
  /** In the order of application. */
  applied: OverrideRevision[];
  /** Unreleased revisions that count for this object and leave it alone. They must be remembered. */
  passed: OverrideRevision[];
}

/**
 * Chooses the override revisions for one feed of one Subscription. `recorded` names those that the
 * cluster's object was last rendered from; without it, the object is newly placed.
 */
export function overridesFor(
  state: HubState,
  subscription: string,
  feed: string,
): (cluster: Cluster, recorded: string[] | undefined) => InForce {
  const byNamespace = groupBy(
    historiesFor(state, feed),
    ([first]) => first?.spec.override.namespace ?? "",
  );

  return (cluster, recorded) => {
    const to = { subscription, cluster: cluster.key };
    const histories = [
      ...(byNamespace.get("") ?? []),
      ...(byNamespace.get(cluster.namespace) ?? []),
    ];
    const current = histories.flatMap(
      (history) =>
        history.findLast((revision) => {
          const comesWithPlacement =
            !recorded && revision === history.at(-1) && !isRejected(state, revision);
          return (
            comesWithPlacement ||
            recorded?.includes(revision.metadata.name) ||
            isReleased(state, revision, to)
          );
        }) ?? [],
    );
    const applies = (revision: OverrideRevision): boolean =>
      !revision.spec.deleted &&
      targets(revision, feed) &&
      matches(revision.spec.content.clusterAffinity, cluster.labels);
    current.sort(inOrderOfApplication);
    return {
      applied: current.filter(applies),
      passed: current.filter((revision) => !applies(revision) && !isReleased(state, revision, to)),
    };
  };
}

/**
 * The waiting revisions that an update of a feed takes along. Only what was written before the
 * update counts, however late Berth sees the two: a restart must not ship anything by itself.
 */
export function ridersOf(
  state: HubState,
  subscription: string,
  feed: string,
  updateOrder: number,
): OverrideRevision[] {
  return historiesFor(state, feed).flatMap((history) => {
    const rider = history.findLast((revision) => writtenAt(state, revision, history) < updateOrder);
    if (!rider || isRejected(state, rider) || isReleased(state, rider, { subscription })) return [];
    const released = history.findLast((revision) => isReleased(state, revision, { subscription }));
    if (released && released.spec.sequence > rider.spec.sequence) return [];
    return targets(rider, feed) || (released && targets(released, feed)) ? [rider] : [];
  });
}

/**
 * Each clue is a version by which the edit had been made, so the lowest is the best. The revision's
 * own comes late, and moves on with each ride; the noted one means nothing after a restore.
 */
function writtenAt(
  state: HubState,
  revision: OverrideRevision,
  history: OverrideRevision[],
): number {
  const override =
    revision === history.at(-1) && !revision.spec.deleted
      ? liveOverride(state, revision.spec.override)
      : undefined;
  const noted = Number(revision.metadata.annotations?.[ANNOTATION.writtenBy]) || Infinity;
  return Math.min(noted, writeOrder(revision), override ? writeOrder(override) : Infinity);
}
