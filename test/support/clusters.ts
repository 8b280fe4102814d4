import { expect } from "vitest";
import { storePushAccess } from "@/lib/kube/credentials";
import { pushAccessIn } from "@/lib/kube/push-access";
import { secrets } from "@/lib/model/core-resources";
import type { Taint } from "@/lib/model/kinds/fields";
import { LABEL, PUSH_SECRET } from "@/lib/model/labels";
import { managedClusters } from "@/lib/model/resources";
import { fleet } from "./fleet";
import { startProxy } from "./proxy";

/** A member of the shared sandbox, by its number. */
export type Member = 1 | 2 | 3;
export const MEMBERS: Member[] = [1, 2, 3];

export const nameOf = (member: Member) => `member-${member}`;
export const clusterKey = (member: Member) => `${nameOf(member)}/${nameOf(member)}`;
export const clientOf = (member: Member) => fleet.members[member - 1];
const at = (member: Member) => ({ namespace: nameOf(member), name: nameOf(member) });

/** A subscriber that picks these members. */
export function on(...members: Member[]) {
  const values = members.map(nameOf);
  return {
    clusterAffinity: {
      matchExpressions: [{ key: LABEL.clusterName, operator: "In" as const, values }],
    },
  };
}

export async function clusterOn(member: Member) {
  return (await fleet.hub.get(managedClusters, at(member)))!;
}

export async function readinessOf(member: Member) {
  return (await clusterOn(member)).status?.conditions?.find(({ type }) => type === "Ready");
}

export async function untilHealth(member: Member, status: "True" | "False" | "Unknown") {
  await expect.poll(() => readinessOf(member)).toMatchObject({ status });
}

const undo: (() => Promise<unknown>)[] = [];

/** Takes back every change that was made through this file. */
export async function restoreClusters() {
  for (const step of undo.splice(0).reverse()) await step();
}

function patchCluster(member: Member, patch: object) {
  return fleet.hub.mergePatch(managedClusters, at(member), patch);
}

/** Null removes the label. */
export async function setLabel(member: Member, key: string, value: string | null) {
  const before = (await clusterOn(member)).metadata.labels?.[key] ?? null;
  undo.push(() => patchCluster(member, { metadata: { labels: { [key]: before } } }));
  await patchCluster(member, { metadata: { labels: { [key]: value } } });
}

export async function setTaints(member: Member, ...taints: Taint[]) {
  const before = (await clusterOn(member)).spec.taints ?? null;
  undo.push(() => patchCluster(member, { spec: { taints: before } }));
  await patchCluster(member, { spec: { taints } });
}

/** Makes Berth reach a member through a proxy. The test's own client still goes straight there. */
export async function proxyMember(member: Member) {
  const access = fleet.access.members[member - 1];
  const proxy = await startProxy(access);
  const secret = { namespace: nameOf(member), name: PUSH_SECRET };
  async function pointAt(server: string) {
    const data = { "apiserver-advertise-url": btoa(server) };
    await fleet.hub.mergePatch(secrets, secret, { data });
    await expect.poll(async () => (await clusterOn(member)).status?.apiserverURL).toBe(server);
  }
  undo.push(() => pointAt(access.server).finally(proxy.close));
  await pointAt(proxy.access.server);
  return proxy;
}

/** A proxy in front of the hub, which closes after the test. */
export async function proxyHub() {
  const proxy = await startProxy(fleet.access.hub);
  undo.push(proxy.close);
  return proxy;
}

/** Resolves to the function that puts the cluster back into the fleet as it is now. */
export async function rememberCluster(member: Member) {
  const { apiVersion, kind, metadata, spec } = await clusterOn(member);
  const access = pushAccessIn(await fleet.hub.get(secrets, { ...at(member), name: PUSH_SECRET }));
  return async () => {
    const { labels, annotations } = metadata;
    await fleet.hub.delete(managedClusters, at(member));
    await storePushAccess(fleet.hub, nameOf(member), access);
    await fleet.hub.create(managedClusters, {
      apiVersion,
      kind,
      metadata: { ...at(member), labels, annotations },
      spec,
    });
    await untilHealth(member, "True");
  };
}
