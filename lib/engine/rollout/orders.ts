import { digest } from "@/lib/model/digest";
import type { HubState } from "@/lib/model/hub-state";
import { RESERVED_NAMESPACE } from "@/lib/model/labels";
import { byWriteOrder, keyOf, writeOrder } from "@/lib/model/object";
import {
  type Approval,
  approvals,
  HUB_NAME,
  type RolloutAction,
  rolloutActions,
  type SubscriptionRevision,
} from "@/lib/model/resources";
import { ownedBy } from "../delivery/metadata";
import { policyOf } from "../overrides/policy";

/** What people have told the rollout of one revision. None of it carries over to another. */
export interface Orders {
  paused: boolean;
  aborted: boolean;
  resumes: number;
  /** Cluster keys. */
  skipped: ReadonlySet<string>;
  /** The names of stages. */
  approved: ReadonlySet<string>;
}

/** Oldest first. */
export function actionsOn(state: HubState, { metadata }: SubscriptionRevision): RolloutAction[] {
  return state.rolloutActions.by("revision", keyOf(metadata)).sort(byWriteOrder);
}

/** Those that count, oldest first. As for overrides, only the reserved namespace holds any. */
export function gateDecisionsOn(state: HubState, revision: SubscriptionRevision): Approval[] {
  const hub = state.hubs.get(HUB_NAME);
  // An author's own approval from under the policy Required does not revive when that is lifted.
  const counts = (approval: Approval): boolean =>
    approval.spec.decision === "Rejected" ||
    approval.spec.approver !== revision.spec.author ||
    (policyOf(state) !== "Required" && (!hub || writeOrder(approval) > writeOrder(hub)));
  return state.approvals
    .by("revision", keyOf(revision.metadata))
    .filter(({ metadata, spec }) => metadata.namespace === RESERVED_NAMESPACE && spec.stage)
    .filter(counts)
    .sort(byWriteOrder);
}

export function rejectionOf(state: HubState, revision: SubscriptionRevision): Approval | undefined {
  return gateDecisionsOn(state, revision).find(({ spec }) => spec.decision === "Rejected");
}

export function ordersFor(state: HubState, revision: SubscriptionRevision): Orders {
  const actions = actionsOn(state, revision).map(({ spec }) => spec);
  const standing = actions.slice(actions.findLastIndex(({ action }) => action === "Resume") + 1);
  const decisions = gateDecisionsOn(state, revision).map(({ spec }) => spec);
  return {
    paused: standing.some(({ action }) => action === "Pause"),
    aborted:
      standing.some(({ action }) => action === "Abort") ||
      decisions.some(({ decision }) => decision === "Rejected"),
    resumes: actions.filter(({ action }) => action === "Resume").length,
    skipped: new Set(
      actions.flatMap(({ action, cluster }) => (action === "Skip" && cluster) || []),
    ),
    approved: new Set(
      decisions.flatMap(({ decision, stage }) => (decision === "Approved" && stage) || []),
    ),
  };
}

/** Numbered, so that of two people who act on the same state, the second is told. */
export function actionFor(
  state: HubState,
  revision: SubscriptionRevision,
  spec: Omit<RolloutAction["spec"], "revision">,
): RolloutAction {
  const { name, namespace } = revision.metadata;
  const taken = new Set(actionsOn(state, revision).map(({ metadata }) => metadata.name));
  let number = taken.size + 1;
  while (taken.has(`${name}-${number}`)) number++;
  return {
    apiVersion: rolloutActions.apiVersion,
    kind: rolloutActions.kind,
    metadata: { namespace, name: `${name}-${number}`, ownerReferences: ownedBy(revision) },
    spec: { ...spec, revision: name },
  };
}

export function gateDecisionFor(
  state: HubState,
  { metadata }: SubscriptionRevision,
  spec: Omit<Approval["spec"], "revision" | "clusters">,
): Approval {
  const revision = keyOf(metadata);
  const earlier = state.approvals.by("revision", revision).length;
  const suffix = digest([revision, spec.stage, spec.approver, earlier], 8);
  return {
    apiVersion: approvals.apiVersion,
    kind: approvals.kind,
    metadata: {
      namespace: RESERVED_NAMESPACE,
      name: `${metadata.name}-${spec.decision.toLowerCase()}-${suffix}`,
    },
    spec: { ...spec, revision },
  };
}

export const PAST_TENSE = {
  Pause: "Paused",
  Resume: "Resumed",
  Abort: "Aborted",
  Skip: "Skipped",
} as const;
