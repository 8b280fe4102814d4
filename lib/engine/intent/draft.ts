import { digest } from "@/lib/model/digest";
import { draftOf, type DraftState, type HubState } from "@/lib/model/hub-state";
import { RESERVED_NAMESPACE } from "@/lib/model/labels";
import { type AnyObject, keyOf, type KubeObject } from "@/lib/model/object";
import {
  type Approval,
  approvals,
  type OverrideName,
  type OverrideRevision,
} from "@/lib/model/resources";
import { unlessSealed } from "@/lib/model/sealed";
import type { Overlay } from "@/lib/model/table";
import { bareDescriptionsFor, isWritten } from "../delivery/descriptions";
import { nextRevision } from "../overrides/revisions";
import { type Plan, removalsOf } from "../plan";
import { numberFor } from "../rollout/revision";
import { bindingOf } from "../status";
import { type HubWrite, overridesIn } from "./writes";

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
    // Someone who may not read Secrets still gets an answer about everything else.
    const next = unlessSealed(() => nextRevision(draft, override));
    if (next?.secret) draft.secrets.put(next.secret);
    if (next)
      draft.overrideRevisions.put({
        ...next.revision,
        metadata: { ...next.revision.metadata, resourceVersion: LAST },
      });
  }
  return draft;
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
