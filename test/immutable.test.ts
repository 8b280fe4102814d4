import { expect, test } from "vitest";
import type { AnyObject } from "@/lib/model/object";
import { descriptions } from "@/lib/model/resources";
import { App, store, uidsOf } from "./support/app";
import { on, proxyMember } from "./support/clusters";
import { useControllers } from "./support/controllers";
import { configMap, deployment } from "./support/objects";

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
