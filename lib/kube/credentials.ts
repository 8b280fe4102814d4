import { namespaces, type Secret, secrets } from "@/lib/model/core-resources";
import { sha256 } from "@/lib/model/digest";
import { LABEL, PUSH_SECRET } from "@/lib/model/labels";
import type { KubeObject, ObjectMeta, OwnerReference } from "@/lib/model/object";
import { base64, fromBase64 } from "./base64";
import { KubeClient } from "./client";
import type { PushAccess } from "./push-access";
import { accounts, bindingOf, clusterBindings, roleBindings } from "./rbac";
import { AGENT } from "./roles";
import { until } from "./until";

/** On a Push member, the namespace of the hub's account. */
export const MEMBER_NAMESPACE = "berth-system";

const labels = { [LABEL.managedBy]: "berth" };
const TOKEN_PATIENCE_MS = 20_000;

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
    bindingOf({ name, labels }, "cluster-admin", { kind: "ServiceAccount", name, namespace }),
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
  const subject = { kind: "ServiceAccount", name: AGENT, namespace } as const;
  await hub.apply(roleBindings, bindingOf(metadata, AGENT, subject));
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
  return { token: fromBase64(token), ca: ca && fromBase64(ca) };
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
    data: { token: base64(token), "ca.crt": base64(ca), "apiserver-advertise-url": base64(server) },
  });
}
