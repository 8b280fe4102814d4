import { readPart } from "@/lib/model/description";
import type { Secret } from "@/lib/model/core-resources";
import type { HubState } from "@/lib/model/hub-state";
import { RESERVED_NAMESPACE } from "@/lib/model/labels";
import { keyOf } from "@/lib/model/object";
import type {
  FeedSnapshot,
  OverrideName,
  OverrideRevision,
  SubscriptionRevision,
} from "@/lib/model/resources";
import { SEALED_TYPE } from "@/lib/model/sealed";
import { isReleased } from "./overrides/release";
import { historyOf } from "./overrides/revisions";
import { revisionsOf } from "./rollout/revision";

/** How many revisions are kept besides those in use. */
export const KEPT_REVISIONS = { subscription: 10, override: 20 };

export function expiredSubscriptionRevisions(
  state: HubState,
  subscription: string,
): SubscriptionRevision[] {
  const old = revisionsOf(state, subscription).slice(0, -KEPT_REVISIONS.subscription);
  if (old.length === 0) return [];
  const inUse = new Set(
    state.descriptions
      .by("subscription", subscription)
      .map((each) => readPart(each)?.sources.revision),
  );
  inUse.add(state.subscriptions.get(subscription)?.status?.revision);
  return old.filter(({ spec }) => !inUse.has(spec.sequence));
}

/** The last revision that was released stays too: a new cluster gets it if the later ones are rejected. */
export function expiredOverrideRevisions(
  state: HubState,
  override: OverrideName,
): OverrideRevision[] {
  const history = historyOf(state, override);
  const released = history.findLast((revision) => isReleased(state, revision));
  return history
    .slice(0, -KEPT_REVISIONS.override)
    .filter(
      (revision) =>
        revision !== released &&
        state.descriptions.by("overrideRevision", revision.metadata.name).length === 0,
    );
}

export function isUnusedSnapshot(state: HubState, { metadata }: FeedSnapshot): boolean {
  return state.subscriptionRevisions.by("snapshot", metadata.name).length === 0;
}

export function isUnusedSecret(state: HubState, { metadata, type }: Secret): boolean {
  if (type !== SEALED_TYPE) return false;
  const stored =
    metadata.namespace === RESERVED_NAMESPACE
      ? [state.manifests, state.snapshots, state.overrideRevisions]
      : [];
  return (
    state.descriptions.by("secret", keyOf(metadata)).length === 0 &&
    stored.every((table) => table.by("secret", metadata.name).length === 0)
  );
}
