import type { HubState } from "@/lib/model/hub-state";
import { writeOrder } from "@/lib/model/object";
import {
  type Approval,
  type ApprovalPolicy,
  HUB_NAME,
  type OverrideRevision,
} from "@/lib/model/resources";

export function policyOf(state: HubState): ApprovalPolicy {
  return state.hubs.get(HUB_NAME)?.spec.approvalPolicy ?? "OnUpdate";
}

/** What was written under Required goes on needing an approval, so that changing the policy ships nothing. */
export function needsApproval(state: HubState, { spec }: OverrideRevision): boolean {
  return spec.needsApproval === true || policyOf(state) === "Required";
}

/** Berth marks an approval that does not count, so that no later change of the Hub can revive it. */
export const VOID = "berth.dev/void";

/** An author's own approval counts only if it was given before one from somebody else was required. */
export function counts(state: HubState, revision: OverrideRevision, approval: Approval): boolean {
  if (approval.spec.approver !== revision.spec.author) return true;
  if (approval.metadata.annotations?.[VOID]) return false;
  if (!needsApproval(state, revision)) return true;
  const hub = state.hubs.get(HUB_NAME);
  return (
    !revision.spec.needsApproval && hub !== undefined && writeOrder(approval) < writeOrder(hub)
  );
}
