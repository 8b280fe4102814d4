import { namespaces, secrets } from "@/lib/model/core-resources";
import { LABEL, PUSH_SECRET } from "@/lib/model/labels";
import { validLabels } from "@/lib/model/names";
import type { KubeObject } from "@/lib/model/object";
import { managedClusters } from "@/lib/model/resources";
import { KubeClient } from "./client";
import { tokenConnection } from "./connection";
import { hubAccountName, MEMBER_NAMESPACE } from "./credentials";
import { CHARGE, leases } from "./lease";
import { type PushAccess, pushAccessIn } from "./push-access";
import { accounts, clusterBindings, roleBindings } from "./rbac";
import { AGENT } from "./roles";
import { until } from "./until";

const REVOKE_PATIENCE_MS = 9000;
const RESIGN_PATIENCE_MS = 4500;

export async function revokeAgentToken(hub: KubeClient, namespace: string): Promise<void> {
  await hub.delete(roleBindings, { namespace, name: AGENT });
  await hub.delete(accounts, { namespace, name: AGENT });
}

/** Takes the hub's way to a member. If its token may still work, it says what is left to do. */
export async function revokePushToken(
  hub: KubeClient,
  namespace: string,
  hubId: string,
): Promise<string | undefined> {
  const at = { namespace, name: PUSH_SECRET };
  const secret = await hub.get(secrets, at);
  const access = secret && pushAccessIn(secret);
  // Without the Secret the agent stops, and it needs the account to tidy the member up.
  if (secret) await hub.delete(secrets, at);
  return access && dropAccount(access, hubAccountName(hubId));
}

async function dropAccount(
  { server, token, ca }: PushAccess,
  name: string,
): Promise<string | undefined> {
  if (!isTokenOf(token, name))
    return "Berth did not make the hub's token for the cluster, so it has only dropped its copy.";
  const member = new KubeClient(tokenConnection(server, token, ca));
  const timer = setTimeout(() => void member.close(), REVOKE_PATIENCE_MS);
  try {
    await until("the agent to resign", { patienceMs: RESIGN_PATIENCE_MS }, async () => {
      const lease = await member.get(leases, CHARGE);
      return lease?.metadata.ownerReferences?.[0]?.name !== name;
    }).catch(() => undefined);
    await member.delete(clusterBindings, { name });
    return undefined;
  } catch {
    return `The hub's account on the cluster could not be removed. Run there: kubectl delete clusterrolebinding ${name}`;
  } finally {
    clearTimeout(timer);
    await member.close();
  }
}

function isTokenOf(token: string, account: string): boolean {
  const claims = Buffer.from(token.split(".")[1] ?? "", "base64url").toString();
  return claims.includes(`"system:serviceaccount:${MEMBER_NAMESPACE}:${account}"`);
}

/**
 * Takes a cluster out of the fleet, and leaves all that runs on it. The credentials go first, so that
 * a failure leaves a cluster to try again with. Resolves to what the user has left to do, if anything.
 */
export async function dismiss(
  hub: KubeClient,
  { metadata }: KubeObject,
  hubId: string,
): Promise<string | undefined> {
  const { name, namespace = "", uid } = metadata;
  // The namespace stays, with the user's overrides and works. The label lets the cluster return to it.
  await hub.mergePatch(
    namespaces,
    { name: namespace },
    { metadata: { labels: validLabels({ [LABEL.clusterName]: name }) } },
  );
  const advice = await revokePushToken(hub, namespace, hubId);
  await revokeAgentToken(hub, namespace);
  await hub.delete(managedClusters, metadata, { preconditions: { uid } });
  return advice;
}
