import { expect, onTestFinished } from "vitest";
import { nodes } from "@/lib/model/core-resources";
import { GROUP_PREFIX, PACK_LEFT_PREFIX } from "@/lib/model/node-marks";
import type { AnyObject } from "@/lib/model/object";
import { clusterInventories, nodeAssignmentGroups } from "@/lib/model/resources";
import { clientOf, type Member, nameOf } from "./clusters";
import { fleet } from "./fleet";

export function nodeGroup(name: string, spec: object): AnyObject {
  const { apiVersion, kind } = nodeAssignmentGroups;
  return { apiVersion, kind, metadata: { name }, spec };
}

/** As the hub knows it. */
export async function groupOn(member: Member, name: string) {
  const at = { namespace: nameOf(member), name: nameOf(member) };
  return (await fleet.hub.get(clusterInventories, at))?.spec.groups?.find(
    (each) => each.name === name,
  );
}

export async function removeGroup(name: string, member: Member = 1) {
  await clientOf(member).delete(nodeAssignmentGroups, { name });
  await expect.poll(() => clientOf(member).get(nodeAssignmentGroups, { name })).toBeUndefined();
}

/** Writes a group to a member, until the test ends, and waits for its status. */
export async function putGroup(
  group: AnyObject,
  status: object = { state: "Satisfied" },
  member: Member = 1,
) {
  const client = clientOf(member);
  // The agent installs the kind soon after it starts.
  await expect.poll(() => client.list(nodeAssignmentGroups)).toBeDefined();
  const { metadata } = await client.apply(nodeAssignmentGroups, group as never, { strict: true });
  onTestFinished(() => removeGroup(metadata.name, member));
  await expect
    .poll(async () => (await client.get(nodeAssignmentGroups, metadata))?.status)
    .toMatchObject({ ...status, observedGeneration: metadata.generation });
}

/** For each node in name order, such as `jobs Avoid NoSchedule PreferNoSchedule`: its labels, then its taints. */
export async function marksOn(group: string, member: Member = 1) {
  const keys = [GROUP_PREFIX + group, PACK_LEFT_PREFIX + group];
  const { items } = await clientOf(member).list(nodes);
  return items.map(({ metadata, spec }) => {
    const effects = keys.flatMap((key) =>
      (spec.taints ?? []).filter((taint) => taint.key === key).map(({ effect }) => effect),
    );
    return [...keys.flatMap((key) => metadata.labels![key] ?? []), ...effects].join(" ");
  });
}
