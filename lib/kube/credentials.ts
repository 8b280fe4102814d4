import { builtIn, namespaces, type Secret, secrets } from "@/lib/model/core-resources";
import { sha256 } from "@/lib/model/digest";
import { LABEL, PUSH_SECRET } from "@/lib/model/labels";
import { validLabels } from "@/lib/model/names";
import type { AnyObject, KubeObject, ObjectMeta, OwnerReference } from "@/lib/model/object";
import { managedClusters } from "@/lib/model/resources";
import { KubeClient } from "./client";
import { tokenConnection } from "./connection";
import { CHARGE, leases } from "./lease";
import { type PushAccess, pushAccessIn } from "./push-access";
import { until } from "./until";

const RBAC = "rbac.authorization.k8s.io";
const accounts = builtIn("v1", "ServiceAccount", "serviceaccounts", true);
const roleBindings = builtIn(`${RBAC}/v1`, "RoleBinding", "rolebindings", true);
const clusterBindings = builtIn(`${RBAC}/v1`, "ClusterRoleBinding", "clusterrolebindings", false);

/** The ClusterRole of Pull agents, and the account that each has in its cluster's hub namespace. */
export const AGENT = "berth-agent";
/** On a Push member, the namespace of the hub's account. */
export const MEMBER_NAMESPACE = "berth-system";

const labels = { [LABEL.managedBy]: "berth" };
const TOKEN_PATIENCE_MS = 20_000;
const REVOKE_PATIENCE_MS = 9000;
const RESIGN_PATIENCE_MS = 4500;

export interface Token {
  token: string;
  /** The cluster's own idea of its certificate authority. */
  ca?: string;
}

/** A member can serve several hubs, each with an account of its own. */
export function hubAccountName(hubId: string): string {
  return `berth-hub-${sha256(hubId).slice(0, 10)}`;
}

function ownerOf({ apiVersion, kind, metadata }: KubeObject): OwnerReference[] {
  return [{ apiVersion, kind, name: metadata.name, uid: metadata.uid ?? "" }];
}

function binding(
  resource: typeof roleBindings,
  metadata: ObjectMeta,
  role: string,
  namespace: string,
): AnyObject {
  return {
    apiVersion: resource.apiVersion,
    kind: resource.kind,
    metadata,
    roleRef: { apiGroup: RBAC, kind: "ClusterRole", name: role },
    subjects: [{ kind: accounts.kind, name: metadata.name, namespace }],
  };
}

/** Gives the hub an account on a member. Asked again, it gives the same token. */
export async function issuePushToken(member: KubeClient, hubId: string): Promise<Token> {
  const [name, namespace] = [hubAccountName(hubId), MEMBER_NAMESPACE];
  await member.apply(namespaces, {
    apiVersion: "v1",
    kind: "Namespace",
    metadata: { name: namespace },
  });
  const bound = await member.apply(
    clusterBindings,
    binding(clusterBindings, { name, labels }, "cluster-admin", namespace),
  );
  // The account goes with its binding, since it has the right to delete only one of the two.
  return issueToken(member, { name, namespace, labels, ownerReferences: ownerOf(bound) });
}

/** The hub's account on a member, as an owner. Undefined if the hub's token is not one that Berth made. */
export async function pushAccountOn(
  member: KubeClient,
  hubId: string,
): Promise<OwnerReference[] | undefined> {
  const bound = await member.get(clusterBindings, { name: hubAccountName(hubId) });
  return bound && ownerOf(bound);
}

/** Gives a Pull agent an account on the hub, which goes with its ManagedCluster. */
export async function issueAgentToken(hub: KubeClient, cluster: KubeObject): Promise<Token> {
  const { namespace = "" } = cluster.metadata;
  const metadata = { name: AGENT, namespace, labels, ownerReferences: ownerOf(cluster) };
  await hub.apply(roleBindings, binding(roleBindings, metadata, AGENT, namespace));
  return issueToken(hub, metadata);
}

/** A token that lasts as long as its account. The Secret is named after the account's UID, so it is never an earlier one's. */
async function issueToken(client: KubeClient, metadata: ObjectMeta): Promise<Token> {
  const known = await client.get(accounts, metadata);
  // One whose owner has gone is revoked, even if the garbage collector has not got to it yet.
  if (known && known.metadata.ownerReferences?.[0]?.uid !== metadata.ownerReferences?.[0]?.uid)
    await client.delete(accounts, metadata);
  const account = await client.apply(accounts, { apiVersion: "v1", kind: accounts.kind, metadata });
  const at = {
    namespace: metadata.namespace,
    name: `${metadata.name}-${account.metadata.uid?.slice(0, 8)}`,
  };
  const annotations = { "kubernetes.io/service-account.name": metadata.name };
  let secret: Secret | undefined;
  await until(`${client.server} to issue a token`, { patienceMs: TOKEN_PATIENCE_MS }, async () => {
    secret = await client.apply(secrets, {
      apiVersion: "v1",
      kind: "Secret",
      metadata: { ...at, labels, annotations, ownerReferences: ownerOf(account) },
      type: "kubernetes.io/service-account-token",
    });
    return Boolean(secret.data?.token);
  });
  const { token = "", "ca.crt": ca } = secret?.data ?? {};
  return { token: atob(token), ca: ca && atob(ca) };
}

export async function storePushAccess(
  hub: KubeClient,
  namespace: string,
  { server, token, ca = "" }: PushAccess,
): Promise<void> {
  await hub.apply(secrets, {
    apiVersion: secrets.apiVersion,
    kind: secrets.kind,
    metadata: { name: PUSH_SECRET, namespace },
    data: { token: btoa(token), "ca.crt": btoa(ca), "apiserver-advertise-url": btoa(server) },
  });
}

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
