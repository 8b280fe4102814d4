import { expect } from "vitest";
import { pods } from "@/lib/model/core-resources";
import { clusterInventories, nodeKindOf } from "@/lib/model/resources";
import { clientOf, type Member, nameOf } from "./clusters";
import { fleet } from "./fleet";

export async function inventoryOn(member: Member) {
  const name = nameOf(member);
  return (await fleet.hub.get(clusterInventories, { namespace: name, name }))?.spec;
}

/** The pod as the member would store it. A new namespace takes a moment to get its ServiceAccount. */
export async function admitted(member: Member, pod) {
  let stored;
  await expect
    .poll(async () => (stored = await clientOf(member).create(pods, pod, { dryRun: true })))
    .toBeDefined();
  return stored;
}

const written = [];

export async function writeRules(member: Member, ...rules) {
  for (const rule of rules) {
    await expect
      .poll(() => clientOf(member).apply(nodeKindOf(rule)!, rule, { strict: true }))
      .toBeDefined();
    written.push([member, rule]);
  }
}

/** Writes rules to a member directly, and waits until the hub knows them to be in force. */
export async function enforce(member: Member, ...rules) {
  await writeRules(member, ...rules);
  const items = expect.arrayContaining(rules.map(({ metadata, spec }) => ({ ...metadata, spec })));
  await expect
    .poll(() => inventoryOn(member))
    .toMatchObject({ rules: { items }, webhook: { reachable: true } });
}

export async function removeRules() {
  await Promise.all(
    written
      .splice(0)
      .map(([member, rule]) => clientOf(member).delete(nodeKindOf(rule)!, rule.metadata)),
  );
}
