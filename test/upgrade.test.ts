import { afterEach, expect, test } from "vitest";
import { admissionPolicies } from "@/lib/kube/admission-policy";
import { installHub } from "@/lib/kube/install";
import { clusterRoles } from "@/lib/kube/rbac";
import { upgradeHub } from "@/lib/kube/upgrade";
import { customResourceDefinitions as crds } from "@/lib/model/core-resources";
import { crdName, crdOf } from "@/lib/model/crd";
import { ANNOTATION } from "@/lib/model/labels";
import { clusterInventories, hubs, manifestWorks } from "@/lib/model/resources";
import { App, clearApps, holdersOf } from "./support/app";
import { berth, startServe } from "./support/cli";
import { untilHealth } from "./support/clusters";
import { Controllers } from "./support/controllers";
import { fleet, uniqueName } from "./support/fleet";
import { configMap } from "./support/objects";

const { hub } = fleet;

const worksCrd = { name: crdName(manifestWorks) };
const cli = (args: string[], options = {}) =>
  berth([...args, "--kubeconfig", fleet.kubeconfig], options);

const setLevel = (level: string | null) =>
  hub.mergePatch(
    hubs,
    { name: "hub" },
    { metadata: { annotations: { [ANNOTATION.installLevel]: level } } },
  );

async function dropWorksCrd() {
  await hub.delete(crds, worksCrd);
  await expect.poll(() => hub.get(crds, worksCrd)).toBeUndefined();
}

/** Takes away what the first release did not install. */
async function makeOld() {
  await Promise.all([
    dropWorksCrd(),
    hub.delete(clusterRoles, { name: "berth-agent" }),
    setLevel(null),
  ]);
  const crd = (await hub.get(crds, { name: crdName(clusterInventories) }))!;
  delete crd.spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.memberUid;
  await hub.replace(crds, crd);
}

afterEach(async () => {
  await setLevel(null);
  await installHub(hub);
});

test("commands say how to upgrade an older hub, and berth serve does it if it may", async () => {
  await makeOld();
  expect(await cli(["status"])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('Run "berth install"'),
  });
  await expect(upgradeHub(fleet.reviewer)).rejects.toThrow(/berth install[^]*This user may not/);

  const server = await startServe(fleet.kubeconfig);
  await server.stop();
  for (const words of [
    "Created CustomResourceDefinition manifestworks",
    "Updated CustomResourceDefinition clusterinventories",
    "Created ClusterRole berth-agent",
  ])
    expect(server.output.text()).toContain(words);
  expect(await upgradeHub(hub)).toEqual([]);
  expect(await upgradeHub(fleet.reviewer)).toEqual([]);
});

test("a hub that a later release installed is not taken back", async () => {
  await setLevel("99");
  await expect(upgradeHub(hub)).rejects.toThrow("A later Berth");
});

test("another system's ManifestWorks are left alone, and Subscriptions work as before", async () => {
  const controllers = new Controllers();
  await makeOld();
  const theirs = await hub.create(crds, crdOf(manifestWorks));
  try {
    await upgradeHub(hub);
    const payload = configMap("default", uniqueName("theirs"));
    const written = {
      apiVersion: manifestWorks.apiVersion,
      kind: manifestWorks.kind,
      metadata: { namespace: "member-1", name: "theirs" },
      spec: { workload: { manifests: [payload] } },
    };
    const work = await expect
      .poll(() => hub.apply(manifestWorks, written))
      .toBeDefined()
      .then(() => hub.get(manifestWorks, written.metadata));

    await controllers.start();
    await untilHealth(1, "True");
    const app = await App.create();
    await app.deliver([configMap(app.space, "settings")]);
    await app.ready({ completedReleases: 3 });
    const refused = await cli(["delete", "-f", "-"], { input: JSON.stringify(written) });
    expect(refused.stderr).toContain("Another system serves ManifestWorks");

    expect(await holdersOf(payload)).toEqual([]);
    expect(await hub.get(manifestWorks, written.metadata)).toEqual(work);
    const { metadata, spec } = (await hub.get(crds, worksCrd))!;
    expect([metadata.labels, spec]).toEqual([undefined, theirs.spec]);
    const guards = [
      await hub.list(admissionPolicies),
      await hub.get(clusterRoles, { name: "berth-agent" }),
    ];
    expect(JSON.stringify(guards)).not.toContain('"manifestworks');
    await clearApps();
  } finally {
    await controllers.stop();
    await dropWorksCrd();
  }
});
