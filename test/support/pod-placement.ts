import { expect, vi } from "vitest";
import { pods } from "@/lib/model/core-resources";
import { podPlacementConfigs } from "@/lib/model/resources";
import { clientOf, type Member, MEMBERS } from "./clusters";
import { podIn } from "./objects";
import { inventoryOn } from "./pod-rules";

export function placementConfig(spec: object = {}) {
  const { apiVersion, kind } = podPlacementConfigs;
  return {
    apiVersion,
    kind,
    metadata: { name: "cluster" },
    spec: { logVerbosity: "Normal", ...spec },
  };
}

export const configOn = (member: Member) =>
  clientOf(member).get(podPlacementConfigs, { name: "cluster" });

/** The hub's report outlives a restart, so a trial pod must be gated too. */
export async function untilInForce(member: Member) {
  const available = expect.objectContaining({ type: "Available", status: "True" });
  await vi.waitFor(async () => {
    expect((await inventoryOn(member))?.architectures).toMatchObject({
      scope: {},
      conditions: expect.arrayContaining([available]),
    });
    const trial = await clientOf(member).create(pods, podIn("default"), { dryRun: true });
    expect(trial.spec).toHaveProperty("schedulingGates");
  });
}

export async function configure(members: Member[], spec: object = {}) {
  await Promise.all(
    members.map(async (member) => {
      await vi.waitFor(() => clientOf(member).apply(podPlacementConfigs, placementConfig(spec)));
      await untilInForce(member);
    }),
  );
}

/** The controllers must be running, for the finalizer. */
export async function removeConfigs() {
  await Promise.all(
    MEMBERS.map(async (member) => {
      await clientOf(member).delete(podPlacementConfigs, { name: "cluster" });
      await vi.waitFor(async () => {
        expect(await configOn(member)).toBeUndefined();
        expect((await inventoryOn(member))?.architectures).toBeUndefined();
      });
    }),
  );
}

/** Resolves to the pod as it was first stored. A new namespace takes a moment to get its ServiceAccount. */
export async function runPod(member: Member, at: object, images: string[], spec: object = {}) {
  const containers = images.map((image, index) => ({ name: `c${index}`, image }));
  const pod = { apiVersion: "v1", kind: "Pod", metadata: at, spec: { containers, ...spec } };
  let stored;
  await expect.poll(async () => (stored = await clientOf(member).create(pods, pod))).toBeDefined();
  return stored;
}

export async function untilPod(member: Member, { metadata }, holds: (pod) => unknown) {
  let pod;
  await expect
    .poll(async () => holds((pod = await clientOf(member).get(pods, metadata))))
    .toBeTruthy();
  return pod;
}

export const released = (member: Member, pod) =>
  untilPod(member, pod, ({ spec }) => !spec.schedulingGates);
