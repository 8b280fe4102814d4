import { describe, expect, test, vi } from "vitest";
import { namespaces, secrets } from "@/lib/model/core-resources";
import { feedOf } from "@/lib/model/feed";
import { TABLE_NAMES } from "@/lib/model/hub-state";
import {
  descriptions,
  feedSnapshots,
  helmCharts,
  helmReleases,
  localizations,
  rolloutPolicies,
  subscriptions,
} from "@/lib/model/resources";
import { commitChange, previewChange } from "@/lib/service/changes";
import { listRevisions } from "@/lib/service/revisions";
import { actOnRollout } from "@/lib/service/rollout-actions";
import { getDelivered, getSubscription } from "@/lib/service/subscriptions";
import { live, store, write } from "./support/app";
import { change, subscription } from "./support/changes";
import { serveCharts } from "./support/chart-server";
import { clientOf, on } from "./support/clusters";
import { createNamespace, fleet, helm, uniqueName } from "./support/fleet";
import { ChartApp, clusterRoles, eventually, resourceFor, useHelm } from "./support/helm";
import { configMap, namespace } from "./support/objects";
import { deliveryOf } from "./support/service";

const bed = useHelm();
const member = clientOf(1);
const as = (hub = fleet.hub) => ({
  fleet: bed.controllers.view,
  helm,
  caller: { name: "admin", hub },
});
const LOGIN = { username: "robot", password: "tangerine-Quokka-71" };

function changesIn(preview) {
  return preview.impact.subscriptions.items.flatMap(({ changes }) => changes.items);
}

describe.concurrent("on the hub", () => {
  test("a version is resolved once, for every cluster, and an override's is resolved too", async () => {
    const chart = uniqueName("app");
    for (const version of ["1.0.0", "1.10.0", "1.9.0", "2.0.0", "3.0.0-rc.1"])
      bed.charts.publish(chart, version);
    const app = await bed.deliver({ chart, version: "" });
    await app.ready();
    expect(await app.chartStatus()).toMatchObject({ phase: "Found" });

    bed.charts.publish(chart, "2.1.0");
    const older = {
      type: "Helm",
      overrideChart: true,
      value: JSON.stringify({ spec: { ...bed.charts.oci, version: "^1" } }),
    };
    const name = uniqueName("older");
    await write(localizations, {
      metadata: { namespace: "member-3", name },
      spec: { feed: feedOf(app.chart), overridePolicy: "ApplyNow", overrides: [older] },
    });
    await app.edit({ subscribers: [on(1, 2, 3)] });
    const status = await app.ready({ completedReleases: 3 });
    expect(status.aggregatedStatuses[0].feedStatusSummary.available).toBe(true);
    const versions = await Promise.all(
      [1, 2, 3].map(async (each) => (await app.settings(each)).version),
    );
    expect(versions).toEqual(["2.0.0", "2.0.0", "1.10.0"]);

    const [release] = await app.generated(helmReleases, 3);
    const [{ metadata }] = (await app.generated(descriptions, 3)).filter(
      ({ spec }) => spec.deployer === "Helm",
    );
    expect(release).toMatchObject({
      metadata: { name: `${metadata.name}-${app.space}-shop` },
      spec: { version: "1.10.0", releaseName: "shop", ...bed.charts.oci },
    });
    const snapshots = (await fleet.hub.list(feedSnapshots)).items.filter(
      ({ spec }) => spec.feed.namespace === app.space,
    );
    expect(snapshots.map(({ spec }) => spec.object.metadata.annotations)).toEqual([
      { "berth.dev/resolved-version": "2.0.0" },
    ]);

    // As after a restore from a backup without statuses.
    await fleet.hub.mergePatch(
      helmCharts,
      app.chart.metadata,
      { status: null },
      { subresource: "status" },
    );
    await eventually(() => app.chartStatus(), {
      versions: [{ resolved: "2.0.0" }, { resolved: "1.10.0" }],
    });
    await app.ready();
    expect(await app.history()).toEqual({ 1: "deployed" });
  });

  test("a chart that is not Found holds the whole Base, and a repository that is down is not NotFound", async ({
    onTestFinished,
  }) => {
    const charts = await serveCharts();
    onTestFinished(charts.close);
    charts.isDown = true;
    const app = await ChartApp.create();
    await app.setChart({ ...charts.http, chart: "late" });
    await store(namespace(app.space));
    await app.subscribe([namespace(app.space), app.chart], { subscribers: [on(1)] });
    await app.until({ reason: "ChartUnknown", message: expect.stringContaining("HTTP 503") });
    expect((await app.chartStatus()).phase).toBeUndefined();

    charts.isDown = false;
    await app.until({ reason: "ChartNotFound" });
    expect(await app.chartStatus()).toMatchObject({
      phase: "NotFound",
      reason: expect.stringContaining("no chart late"),
    });
    expect(await app.generated(descriptions)).toEqual([]);

    charts.publish("late", "1.0.0");
    await app.ready();
  });

  test.for(["http", "oci"])(
    "a pull secret opens an %s repository, and follows no override to another",
    async (kind, { onTestFinished }) => {
      const [locked, other] = await Promise.all([serveCharts(LOGIN), serveCharts()]);
      onTestFinished(() => Promise.all([locked.close(), other.close()]));
      for (const charts of [locked, other]) charts.publish("app", "1.0.0");
      const app = await bed.deliver({
        ...locked[kind],
        version: "",
        chartPullSecret: { name: "pull" },
      });
      await app.until({
        health: "Failed",
        message: expect.stringContaining("pull does not exist"),
      });
      await app.setSecret("pull", { ...LOGIN, password: "wrong" });
      await app.until({
        reason: "ChartUnknown",
        message: expect.stringContaining("check chartPullSecret"),
      });
      await app.setSecret("pull", LOGIN);
      await app.ready();

      // Whoever may not read the Secret cannot have a preview send it elsewhere.
      const spec = {
        ...other.http,
        chart: "app",
        targetNamespace: app.space,
        chartPullSecret: { name: "pull" },
      };
      const preview = await previewChange(as(fleet.reviewer), change([{ ...app.chart, spec }]));
      expect(preview.impact.subscriptions.items[0].warnings.items[0].message).toContain(
        "forbidden",
      );

      const moved = {
        type: "Helm",
        overrideChart: true,
        value: JSON.stringify({ spec: other.http }),
      };
      await write(localizations, {
        metadata: { namespace: "member-1", name: uniqueName("mirror") },
        spec: { feed: feedOf(app.chart), overridePolicy: "ApplyNow", overrides: [moved] },
      });
      await app.released({ phase: "deployed", version: 2 });
      expect(other.requests.filter(({ authorization }) => authorization)).toEqual([]);
    },
  );

  test("values from a Secret ship, and show nowhere", async () => {
    const [first, second] = ["Marzipan-Otter-42", "Juniper-Walrus-97"];
    const release = await ChartApp.create();
    const setValues = (password) =>
      release.setSecret("values", { "values.yaml": `password: ${password}\nmessage: ${password}` });
    await setValues(first);
    const app = await bed.deliver(
      {},
      {},
      { release, annotations: { "berth.dev/values-from": "values" } },
    );
    const password = async () => atob((await app.object("Secret", "login"))?.data.password ?? "");
    const seen = [];
    const look = async () => {
      const { view, log } = bed.controllers;
      seen.push(
        log,
        ...TABLE_NAMES.filter((name) => name !== "secrets").map((name) => view.cache(name).all()),
      );
      seen.push(
        getDelivered(as(), deliveryOf(app, app.chart, 1)),
        getSubscription(as(), { ...app.at, page: 1, size: 9 }),
      );
    };

    await app.released({ phase: "deployed", notes: "Welcome to shop. Log in with (hidden)." });
    expect(await password()).toBe(first);
    await look();
    await setValues(second);
    await app.released({ phase: "deployed", version: 2 });
    expect(await password()).toBe(second);

    const spec = { ...bed.charts.http, chart: "app", version: "2.0.0", targetNamespace: app.space };
    const metadata = { ...app.chart.metadata, annotations: { "berth.dev/values-from": "values" } };
    const preview = await previewChange(as(), change([{ ...app.chart, metadata, spec }]));
    const { after } = changesIn(preview).find(({ feed }) => feed.kind === "ConfigMap").variants
      .items[0];
    expect(after).toMatch(/message: "?\(hidden\)/);
    seen.push(preview);

    await app.setValues({ complain: true });
    await app.until({
      health: "Failed",
      message: expect.stringContaining("bad password (hidden), or (hidden)"),
    });
    await look();
    await fleet.hub.delete(secrets, { namespace: app.space, name: "values" });
    await app.until({ reason: "SecretUnreadable" });
    expect(await password()).toBe(second);
    const text = JSON.stringify(seen).toLowerCase();
    for (const value of [first, second, btoa(first), btoa(second), LOGIN.password])
      expect(text.includes(value.toLowerCase()), value).toBe(false);
  });

  test("an abort and a rollback bring back a chart's exact version, and an abort its secret values", async () => {
    const chart = uniqueName("app");
    bed.charts.publish(chart, "1.0.0");
    const release = await ChartApp.create();
    const setMessage = (text) => release.setSecret("values", { "values.yaml": `message: ${text}` });
    await setMessage("first");
    const annotations = { "berth.dev/values-from": "values" };
    const app = await bed.deliver({ chart, version: "" }, {}, { release, annotations });
    const { revision: stable } = await app.ready();
    const stages = [{ name: "all", clusterAffinity: {}, soak: "1h" }];
    await write(rolloutPolicies, { metadata: app.at, spec: { subscription: "app", stages } });

    bed.charts.publish(chart, "2.0.0");
    await app.setChart({ version: "2.0.0" });
    await setMessage("second");
    await eventually(() => app.settings(), { version: "2.0.0", message: "second" });
    const [{ sequence: revision }, ...older] = listRevisions(as(), app.at).revisions;
    await actOnRollout(as(), { ...app.at, revision, action: "Abort" });
    await eventually(() => app.settings(), { version: "1.0.0", message: "first" });

    const objects = [older.find(({ sequence }) => sequence === stable)!.object];
    const { preview } = await commitChange(as(), { ...change([], "rollback"), objects });
    expect(preview.warnings).toMatchObject([{ code: "NotRestored" }]);
    expect((await fleet.hub.get(helmCharts, app.chart.metadata))!.spec.version).toBe("1.0.0");
    await eventually(() => app.settings(), { version: "1.0.0", message: "second" });
  });

  test("a preview shows what a chart renders, with one run of helm for clusters that are alike", async () => {
    const app = await bed.deliver(
      {},
      { claim: true, extra: true, password: "open", web: 1 },
      { members: [1, 2] },
    );
    await app.until({ completedReleases: 2 });
    const template = vi.fn(helm.template.bind(helm));
    const context = { ...as(), helm: { repositories: helm.repositories, template } };
    const values = {
      apiVersion: helmCharts.apiVersion,
      kind: "Globalization",
      metadata: { name: `${app.space}-values` },
      spec: {
        feed: feedOf(app.chart),
        overrides: [{ type: "Helm", value: "{ password: other, web: 2 }" }],
      },
    };
    const { impact } = (await previewChange(context, change([values]))).waiting.items[0];
    const changes = changesIn({ impact });
    expect(
      changes.map(({ action, feed, clusters, restarts }) => [
        action,
        feed.kind,
        clusters.total,
        restarts,
      ]),
    ).toEqual([
      ["Delete", "ConfigMap", 2, false],
      ["Leave", "PersistentVolumeClaim", 2, false],
      ["Update", "Secret", 2, false],
      ["Update", "Deployment", 2, true],
      ["Update", "HelmChart", 2, false],
    ]);
    expect(changes[2].variants.items[0].after).toContain("(hidden, changed)");
    expect(template).toHaveBeenCalledTimes(2);

    const fresh = (chart) => {
      const spec = { ...bed.charts.oci, chart, targetNamespace: app.space };
      const object = { ...app.chart, metadata: { namespace: app.space, name: "fresh" }, spec };
      return previewChange(as(), change([object, subscription(app.space, "fresh", [object])]));
    };
    expect(changesIn(await fresh("app"))[0].variants.items[0].after).toContain("2.0.0");
    expect((await fresh("nothing")).impact.subscriptions.items[0].problems.items).toMatchObject([
      { code: "ChartNotFound" },
    ]);
  });
});

describe.concurrent("on a member", () => {
  test("claims stay behind after an upgrade and an uninstall, unless the chart is marked to prune", async () => {
    const [kept, dropped, pruned] = await Promise.all(
      [undefined, undefined, { "berth.dev/prune": "true" }].map((annotations) =>
        bed.deliver({}, { claim: true }, { annotations }),
      ),
    );
    for (const app of [kept, dropped, pruned])
      await app.released({ phase: "deployed", objectCount: 2 });
    await dropped.setValues({});
    await dropped.released({ phase: "deployed", version: 2 });
    await Promise.all([kept, dropped, pruned].map((app) => app.remove()));

    for (const app of [kept, dropped]) {
      expect((await app.object("PersistentVolumeClaim", "claim")).metadata).not.toHaveProperty(
        "deletionTimestamp",
      );
      expect([
        await app.settings(),
        await app.history(),
        await app.generated(helmReleases),
      ]).toEqual([undefined, {}, []]);
    }
    await eventually(() => pruned.object("PersistentVolumeClaim", "claim"), undefined);
  });

  test("what a failed upgrade made or spared goes too, but not what a Subscription delivers", async () => {
    const [mended, removed, shared] = await Promise.all(
      [{}, { extra: true }, { extra: true }].map((values) => bed.deliver({}, values)),
    );
    await Promise.all([mended.ready(), removed.ready(), shared.ready()]);
    await mended.setValues({ extra: true, refused: true });
    await removed.setValues({ refused: true });
    const extra = configMap(shared.space, "extra");
    await store(extra);
    await shared.subscribe([shared.chart, extra]);
    for (const app of [mended, removed]) await app.released({ phase: "failed" });
    await shared.ready();
    const before = await Promise.all(
      [mended, removed, shared].map((app) => app.object("ConfigMap", "extra")),
    );
    expect(before).not.toContain(undefined);

    await mended.setValues({});
    await shared.subscribe([extra]);
    await removed.remove();
    expect(await removed.object("ConfigMap", "extra")).toBeUndefined();
    await eventually(() => mended.object("ConfigMap", "extra"), undefined);
    await eventually(async () => Object.keys(await shared.history()), []);
    expect((await live(1, extra)).metadata.uid).toBe(before[2].metadata.uid);
  });

  test("a new targetNamespace is installed before the old one goes, and keeps the ClusterRole", async () => {
    const role = uniqueName("role");
    const app = await bed.deliver({}, { role });
    await app.ready();
    const { uid } = (await member.get(clusterRoles, { name: role })).metadata;
    const targetNamespace = uniqueName("moved");
    await app.setChart({ targetNamespace, createNamespace: false });
    await app.released({ phase: "failed" });
    expect(await app.history()).toEqual({ 1: "deployed" });

    await app.setChart({ createNamespace: true });
    await app.released({ phase: "deployed" });
    await app.ready();
    expect([await app.settings(), await app.history()]).toEqual([undefined, {}]);
    expect(await app.settings(1, targetNamespace)).toBeDefined();
    expect((await member.get(clusterRoles, { name: role })).metadata.uid).toBe(uid);
  });

  test("objects that a chart replaces go only once it is deployed, and its Namespace only after it", async () => {
    const app = await ChartApp.create();
    const [space, old] = [
      namespace(app.space, { "berth.dev/prune": "true" }),
      configMap(app.space, "old"),
    ];
    await store(space, old);
    await app.subscribe([space, old], { subscribers: [on(1)] });
    await app.ready();
    await app.setValues({ refused: true });
    await app.setChart({ ...bed.charts.http, chart: "app" });
    await app.subscribe([space, app.chart]);
    await app.released({ phase: "failed" });
    expect(await live(1, old)).toBeDefined();
    await app.setValues({});
    await app.ready();
    expect(await live(1, old)).toBeUndefined();
    await app.remove();
    expect(await member.get(namespaces, { name: app.space })).toBeUndefined();
  });

  test("a chart takes over the feeds of its objects' names, and gives them back, without a gap", async () => {
    const app = await ChartApp.create();
    const [space, feed] = [namespace(app.space), configMap(app.space, "shop")];
    await app.deliver([feed], { subscribers: [on(1)] });
    await app.ready();
    const { uid } = (await live(1, feed))!.metadata;
    const fateUnder = async (...feeds) => {
      const edit = subscription(app.space, "app", feeds, { subscribers: [on(1)] });
      return changesIn(await previewChange(as(), change([edit])))
        .filter((each) => each.feed.kind === "ConfigMap")
        .map(({ action }) => action);
    };

    await app.setChart({ ...bed.charts.http, chart: "app", version: "1.0.0" });
    await eventually(() => app.chartStatus(), { phase: "Found" });
    expect(await fateUnder(space, app.chart)).toEqual(["Update"]);
    await app.subscribe([space, app.chart]);
    await app.ready();
    const taken = (await live(1, feed))!;
    expect([taken.metadata.uid, taken.data]).toEqual([uid, { version: "1.0.0", message: "hello" }]);
    expect(taken.metadata.ownerReferences).toBeUndefined();

    expect(await fateUnder(space, feed)).not.toContain("Delete");
    await app.subscribe([space, feed]);
    await app.ready();
    await eventually(async () => Object.keys(await app.history()).length, 0);
    expect(await live(1, feed)).toMatchObject({ metadata: { uid }, data: feed.data });
  });

  test("a release that Berth did not install is upgraded only if it is the same chart, and never uninstalled", async () => {
    const [same, other] = await Promise.all([ChartApp.create(), ChartApp.create()]);
    await same.helm(["install", "shop", "CHART", "--create-namespace"]);
    await other.helm(["install", "shop", "CHART", "--create-namespace"], "database");
    for (const release of [same, other]) await bed.deliver({}, {}, { release });
    await same.ready();
    await other.until({
      health: "Failed",
      message: expect.stringContaining("of the chart database"),
    });
    await Promise.all([same.remove(), other.remove()]);
    expect([(await same.settings()).version, (await other.settings()).version]).toEqual([
      "1.0.0",
      "0.1.0",
    ]);
  });

  test("two Subscriptions share an equal release, and a different one is a named conflict", async () => {
    const first = await bed.deliver();
    await first.ready();
    const second = new ChartApp(first.space, "second");
    await second.subscribe([second.chart], { subscribers: [on(1)] });
    const release = new ChartApp(first.space, "third", await createNamespace(fleet.hub));
    const third = await bed.deliver({ version: "2.0.0" }, {}, { release });
    await second.ready();
    await third.until({
      health: "Failed",
      message: expect.stringContaining(`Subscription ${first.key} has the release`),
    });
    const spec = {
      ...bed.charts.http,
      chart: "app",
      version: "2.0.0",
      targetNamespace: first.space,
    };
    const { impact } = await previewChange(as(), change([{ ...third.chart, spec }]));
    expect(impact.subscriptions.items[0].problems.items).toMatchObject([{ code: "Conflict" }]);
    const deletion = change([subscription(first.space, "third", [third.chart])], "delete");
    expect(changesIn(await previewChange(as(), deletion))).toMatchObject([{ action: "Leave" }]);
    await third.remove();
    await first.remove();
    expect(await first.history()).toEqual({ 1: "deployed" });
    await second.remove();
    expect(await first.history()).toEqual({});
  });

  test("edits are repaired and recorded, but not while paused, and replicas are left to an autoscaler", async () => {
    const app = await bed.deliver({}, { web: 1, password: "open" });
    await app.ready();
    const at = (name) => ({ namespace: app.space, name });
    const driftOf = async (kind) =>
      (await app.released({})).objects.find((each) => each.kind === kind).drift;
    await member.mergePatch(resourceFor("Secret"), at("login"), {
      data: { password: btoa("edited") },
    });
    await member.delete(resourceFor("ConfigMap"), at("shop"));
    await eventually(
      () => driftOf("Secret"),
      [{ fields: ["data.password"], manager: "berth", repaired: true }],
    );
    await eventually(() => driftOf("ConfigMap"), [{ deleted: true, repaired: true }]);
    expect((await app.object("Secret", "login")).data.password).toBe(btoa("open"));

    await member.create(resourceFor("HorizontalPodAutoscaler"), {
      apiVersion: "autoscaling/v2",
      kind: "HorizontalPodAutoscaler",
      metadata: at("web"),
      spec: {
        maxReplicas: 9,
        scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: "web" },
      },
    });
    await app.released({
      objects: expect.arrayContaining([expect.objectContaining({ autoscaler: "web" })]),
    });
    await member.mergePatch(
      resourceFor("Deployment"),
      at("web"),
      { spec: { replicas: 3 } },
      { subresource: "scale" },
    );
    await app.setValues({ web: 2 });
    await app.released({ phase: "deployed", version: 2 });
    await app.ready();
    expect((await app.object("Deployment", "web")).spec).toMatchObject({
      replicas: 3,
      template: { spec: { containers: [{ image: "web:2" }] } },
    });
    expect(await driftOf("Deployment")).toBeUndefined();

    const pause = (paused) =>
      fleet.hub.mergePatch(subscriptions, app.at, {
        metadata: { annotations: { "berth.dev/paused": paused } },
      });
    await pause("true");
    await vi.waitUntil(() =>
      bed.controllers.view.state.descriptions
        .by("subscription", app.key)
        .every(({ metadata }) => metadata.annotations["berth.dev/paused"]),
    );
    await member.mergePatch(resourceFor("ConfigMap"), at("shop"), { data: { message: "edited" } });
    await eventually(async () => (await driftOf("ConfigMap"))[0], {
      fields: ["data.message"],
      repaired: false,
    });
    expect(await app.settings()).toMatchObject({ message: "edited" });
    await pause(null);
    await eventually(() => app.settings(), { message: "hello" });

    await app.helm(["rollback", "shop", "1", "--force-conflicts"]);
    await app.released({ phase: "deployed", version: 4 });
    expect(await app.object("Secret", "login")).toBeUndefined();
  });
});
