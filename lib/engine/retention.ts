import { uniqueBy } from "@/lib/model/collections";
import { readPart } from "@/lib/model/description";
import type { Secret } from "@/lib/model/core-resources";
import type { HubState } from "@/lib/model/hub-state";
import { RESERVED_NAMESPACE } from "@/lib/model/labels";
import { overrideKey } from "@/lib/model/names";
import { keyOf, writeOrder } from "@/lib/model/object";
import type {
  FeedSnapshot,
  OverrideName,
  OverrideRevision,
  SubscriptionRevision,
} from "@/lib/model/resources";
import { SEALED_TYPE } from "@/lib/model/sealed";
import { stateOf, usedBy } from "./overrides/inbox";
import { approvalsOf, isRejected, isReleased } from "./overrides/release";
import { historyOf, liveOverride } from "./overrides/revisions";
import { policiesFor, revisionsNeededBy } from "./rollout/policy";
import { revisionAt, revisionsOf } from "./rollout/revision";

/** How many revisions are kept besides those in use. */
export const KEPT_REVISIONS = { subscription: 10, override: 20, deletedOverrides: 100 };

export function expiredSubscriptionRevisions(
  state: HubState,
  subscription: string,
): SubscriptionRevision[] {
  const old = revisionsOf(state, subscription).slice(0, -KEPT_REVISIONS.subscription);
  if (old.length === 0) return [];
  const named = new Set(
    state.descriptions
      .by("subscription", subscription)
      .flatMap((each) => readPart(each)?.sources.revision ?? []),
  );
  const running = new Set([
    ...[...named].map((number) => revisionAt(state, subscription, number)?.spec.sequence),
    ...policiesFor(state, subscription).flatMap(revisionsNeededBy),
    state.subscriptions.get(subscription)?.status?.revision,
  ]);
  return old.filter(({ spec }) => !running.has(spec.sequence));
}

function isRestorable(state: HubState, { metadata }: OverrideRevision): boolean {
  return state.subscriptionRevisions.by("overrideRevision", metadata.name).length > 0;
}

/** Revisions that some cluster runs, or that a new cluster would get. */
function inUse(state: HubState, history: OverrideRevision[]): Set<OverrideRevision> {
  const needed = new Set(
    history.filter(
      ({ metadata }) => state.descriptions.by("overrideRevision", metadata.name).length > 0,
    ),
  );
  const covered = new Set<string>();
  for (const revision of history.toReversed().filter((each) => !isRejected(state, each))) {
    if (isReleased(state, revision)) return needed.add(revision);
    const rides =
      revision.status?.rides
        ?.map(({ subscription }) => subscription)
        .filter((key) => state.subscriptions.get(key)) ?? [];
    const clusters = approvalsOf(state, revision)
      .flatMap(({ spec }) => spec.clusters ?? [])
      .filter((key) => state.clusters.get(key));
    const scopes = [...rides.map((key) => `Subscription ${key}`), ...clusters];
    if (scopes.some((scope) => !covered.has(scope))) needed.add(revision);
    for (const scope of scopes) covered.add(scope);
  }
  return needed;
}

export function expiredOverrideRevisions(
  state: HubState,
  override: OverrideName,
): OverrideRevision[] {
  const history = historyOf(state, override);
  const old = history.slice(0, -KEPT_REVISIONS.override);
  const needed = old.length > 0 ? inUse(state, history) : undefined;
  return old.filter((revision) => !needed?.has(revision) && !isRestorable(state, revision));
}

/** The whole histories of overrides that were deleted long ago. Each ends with its deletion, which must go last. */
export function expiredHistories(state: HubState): OverrideRevision[] {
  const overrides = uniqueBy(
    state.overrideRevisions.all().filter(({ spec }) => spec.deleted),
    ({ spec }) => overrideKey(spec.override),
  );
  return overrides
    .map(({ spec }) => historyOf(state, spec.override))
    .flatMap((history) => {
      const last = history.at(-1);
      const isOver =
        last?.spec.deleted &&
        !liveOverride(state, last.spec.override) &&
        history.every((each) => usedBy(state, each).length === 0 && !isRestorable(state, each));
      return isOver && stateOf(state, last) === "Released"
        ? [{ history, order: writeOrder(last) }]
        : [];
    })
    .sort((a, b) => a.order - b.order)
    .slice(0, -KEPT_REVISIONS.deletedOverrides)
    .flatMap(({ history }) => history);
}

export function isUnusedSnapshot(state: HubState, { metadata }: FeedSnapshot): boolean {
  return state.subscriptionRevisions.by("snapshot", metadata.name).length === 0;
}

export function isUnusedSecret(state: HubState, { metadata, type }: Secret): boolean {
  if (type !== SEALED_TYPE) return false;
  const stored =
    metadata.namespace === RESERVED_NAMESPACE
      ? [
          state.manifests,
          state.charts,
          state.snapshots,
          state.overrideRevisions,
          state.subscriptionRevisions,
        ]
      : [];
  return (
    state.descriptions.by("secret", keyOf(metadata)).length === 0 &&
    state.works.by("secret", keyOf(metadata)).length === 0 &&
    stored.every((table) => table.by("secret", metadata.name).length === 0)
  );
}
