import type { Named } from "@/lib/contract/common";
import type { OutOfReach } from "@/lib/contract/live";
import { KubeClient } from "@/lib/kube/client";
import { tokenConnection } from "@/lib/kube/connection";
import { isKubeError } from "@/lib/kube/errors";
import { type PushAccess, pushAccessIn } from "@/lib/kube/push-access";
import { secrets } from "@/lib/model/core-resources";
import { PUSH_SECRET } from "@/lib/model/labels";
import { hasSimulatedAgent } from "@/lib/model/rehearsal";
import type { Context } from "./context";
import { refusal } from "./failures";
import { visibleState } from "./hub-view";
import { clusterAt } from "./lookups";

const PATIENCE_SECONDS = 5;

/**
 * Asks a member something, with the hub's credential for it. The caller must be allowed to read that
 * credential, so nobody sees more through Berth than they could without it.
 */
export async function askMember<T>(
  { fleet, caller }: Context,
  cluster: Named,
  ask: (member: KubeClient) => Promise<T>,
): Promise<T | OutOfReach> {
  const { namespace, name } = cluster;
  const stored = clusterAt(visibleState(fleet), cluster);
  if (hasSimulatedAgent(stored))
    return { outOfReach: `${name} is simulated. It has no API server to ask.` };
  if (stored.spec.syncMode === "Pull") {
    return {
      outOfReach: `${name} is in Pull mode: its agent connects to the hub, and the hub has no way to the cluster. Use kubectl on the cluster itself.`,
    };
  }
  const secret = await caller.hub.get(secrets, { namespace, name: PUSH_SECRET });
  const access = secret && pushAccessIn(secret);
  if (!access)
    return { outOfReach: `The hub has no usable Secret ${namespace}/${PUSH_SECRET} for ${name}.` };
  const member = clientFor(access);
  return withinTime(name, member, PATIENCE_SECONDS, ask);
}

/** Closes the client in the end. Its failures name the member, since they would pass for the hub's. */
export async function withinTime<T>(
  name: string,
  member: KubeClient,
  seconds: number,
  ask: (member: KubeClient) => Promise<T>,
): Promise<T> {
  let isLate = false;
  const timer = setTimeout(() => {
    isLate = true;
    void member.close();
  }, seconds * 1000);
  try {
    return await ask(member);
  } catch (error) {
    if (isLate) throw refusal("Unavailable", `${name} did not answer within ${seconds} s.`);
    if (!isKubeError(error)) throw error;
    throw refusal(error.status === 403 ? "Forbidden" : "Unavailable", `${name}: ${error.message}`);
  } finally {
    clearTimeout(timer);
    void member.close();
  }
}

export function clientFor({ server, token, ca }: PushAccess): KubeClient {
  return new KubeClient(tokenConnection(server, token, ca));
}
