import { uniqueBy } from "@/lib/model/collections";
import { readPart } from "@/lib/model/description";
import { type Feed, feedKey, feedOf } from "@/lib/model/feed";
import { draftOf, type DraftState, type HubState } from "@/lib/model/hub-state";
import { RESERVED_NAMESPACE } from "@/lib/model/labels";
import { overrideKey, overrideNameOf } from "@/lib/model/names";
import { type AnyObject, byText, keyOf, type KubeObject } from "@/lib/model/object";
import {
  type Approval,
  approvals,
  type ManagedCluster,
  type OverrideName,
  type OverrideRevision,
  type RolloutPolicy,
  type Subscription,
} from "@/lib/model/resources";
import { SealError } from "@/lib/model/sealed";
import { matches } from "@/lib/model/selector";
import type { Overlay } from "@/lib/model/table";
import { digest } from "@/lib/model/digest";
import { bareDescriptionsFor, isWritten } from "../delivery/descriptions";
import { subscriptionsUnder } from "../grants";
import { historyOf, nextRevision } from "../overrides/revisions";
import { labelsOf } from "../placement/cluster";
import { type Plan, removalsOf } from "../plan";
import { subscriptionKeyOf } from "../rollout/policy";
import { numberFor } from "../rollout/revision";
import { bindingOf } from "../status";
import { writtenPart } from "../authorship";
import { type HubWrite, isOverrideTable, overridesIn } from "./writes";

/** Later than any real write, so that drafted ones keep their place in the order of events. */
export const FUTURE = 2 ** 52;
const LAST = String(Number.MAX_SAFE_INTEGER);

/** The hub as it would be just after some writes, before any controller has acted. */
export function afterWrites(state: HubState, writes: HubWrite[]): DraftState {
  const overrides = overridesIn(writes);
  const draft = recorded(state, overrides);
  writes.forEach(({ table, action, before, after, secrets = [] }, turn) => {
    const rows = draft[table] as Overlay<KubeObject>;
    for (const secret of secrets) draft.secrets.put(secret);
    if (after && action !== "Unchanged") rows.put(asStored(after, before, FUTURE + turn));
    else if (before && action === "Delete" && table !== "subscriptions" && table !== "grants")
      rows.drop(keyOf(before.metadata));
    else if (before && action === "Delete")
      rows.put({ ...before, metadata: { ...before.metadata, deletionTimestamp: "now" } });
  });
  return recorded(draft, overrides);
}

/** An API server keeps the status, the identity and a deletion that has begun. */
function asStored(after: AnyObject, before: AnyObject | undefined, order: number): AnyObject {
  const { uid, creationTimestamp, deletionTimestamp } = before?.metadata ?? {};
  return {
    ...after,
    status: before?.status,
    metadata: {
      ...after.metadata,
      uid,
      creationTimestamp,
      deletionTimestamp,
      resourceVersion: String(order),
    },
  };
}

/** The hub with the revisions that its controller has yet to record for some overrides. */
export function recorded(state: HubState, overrides: OverrideName[]): DraftState {
  const draft = draftOf(state);
  for (const override of overrides) {
    const next = nextRevisionIfReadable(draft, override);
    if (next?.secret) draft.secrets.put(next.secret);
    if (next)
      draft.overrideRevisions.put({
        ...next.revision,
        metadata: { ...next.revision.metadata, resourceVersion: LAST },
      });
  }
  return draft;
}

/** Someone who may not read Secrets still gets an answer about everything else. */
function nextRevisionIfReadable(
  state: HubState,
  override: OverrideName,
): ReturnType<typeof nextRevision> {
  try {
    return nextRevision(state, override);
  } catch (error) {
    if (error instanceof SealError) return undefined;
    throw error;
  }
}

export function overridesOfFeeds(state: HubState, feeds: Feed[]): OverrideName[] {
  const names = feeds
    .map(feedKey)
    .flatMap((feed) => [
      ...[...state.globalizations.by("feed", feed), ...state.localizations.by("feed", feed)].map(
        overrideNameOf,
      ),
      ...state.overrideRevisions.by("feed", feed).map(({ spec }) => spec.override),
    ]);
  return uniqueBy(names, overrideKey);
}

/** Any of an override's revisions may be in use, so each feed that one names counts. */
export function feedsOfOverride(state: HubState, override: OverrideName): Feed[] {
  return uniqueBy(
    historyOf(state, override).flatMap(({ spec }) => spec.content.feed ?? []),
    feedKey,
  );
}

export function usersOf(state: HubState, feeds: Feed[]): Subscription[] {
  return inOrder(feeds.flatMap((feed) => state.subscriptions.by("feed", feedKey(feed))));
}

export function inOrder(subscriptions: Subscription[]): Subscription[] {
  const key = ({ metadata }: Subscription): string => keyOf(metadata);
  return uniqueBy(subscriptions, key).sort(byText(key));
}

/** The Subscriptions that some writes are about, as the draft has them. */
export function affectedBy(draft: HubState, writes: HubWrite[]): Subscription[] {
  const named = writes.flatMap(
    ({ table, subject }) =>
      (table === "subscriptions" && draft.subscriptions.get(keyOf(subject))) || [],
  );
  const sides = ({ before, after }: HubWrite): AnyObject[] =>
    [before, after].filter((side) => side !== undefined);
  const feeds = writes.flatMap((write) => {
    if (isOverrideTable(write.table))
      return sides(write).flatMap((side) => feedsOfOverride(draft, overrideNameOf(side)));
    return sides(write).map((side) => feedOf(writtenPart(side)));
  });
  const clusters = writes
    .filter(({ table }) => table === "clusters")
    .flatMap(sides) as KubeObject[] as ManagedCluster[];
  const policies = writes
    .filter(({ table }) => table === "rolloutPolicies")
    .flatMap(sides) as KubeObject[] as RolloutPolicy[];
  return inOrder([
    ...named,
    ...policies.flatMap((policy) => draft.subscriptions.get(subscriptionKeyOf(policy)) ?? []),
    ...writes
      .filter(({ table }) => table === "grants")
      .flatMap(sides)
      .flatMap((grant) => subscriptionsUnder(draft, grant)),
    ...usersOf(draft, uniqueBy(feeds, feedKey)),
    ...concernedWith(draft, clusters),
  ]);
}

export function concernedWith(state: HubState, clusters: ManagedCluster[]): Subscription[] {
  if (clusters.length === 0) return [];
  const labels = clusters.map(labelsOf);
  const placed = new Set(
    clusters
      .flatMap(({ metadata }) => state.descriptions.by("cluster", keyOf(metadata)))
      .map((each) => readPart(each)?.subscription),
  );
  return state.subscriptions
    .all()
    .filter(
      ({ metadata, spec }) =>
        placed.has(keyOf(metadata)) ||
        spec.subscribers.some(({ clusterAffinity }) =>
          labels.some((each) => matches(clusterAffinity, each)),
        ),
    );
}

/** Writes into a draft what the controllers would write for a plan, once every wait is over. */
export function settle(draft: DraftState, plan: Plan): void {
  const { subscription, revision, targets, deliveries } = plan;
  const changing = targets.filter(({ cluster, objects, revision: earlier }) => {
    if (!objects || !revision) return objects;
    const delivery = deliveries.get(cluster.key);
    const number = earlier ?? numberFor(revision.object, objects, delivery);
    return !isWritten(delivery, { revision: number, objects });
  });
  const rewritten = changing.flatMap(({ cluster }) => deliveries.get(cluster.key) ?? []);
  for (const { parts } of [...removalsOf(plan), ...rewritten]) {
    for (const { description } of parts) draft.descriptions.drop(keyOf(description.metadata));
  }
  draft.subscriptions.put({ ...subscription, status: bindingOf(plan) });
  if (!revision) return;

  draft.subscriptionRevisions.put(revision.object);
  for (const rider of revision.riders) draft.overrideRevisions.put(rider);
  for (const { cluster, objects = [], revision: earlier } of changing) {
    for (const { secret } of objects) if (secret) draft.secrets.put(secret);
    const content = { revision: earlier ?? revision.object.spec.sequence, objects };
    const parts = bareDescriptionsFor(plan.key, cluster, content);
    for (const part of parts) draft.descriptions.put(part);
  }
}

export function approvalFor(
  revision: OverrideRevision,
  spec: Omit<Approval["spec"], "revision">,
): Approval {
  const { name, uid } = revision.metadata;
  const ownerReferences = uid
    ? [{ apiVersion: revision.apiVersion, kind: revision.kind, name, uid }]
    : undefined;
  return {
    apiVersion: approvals.apiVersion,
    kind: approvals.kind,
    metadata: {
      namespace: RESERVED_NAMESPACE,
      name: `${name}-${spec.decision.toLowerCase()}-${digest([spec.approver, spec.clusters], 6)}`,
      ownerReferences,
    },
    spec: { ...spec, revision: name },
  };
}

export function afterApprovals(
  state: HubState,
  revisions: OverrideRevision[],
  clusters?: string[],
): DraftState {
  const draft = draftOf(state);
  for (const revision of revisions)
    draft.approvals.put(approvalFor(revision, { decision: "Approved", approver: "", clusters }));
  return draft;
}
