import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { feedOf } from "@/lib/model/feed";
import { descriptions, helmCharts } from "@/lib/model/resources";
import { draftOverride } from "@/lib/service/drafts";
import { getFieldAcross } from "@/lib/service/field-across";
import { getOverride } from "@/lib/service/overrides";
import { getBlame } from "@/lib/service/provenance";
import { App, fieldOnMembers, live, write } from "./support/app";
import { change } from "./support/changes";
import { serveCharts } from "./support/chart-server";
import { MEMBERS, on } from "./support/clusters";
import { useControllers } from "./support/controllers";
import { deployment, secret } from "./support/objects";
import { NOW, override } from "./support/overrides";
import { deliveryOf, failureOf, useService } from "./support/service";
import { deliverSettings, from } from "./support/settings";

const { as, commit } = useService(useControllers());

test("one field is shown across the fleet, grouped by value", async () => {
  const { settings, values } = await deliverSettings();
  const beaten = await override(settings, from("beaten"), { ...NOW, member: 2, priority: 1 });
  const { name } = await override(settings, from("local"), { ...NOW, member: 2 });
  await expect.poll(values).toEqual(["feed", "local", "feed"]);

  const { varying, groups } = getFieldAcross(as(), { ...feedOf(settings), path: "/data/from" });
  expect(varying.items).toEqual([{ path: "/data/from", values: 2 }]);
  expect(groups.items).toMatchObject([
    { value: "feed", sources: { items: [{ type: "Feed" }] }, places: { total: 2 } },
    { value: "local", sources: { items: [{ override: { name } }] }, places: { total: 1 } },
  ]);
  const loser = { kind: "Localization", namespace: "member-2", name: beaten.name } as const;
  expect(getOverride(as(), loser).warnings).toMatchObject([{ code: "Shadowed" }]);
});

test("an edit of one cluster's object is drafted for all, and applies as it was meant", async () => {
  const app = await App.create();
  const web = deployment(app.space, "web", 1);
  const value = { name: "proxy", image: "proxy:1" };
  const sidecar = [{ op: "add", path: "/spec/template/spec/containers/0", value }];
  await override(web, sidecar, { ...NOW, member: 3 });
  await app.deliver([web]);
  await app.ready();

  const shown = deliveryOf(app, web, 1);
  const yaml = getBlame(as(), shown).yaml.replace("web:1", "web:2");
  const draft = draftOverride(as(), { ...shown, yaml, others: "all", policy: "ApplyNow" });
  await commit(change([draft.yaml]));
  const imagesOn = async (member) =>
    (await live(member, web)).spec.template.spec.containers.map(({ image }) => image);
  await expect
    .poll(() => Promise.all(MEMBERS.map(imagesOn)))
    .toEqual([["web:2"], ["web:2"], ["proxy:1", "web:2"]]);
});

test("blame, the field view and drafts show who set a Secret's values, and none of them", async () => {
  const app = await App.create();
  const stringData = { password: "hidden-feed", conf: "hidden-key: hidden-old\n" };
  const login = secret(app.space, "login", { stringData, data: { gone: btoa("hidden-gone") } });
  const copy = { "example.com/last-applied": "hidden-copy" };
  const patch = {
    stringData: { password: "hidden-local" },
    data: { gone: null },
    metadata: { annotations: copy },
  };
  const { name } = await override(login, patch, { ...NOW, member: 2 });
  const inner = {
    type: "FieldMergePatch",
    fieldPath: "/stringData/conf",
    value: "hidden-key: hidden-new",
  } as const;
  const field = await override(login, {}, { ...NOW, member: 2, overrides: [inner] });
  await app.deliver([login]);
  await app.ready();
  expect((await fieldOnMembers(login, "data", "password"))[1]).toBe(btoa("hidden-local"));

  const shown = deliveryOf(app, login, 2);
  const blame = getBlame(as(), shown);
  expect(blame.spans).toMatchObject([
    { path: "/data", removed: [{ path: "/data/gone" }] },
    { path: "/data/conf", source: { override: { name: field.name } } },
    {
      path: "/data/password",
      source: { override: { name } },
      replaced: [{ source: { type: "Feed" } }],
    },
  ]);
  const paths = ["", "/data", "/data/password", "/data/conf", "/stringData", "/metadata"];
  const views = paths.map((path) => getFieldAcross(as(), { ...feedOf(login), path }));
  expect(views[2].groups.total).toBe(2);

  const draftOf = (yaml: string) =>
    draftOverride(as(), { ...shown, yaml, others: [], policy: "ApplyNow" });
  const labelled = draftOf(blame.yaml.replace("metadata:", "metadata:\n  labels: {team: a}"));
  expect(parse(parse(labelled.yaml).spec.overrides[0].value)).toEqual({
    metadata: { labels: { team: "a" } },
  });
  const refusal = await failureOf(() =>
    draftOf(blame.yaml.replace("\ndata:", "\ndata:\n  new: eA==")),
  );
  expect(refusal.message).toContain("would be readable");
  expect(JSON.stringify([blame, views, labelled, refusal])).not.toMatch(/hidden-|aGlkZGVu/);
});

test("a chart's Description holds its values, and blame tells who set each", async () => {
  const app = await App.create();
  const charts = await serveCharts();
  onTestFinished(charts.close);
  charts.publish("db", "1.0.0");
  const chart = await write(helmCharts, {
    metadata: { namespace: app.space, name: "db" },
    spec: { ...charts.http, chart: "db", targetNamespace: app.space },
  });
  const values = (value: string) => ({ ...NOW, overrides: [{ type: "Helm" as const, value }] });
  await override(chart, {}, values("size: 1\nuser: app"));
  const { name } = await override(chart, {}, { ...values("size: 2"), member: 1 });
  await app.subscribe([chart], { subscribers: [on(1)] });
  await app.until({ desiredReleases: 1 });

  const helm = (await app.generated(descriptions)).find(({ spec }) => spec.deployer === "Helm");
  expect(helm.spec.charts).toEqual([{ namespace: app.space, name: "db" }]);
  expect(JSON.parse(atob(helm.spec.raw[0]))).toEqual({ size: 2, user: "app" });
  const { yaml, spans } = getBlame(as(), deliveryOf(app, chart, 1));
  const size = spans.find(({ path }) => path === "/values/size");
  expect(yaml.split("\n")[size.first - 1]).toBe("  size: 2");
  expect(size).toMatchObject({ source: { override: { name } }, replaced: [{ value: "1" }] });
});
