import { groupBy, memoized, oncePerObject, uniqueBy } from "@/lib/model/collections";
import type { ObjectSources } from "@/lib/model/description";
import { editTimesOf } from "@/lib/model/edit-times";
import { feedKey } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { ANNOTATION, RESERVED_NAMESPACE } from "@/lib/model/labels";
import { overrideKey } from "@/lib/model/names";
import { byWriteOrder, compareText, type KubeObject, writeOrder } from "@/lib/model/object";
import type { Approval, OverrideRevision } from "@/lib/model/resources";
import { firstMiss } from "@/lib/model/selector";
import type { Cluster } from "../placement/cluster";
import { counts, needsApproval } from "./policy";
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
    .sort(byWriteOrder);
}

export function approvalsOf(state: HubState, revision: OverrideRevision): Approval[] {
  return decisionsOn(state, revision, "Approved").filter((approval) =>
    counts(state, revision, approval),
  );
}

export function shipsAtOnce({ spec }: OverrideRevision): boolean {
  return spec.content.overridePolicy === "ApplyNow" && !spec.needsApproval;
}

/** Whether a revision may ship without an approval: with an update, or with a newly placed object. */
export function mayRide(state: HubState, revision: OverrideRevision): boolean {
  return !isRejected(state, revision) && !needsApproval(state, revision);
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
  if (shipsAtOnce(revision)) return true;
  if (revision.status?.rides?.some((ride) => ride.subscription === to.subscription)) return true;
  return approvalsOf(state, revision).some(
    ({ spec }) =>
      !spec.clusters || (to.cluster !== undefined && spec.clusters.includes(to.cluster)),
  );
}

const targetOf = oncePerObject(
  ({ spec: { content } }: OverrideRevision) => content.feed && feedKey(content.feed),
);

const affinityMissOf = oncePerObject(({ spec }: OverrideRevision) =>
  firstMiss(spec.content.clusterAffinity),
);

export function targets(revision: OverrideRevision, feed: string): boolean {
  return targetOf(revision) === feed;
}

/** The histories of the overrides that are or once were about a feed. */
export function historiesFor(state: HubState, feed: string): OverrideRevision[][] {
  const overrides = state.overrideRevisions.by("feed", feed).map(({ spec }) => spec.override);
  return uniqueBy(overrides, overrideKey).map((override) => historyOf(state, override));
}

/** Globalizations, then Localizations; each by rising priority, then by name. */
export function inOrderOfApplication(
  { spec: a }: OverrideRevision,
  { spec: b }: OverrideRevision,
): number {
  return (
    compareText(a.override.kind, b.override.kind) ||
    a.content.priority - b.content.priority ||
    compareText(a.override.name, b.override.name)
  );
}

export type Recorded = Pick<ObjectSources, "overrides" | "passed">;

export interface InForce {
  /** In the order of application. */
  applied: OverrideRevision[];
  /** Those that keep an earlier revision off this object. They must be remembered, or it could come back. */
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
): (cluster: Cluster, recorded: Recorded | undefined) => InForce {
  const byNamespace = groupBy(
    historiesFor(state, feed),
    ([first]) => first?.spec.override.namespace ?? "",
  );

  const rides = memoized((revision: OverrideRevision) => mayRide(state, revision));
  return (cluster, recorded) => {
    const to = { subscription, cluster: cluster.key };
    const histories = [
      ...(byNamespace.get("") ?? []),
      ...(byNamespace.get(cluster.namespace) ?? []),
    ];
    const applies = (revision: OverrideRevision): boolean =>
      !revision.spec.deleted &&
      targets(revision, feed) &&
      !affinityMissOf(revision)(cluster.labels);
    // What is running stays. A revision that was only passed has never run here, so it may not start to.
    const isRunning = (revision: OverrideRevision): boolean =>
      Boolean(
        recorded?.overrides?.includes(revision.metadata.name) ||
        (recorded?.passed?.includes(revision.metadata.name) && !applies(revision)),
      );
    const inForce: InForce = { applied: [], passed: [] };
    for (const history of histories) {
      const comesWithPlacement = (revision: OverrideRevision): boolean =>
        !recorded && revision === history.at(-1) && rides(revision);
      const place = history.findLastIndex(
        (each) => comesWithPlacement(each) || isRunning(each) || isReleased(state, each, to),
      );
      const revision = history[place];
      if (revision && applies(revision)) inForce.applied.push(revision);
      else if (revision && history.slice(0, place).some(applies)) inForce.passed.push(revision);
    }
    return {
      applied: inForce.applied.sort(inOrderOfApplication),
      passed: inForce.passed.sort(inOrderOfApplication),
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
  updates: KubeObject[],
): OverrideRevision[] {
  return historiesFor(state, feed).flatMap((history) => {
    const rider = history.findLast((revision) =>
      updates.some((update) => precedes(state, revision, history, update)),
    );
    if (!rider || !mayRide(state, rider) || isReleased(state, rider, { subscription })) return [];
    const released = history.findLast((revision) => isReleased(state, revision, { subscription }));
    if (released && released.spec.sequence > rider.spec.sequence) return [];
    return targets(rider, feed) || (released && targets(released, feed)) ? [rider] : [];
  });
}

function precedes(
  state: HubState,
  revision: OverrideRevision,
  history: OverrideRevision[],
  update: KubeObject,
): boolean {
  const override =
    revision === history.at(-1) && !revision.spec.deleted
      ? liveOverride(state, revision.spec.override)
      : undefined;
  // Each clue is a version by which the edit had been made, so the lowest is the best. The revision's
  // own comes late, and moves on with each ride; the noted one means nothing after a restore.
  const noted = Number(revision.metadata.annotations?.[ANNOTATION.writtenBy]) || Infinity;
  if (
    Math.min(noted, writeOrder(revision), override ? writeOrder(override) : Infinity) >=
    writeOrder(update)
  )
    return false;

  // A change of labels, made while Berth was away, makes an update's version later than the update.
  const updated = editTimesOf(update);
  const written = override && editTimesOf(override)?.content;
  return !(updated && written && updated.content < written && written <= updated.any);
}
