import { hkdfSync } from "node:crypto";
import type { Session } from "@/lib/contract/session";
import { stamp } from "@/lib/engine/authorship";
import { waitingRevisions } from "@/lib/engine/overrides/inbox";
import { policyOf } from "@/lib/engine/overrides/policy";
import { reserved } from "@/lib/model/hub-state";
import { ANNOTATION, HUB_KEY_SECRET } from "@/lib/model/labels";
import { hasSimulatedAgent } from "@/lib/model/rehearsal";
import { type ApprovalPolicy, HUB_NAME, hubs } from "@/lib/model/resources";
import type { Context } from "./context";
import { refusal } from "./failures";
import { staleKinds } from "./hub-view";
import { rightsOf } from "./rights";

export function getSession(context: Context): Session {
  const { fleet, caller, isGuest = false } = context;
  const stale = isGuest ? [] : staleKinds(fleet);
  return {
    user: caller.name,
    rights: rightsOf(context),
    hub: fleet.hub.server,
    guest: isGuest,
    policy: fleet.state.hubs.loaded ? policyOf(fleet.state) : undefined,
    simulated: fleet.state.clusters
      .all()
      .some(({ metadata }) => metadata.annotations?.[ANNOTATION.simulated]),
    simulatedAgents: fleet.state.clusters.all().filter(hasSimulatedAgent).length,
    stale: stale.map(({ kind, message, since }) => ({ kind, message, since })),
    waiting:
      stale.length === 0
        ? waitingRevisions(fleet.state).length +
          fleet.state.rolloutPolicies.by("phase", "AwaitingApproval").length
        : undefined,
  };
}

/** It is derived, so every replica gives the same one, also after a restart or a new sign-in. */
export function getDraftKey({ fleet, caller }: Context): { key: string } {
  const secret = fleet.state.secrets.get(reserved(HUB_KEY_SECRET))?.data?.key;
  if (!secret) throw refusal("Unavailable", "The hub's key cannot be read.");
  const key = hkdfSync("sha256", secret, caller.name, "drafts", 32);
  return { key: Buffer.from(key).toString("base64") };
}

export async function setPolicy(
  context: Context,
  { policy }: { policy: ApprovalPolicy },
): Promise<Session> {
  const changed = await context.caller.hub.mergePatch(
    hubs,
    { name: HUB_NAME },
    {
      metadata: { annotations: stamp(context.caller.name, Date.now()) },
      spec: { approvalPolicy: policy },
    },
  );
  context.fleet.state.hubs.observe(changed);
  return getSession(context);
}
