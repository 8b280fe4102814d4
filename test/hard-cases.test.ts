import { expect, test } from "vitest";
import type { AnyObject } from "@/lib/model/object";
import { descriptions } from "@/lib/model/resources";
import { App, live, store, uidsOf } from "./support/app";
import { on, proxyMember } from "./support/clusters";
import { useControllers } from "./support/controllers";
import { configMap, deployment, namespace, widget, widgetDefinition } from "./support/objects";
import { field, meddle } from "./support/work";

const controllers = useControllers();
const here = { subscribers: [on(1)] };

function job(space: string, image: string): AnyObject {
  const spec = { restartPolicy: "Never", containers: [{ name: "run", image }] };
  const metadata = { namespace: space, name: "migrate" };
  return { apiVersion: "batch/v1", kind: "Job", metadata, spec: { template: { spec } } };
}

test("a Job is not applied again, and a change of its image is reported, never replaced", async () => {
  const proxy = await proxyMember(1);
  const app = await App.create();
  await app.deliver([job(app.space, "migrate:1")], here);
  await app.ready();
  const uids = await uidsOf(job(app.space, ""));

  await controllers.start();
  proxy.requests.length = 0;
  await app.deliver([job(app.space, "migrate:1"), configMap(app.space, "later")]);
  await app.ready({ revision: 2 });
  expect(proxy.requests.filter(({ path }) => path.endsWith("/jobs/migrate"))).toEqual([]);

  await store(job(app.space, "migrate:2"));
  await app.until({
    health: "Failed",
    message: expect.stringMatching(/spec\.template: .*immutable/),
  });
  expect(await uidsOf(job(app.space, ""))).toEqual(uids);
  await store(job(app.space, "migrate:1"));
  await app.ready();
});

test("other immutable fields are reported too, and their objects stay", async () => {
  const app = await App.create();
  const sealed = (from: string) => ({
    ...configMap(app.space, "sealed", { from }),
    immutable: true,
  });
  const web = deployment(app.space, "web", 1);
  await app.deliver([sealed("first"), web], here);
  await app.ready();
  const uids = await Promise.all([sealed(""), web].map(uidsOf));

  await store(sealed("second"), { ...deployment(app.space, "other", 1), metadata: web.metadata });
  await expect
    .poll(async () => (await app.generated(descriptions, 1))[0].status?.reason)
    .toMatch(/data: Forbidden: field is immutable.*spec\.selector: .*immutable/s);
  expect(await Promise.all([sealed(""), web].map(uidsOf))).toEqual(uids);
});

test("a CRD of 1 MB is created with its objects, updated and repaired, and no annotation holds a copy", async () => {
  const app = await App.create();
  const definition = (letter: string) => {
    const crd = widgetDefinition(app.space, { "berth.dev/prune": "true" });
    const field = { type: "string", description: letter.repeat(4950) };
    const properties = Object.fromEntries(Array.from({ length: 200 }, (_, n) => [`f${n}`, field]));
    Object.assign(crd.spec.versions[0].schema.openAPIV3Schema, { properties });
    return crd;
  };
  expect(JSON.stringify(definition("a")).length).toBeGreaterThan(990_000);
  await app.deliver([widget(app.space, "one"), definition("a")], here);
  await app.ready();
  await store(definition("b"));
  await app.ready({ revision: 2 });
  const stored = (await live(1, definition("b")))!;
  expect(stored.spec).toMatchObject(definition("b").spec);
  expect(JSON.stringify(stored.metadata.annotations).length).toBeLessThan(500);

  await meddle(stored, { spec: { versions: definition("c").spec.versions } });
  await expect
    .poll(async () => JSON.stringify(await field(stored, "spec")).includes("bbbb"))
    .toBe(true);
  expect(await live(1, widget(app.space, "one"))).toBeDefined();
});

test("a Namespace, a CRD and a ConfigMap that two apps share keep their UIDs when one goes", async () => {
  const first = await App.create();
  const second = new App(first.space, "second");
  const prune = { "berth.dev/prune": "true" };
  const shared = [
    namespace(first.space, prune),
    widgetDefinition(first.space, prune),
    configMap(first.space, "shared"),
  ];
  await store(...shared);
  for (const app of [first, second]) await app.subscribe(shared, here);
  await Promise.all([first.ready(), second.ready()]);
  const uids = await Promise.all(shared.map(uidsOf));
  await first.remove();
  await second.ready();
  expect(await Promise.all(shared.map(uidsOf))).toEqual(uids);
});

test("a crashing pod fails its workload with its reason, and is forgotten with its template", async () => {
  const app = await App.create();
  const web = (image: string) =>
    deployment(app.space, "web", 1, { containers: [{ name: "web", image }] });
  await app.deliver([web("web:1-arm64")], here);
  await app.until({
    health: "Failed",
    message: expect.stringMatching(
      /Pod web-\S+: container web is in CrashLoopBackOff: it last exited with 255/,
    ),
  });
  // The crashing pod stays while its successor cannot be scheduled.
  await store(deployment(app.space, "web", 1, { nodeSelector: { nowhere: "true" } }));
  await app.until({
    revision: 2,
    health: "Progressing",
    message: expect.stringContaining("nodes are available"),
  });
});

test("a workload that cannot make its pods shows the event that says why", async () => {
  const app = await App.create();
  const { spec, metadata } = deployment(app.space, "db", 1, { serviceAccountName: "missing" });
  await app.deliver(
    [{ apiVersion: "apps/v1", kind: "StatefulSet", metadata, spec } as AnyObject],
    here,
  );
  await app.until({
    message: expect.stringMatching(/Last warning: FailedCreate: .*"missing" not found/),
  });
});
