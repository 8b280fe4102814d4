import { describe, expect, test, vi } from "vitest";
import { secrets } from "@/lib/model/core-resources";
import { feedOf } from "@/lib/model/feed";
import { TABLE_NAMES } from "@/lib/model/hub-state";
import {
  descriptions,
  feedSnapshots,
  helmCharts,
  helmReleases,
  localizations,
  rolloutPolicies,
} from "@/lib/model/resources";
import { commitChange, previewChange } from "@/lib/service/changes";
import { listRevisions } from "@/lib/service/revisions";
import { actOnRollout } from "@/lib/service/rollout-actions";
import { getDelivered, getSubscription } from "@/lib/service/subscriptions";
import { store, write } from "./support/app";
import { change, changesIn, subscription } from "./support/changes";
import { serveCharts } from "./support/chart-server";
import { on } from "./support/clusters";
import { fleet, helm, uniqueName } from "./support/fleet";
import { ChartApp, eventually, useHelm } from "./support/helm";
import { namespace } from "./support/objects";
import { deliveryOf } from "./support/service";

const bed = useHelm();
const { as } = bed;
const LOGIN = { username: "robot", password: "tangerine-Quokka-71" };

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
    const advice = `The hub Secret ${app.space}/values, which HelmChart`;
    expect(preview.warnings).toMatchObject([
      { code: "NotRestored", message: expect.stringContaining(advice) },
    ]);
    expect((await fleet.hub.get(helmCharts, app.chart.metadata))!.spec.version).toBe("1.0.0");
    await eventually(() => app.settings(), { version: "1.0.0", message: "second" });

    // Only the Secret is left to differ, so a second rollback must not pass for one that has worked.
    await expect(commitChange(as(), { ...change([], "rollback"), objects })).rejects.toThrow(
      `A rollback would change nothing. ${advice}`,
    );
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
