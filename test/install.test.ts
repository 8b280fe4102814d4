import { expect, onTestFinished, test, vi } from "vitest";
import { admissionPolicies } from "@/lib/kube/admission-policy";
import { installHub, installMember, isHubInstalled } from "@/lib/kube/install";
import { customResourceDefinitions as crds, namespaces, secrets } from "@/lib/model/core-resources";
import { crdOf } from "@/lib/model/crd";
import { appliedManifestWorks, hubs, subscriptions } from "@/lib/model/resources";
import { fleet } from "./support/fleet";

const { hub } = fleet;
const [member] = fleet.members;

/** The requests other than reads that `work` sends. */
async function writesOf(client, work) {
  const spy = vi.spyOn(client, "json");
  await work().catch(() => undefined);
  const calls = spy.mock.calls.map(([call]) => call);
  spy.mockRestore();
  expect(calls.length).toBeGreaterThan(0);
  return calls.filter(({ method = "GET" }) => method !== "GET").map(({ path }) => path);
}

test("a hub has an ID that cannot change, and a sealed key of 32 bytes", async () => {
  const { spec } = await hub.get(hubs, { name: "hub" });
  expect(spec.id).toMatch(/^[0-9a-f-]{36}$/);
  await expect(hub.mergePatch(hubs, { name: "hub" }, { spec: { id: "x" } })).rejects.toThrow(
    "cannot be changed",
  );

  const key = await hub.get(secrets, { namespace: "clusternet-reserved", name: "berth-hub-key" });
  expect(key).toMatchObject({
    immutable: true,
    metadata: { labels: { "berth.dev/sealed": "true" } },
  });
  expect(Buffer.from(key.data.key, "base64")).toHaveLength(32);
});

test("a second install writes nothing", async () => {
  expect(new Set((await installHub(hub)).map(({ action }) => action))).toEqual(
    new Set(["Unchanged"]),
  );
  expect(await writesOf(hub, () => installHub(hub))).toEqual([]);
});

test("an install puts right what has been changed or removed, and only that", async () => {
  const name = "subscriptions.apps.clusternet.io";
  await hub.mergePatch(crds, { name }, { spec: { names: { shortNames: ["sub"] } } });
  await hub.delete(admissionPolicies, { name: "berth-approver" });

  const written = (await installHub(hub)).filter(({ action }) => action !== "Unchanged");
  expect(written).toEqual([
    { kind: "CustomResourceDefinition", name, action: "Updated" },
    { kind: "ValidatingAdmissionPolicy", name: "berth-approver", action: "Created" },
  ]);
  expect((await hub.get(crds, { name })).spec.names.shortNames).toEqual(["sub", "subs"]);
});

test("agents that start together can each use the member's kind at once", async () => {
  const start = async () => {
    await installMember(member);
    return member.list(appliedManifestWorks);
  };
  await Promise.all([start(), start(), start()]);
  expect(await writesOf(member, () => installMember(member))).toEqual([]);
});

test("a cluster with another system's CRD is refused before any write", async () => {
  const { metadata } = await member.create(crds, crdOf(subscriptions));
  onTestFinished(async () => {
    await member.delete(crds, metadata);
    await expect.poll(() => member.get(crds, metadata)).toBeUndefined();
  });

  await expect(installHub(member)).rejects.toThrow(/never takes over.*subscriptions\.apps/s);
  expect(await writesOf(member, () => installHub(member))).toEqual([]);
  expect(await isHubInstalled(member)).toBe(false);
  expect(await member.get(namespaces, { name: "clusternet-reserved" })).toBeUndefined();
});

test("a member with another system's inventory kind is refused too", async () => {
  const { metadata } = await hub.create(crds, crdOf(appliedManifestWorks));
  onTestFinished(() => hub.delete(crds, metadata));
  await expect(installMember(hub)).rejects.toThrow(/never takes over.*appliedmanifestworks/s);
  expect((await hub.get(crds, metadata)).metadata.labels).toBeUndefined();
});
