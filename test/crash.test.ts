import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execaNode } from "execa";
import { expect, onTestFinished, test, vi } from "vitest";
import {
  appliedManifestWorks,
  bases,
  descriptions,
  subscriptionRevisions,
} from "@/lib/model/resources";
import { App, configMapsOn } from "./support/app";
import { clientOf, on, proxyHub, proxyMember } from "./support/clusters";
import { useControllers } from "./support/controllers";
import { configMap } from "./support/objects";
import type { Proxy } from "./support/proxy";

const controllers = useControllers();

const BERTH = join(import.meta.dirname, "../dist/berth.js");
/** Enough for three Descriptions. */
const NAMES = Array.from({ length: 210 }, (_, index) => `settings-${index}`);

async function serverOn(hub: Proxy) {
  const dir = await mkdtemp(join(tmpdir(), "berth-crash-"));
  onTestFinished(() => rm(dir, { recursive: true }));
  const kubeconfig = join(dir, "kubeconfig");
  await hub.writeKubeconfig(kubeconfig);

  /** Runs `berth serve` until `until` resolves, or calls the kill that it is given. */
  async function run(until: (kill: () => void) => Promise<unknown>) {
    const server = execaNode(BERTH, ["serve", "--kubeconfig", kubeconfig, "--port", "0"], {
      reject: false,
      nodeOptions: [],
    });
    const kill = () => void server.kill("SIGKILL");
    await Promise.race([until(kill), server]).finally(kill);
    const { signal, stderr } = await server;
    expect(signal, stderr).toBe("SIGKILL");
  }

  /** Kills the server as it sends the nth such request, which is passed on all the same. */
  async function runUntilRequest(proxy: Proxy, pattern: RegExp, nth: number) {
    let seen = 0;
    await run((kill) => {
      proxy.fail(({ method, path }) => {
        if (pattern.test(`${method} ${path}`) && ++seen === nth) kill();
        return undefined;
      });
      return vi.waitUntil(() => seen >= nth, 120_000);
    });
    proxy.heal();
  }
  return { run, runUntilRequest };
}

async function inventoriesOf(app: App) {
  const { items } = await clientOf(1).list(appliedManifestWorks);
  const listed = items.map(({ status }) => status?.appliedResources ?? []);
  return listed.filter((entries) => entries.some(({ name }) => name === app.space));
}

test("a server that is killed during a delivery and a removal converges at its next start", async () => {
  const [hub, member] = [await proxyHub(), await proxyMember(1)];
  await controllers.stop();
  const server = await serverOn(hub);
  const app = await App.create();
  const onMember = () => configMapsOn(1, app.space);
  await app.deliver(
    NAMES.map((name) => configMap(app.space, name)),
    { subscribers: [on(1)] },
  );

  await server.runUntilRequest(hub, /^POST .*\/descriptions$/, 2);
  expect(await onMember()).toEqual({});
  await server.runUntilRequest(member, /^PATCH .*\/configmaps\//, 80);
  const early = await onMember();
  expect(Object.keys(early).length).toBeGreaterThan(0);
  expect(Object.keys(early).length).toBeLessThan(NAMES.length);
  await server.run(() => app.ready({ completedReleases: 1 }));

  const all = await onMember();
  expect(Object.keys(all).sort()).toEqual(NAMES.toSorted());
  expect(all).toMatchObject(early);
  expect(await app.generated(bases)).toHaveLength(1);
  expect(await app.generated(descriptions)).toHaveLength(3);
  expect(await app.generated(subscriptionRevisions)).toHaveLength(1);
  const inventories = await inventoriesOf(app);
  expect(inventories).toHaveLength(1);
  const entries = inventories[0].filter(({ kind }) => kind === "ConfigMap");
  expect(entries.map(({ uid }) => uid).sort()).toEqual(Object.values(all).sort());

  await app.delete();
  await server.runUntilRequest(hub, /^DELETE .*\/descriptions\//, 1);
  expect(await onMember()).toEqual(all);
  await server.runUntilRequest(member, /^DELETE .*\/configmaps\//, 80);
  expect(await onMember()).not.toEqual({});
  await server.run(() => app.gone());

  expect(await onMember()).toEqual({});
  expect(await inventoriesOf(app)).toEqual([]);
  expect(await app.generated(descriptions)).toEqual([]);
  expect(await app.generated(bases)).toEqual([]);
});
