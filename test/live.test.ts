import { expect, test } from "vitest";
import { configMaps, secrets } from "@/lib/model/core-resources";
import { ANNOTATION } from "@/lib/model/labels";
import { getLiveObject, listLiveEvents, listLiveKinds, listLiveObjects } from "@/lib/service/live";
import { App } from "./support/app";
import { clientOf, on, proxyMember } from "./support/clusters";
import { useControllers } from "./support/controllers";
import { createNamespace } from "./support/fleet";
import { configMap, deployment, secret } from "./support/objects";
import { failureOf, useService } from "./support/service";

const { as } = useService(useControllers());
const first = { namespace: "member-1", name: "member-1" };
const paging = { page: 1, size: 50 };

test("objects are listed by page, with kubectl's columns and their events", async () => {
  const app = await App.create();
  await app.deliver([deployment(app.space, "web", 3)], { subscribers: [on(1)] });
  await app.ready();
  const scope = { ...first, in: app.space };

  expect((await listLiveKinds(as(), first)).kinds).toContainEqual({
    apiVersion: "apps/v1",
    kind: "Deployment",
    namespaced: true,
  });
  const pods = { ...scope, apiVersion: "v1", kind: "Pod", size: 2 };
  const one = await listLiveObjects(as(), pods);
  const two = await listLiveObjects(as(), { ...pods, after: one.next });
  expect(one.columns).toEqual(["Ready", "Status", "Restarts"]);
  expect([one.rows.length, two.rows.length, two.next]).toEqual([2, 1, undefined]);
  const backwards = { ...pods, sort: "name", order: "desc" };
  const last = await listLiveObjects(as(), backwards);
  const rest = await listLiveObjects(as(), { ...backwards, after: last.next });
  const namesIn = (...pages) => pages.flatMap(({ rows }) => rows.map(({ name }) => name));
  const names = namesIn(one, two).sort((a, b) => b.localeCompare(a, "en", { numeric: true }));
  expect([namesIn(last, rest), rest.next, rest.partial]).toEqual([names, undefined, false]);

  const web = { ...scope, apiVersion: "apps/v1", kind: "Deployment", object: "web" };
  await expect
    .poll(() => getLiveObject(as(), web))
    .toMatchObject({
      yaml: expect.stringContaining("readyReplicas: 3"),
      events: [{ reason: "ScalingReplicaSet" }],
    });
  expect((await getLiveObject(as(), { ...web, object: "a,b=c" })).yaml).toBeUndefined();
  expect((await listLiveEvents(as(), { ...scope, ...paging })).events.total).toBeGreaterThan(1);
  expect((await listLiveEvents(as(), { ...scope, ...paging, type: "Warning" })).events.total).toBe(
    0,
  );
});

test("no Secret value is shown, nor any copy of one, and a viewer sees nothing", async () => {
  const space = await createNamespace(clientOf(1));
  const login = secret(space, "login", { stringData: { password: "hunter2" } });
  const copy = JSON.stringify(login);
  const annotations = { [ANNOTATION.lastApplied]: copy, "tool.example/original": copy };
  await clientOf(1).create(secrets, { ...login, metadata: { ...login.metadata, annotations } });
  const other = configMap(space, "login");
  other.metadata.annotations = { [ANNOTATION.lastApplied]: copy };
  await clientOf(1).create(configMaps, other);

  for (const kind of ["Secret", "ConfigMap"]) {
    const input = { ...first, ...paging, in: space, apiVersion: "v1", kind, object: "login" };
    const answers = await Promise.all([getLiveObject(as(), input), listLiveObjects(as(), input)]);
    expect(answers[0].yaml).toContain("(hidden)");
    expect(JSON.stringify(answers)).not.toMatch(new RegExp(`hunter2|${btoa("hunter2")}`));
    expect(await failureOf(() => getLiveObject(as("reviewer"), input))).toMatchObject({
      code: "Forbidden",
    });
  }
});

test("a member that does not answer is named, and holds up no other", async () => {
  const proxy = await proxyMember(3);
  proxy.fail(({ path }) => (path === "/apis" ? "hang" : undefined));
  let isOver = false;
  const slow = failureOf(() =>
    listLiveKinds(as(), { namespace: "member-3", name: "member-3" }),
  ).finally(() => (isOver = true));
  await listLiveKinds(as(), first);
  expect(isOver).toBe(false);
  expect(await slow).toEqual({
    code: "Unavailable",
    message: "member-3 did not answer within 5 s.",
  });
});
