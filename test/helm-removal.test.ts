import { describe, expect, test } from "vitest";
import { clusterRoles } from "@/lib/kube/rbac";
import { namespaces } from "@/lib/model/core-resources";
import { readPart } from "@/lib/model/description";
import { descriptions, helmReleases, manifestWorks, subscriptions } from "@/lib/model/resources";
import { previewChange } from "@/lib/service/changes";
import { App, live, resourceOf, store, uidsOf, write } from "./support/app";
import { change, changesIn, subscription } from "./support/changes";
import { clientOf, nameOf, on } from "./support/clusters";
import { createNamespace, fleet, uniqueName } from "./support/fleet";
import { APP_FILES, ChartApp, eventually, useHelm } from "./support/helm";
import { configMap, namespace, widget, widgetDefinition } from "./support/objects";

const bed = useHelm();
const { as } = bed;
const member = clientOf(1);

async function deletionOf({ space }: App) {
  const deletion = change([subscription(space, "app", [namespace(space)])], "delete");
  return changesIn(await previewChange(as(), deletion));
}

async function isStanding(object) {
  const found = await live(1, object);
  return found !== undefined && !found.metadata.deletionTimestamp;
}

describe.concurrent("as objects leave a release or pass to another", () => {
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

  test("an upgrade and an uninstall leave what a paused ManifestWork wants", async () => {
    const app = await bed.deliver({}, { extra: true });
    await app.ready();
    const manifests = ["extra", "shop"].map((name) => configMap(app.space, name));
    const uids = () => Promise.all(manifests.map(uidsOf));
    const before = await uids();
    const annotations = { "berth.dev/paused": "true" };
    const metadata = { namespace: nameOf(1), name: app.space, annotations };
    await write(manifestWorks, { metadata, spec: { workload: { manifests } } });

    await app.setValues({});
    await app.released({ phase: "deployed", version: 2 });
    await app.remove();
    expect(await uids()).toEqual(before);
    await fleet.hub.mergePatch(manifestWorks, metadata, { metadata: { annotations: null } });
  });

  test.for(["an uninstall", "an upgrade"])(
    "%s waits for a paused Subscription that wants one of the objects",
    async (action) => {
      const app = await bed.deliver({}, { extra: true });
      await app.ready();
      const extra = configMap(app.space, "extra");
      const before = await uidsOf(extra);
      const heir = new App(app.space, "heir");
      const { spec } = subscription(app.space, "heir", [extra], { subscribers: [on(1)] });
      const annotations = { "berth.dev/paused": "true" };
      await store(extra);
      await write(subscriptions, { metadata: { ...heir.at, annotations }, spec });
      await heir.until({ reason: "Paused" });
      const deletion = change([subscription(app.space, "app", [app.chart])], "delete");
      expect(
        changesIn(await previewChange(as(), deletion)).filter(({ feed }) => feed.name === "extra"),
      ).toMatchObject([{ action: "Leave" }]);

      const isUpgrade = action === "an upgrade";
      await (isUpgrade ? app.setValues({}) : app.delete());
      const words = isUpgrade ? `waits for Subscription ${heir.key}` : "being removed";
      await app.until({ message: expect.stringContaining(words) });
      // The status is written after the Descriptions.
      const held = (await app.generated(descriptions)).flatMap((each) => readPart(each).objects);
      expect(held).toMatchObject([{ object: { values: { extra: true } } }]);

      await fleet.hub.mergePatch(subscriptions, heir.at, { metadata: { annotations: null } });
      await (isUpgrade ? app.released({ phase: "deployed", version: 2 }) : app.gone());
      await heir.ready();
      expect(await uidsOf(extra)).toEqual(before);
    },
  );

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

  /** A deployed release with a ClusterRole, and a check that the role is still that release's. */
  async function withRole(spec: object = {}) {
    const role = uniqueName("role");
    const app = await bed.deliver(spec, { role });
    await app.ready();
    const read = () => member.get(clusterRoles, { name: role });
    const { uid, labels, annotations } = (await read()).metadata;
    const isKept = () => eventually(read, { metadata: { uid, labels, annotations } });
    return { app, role, read, isKept };
  }

  /** Publishes a chart with that ClusterRole, and one more template. */
  function chartWith(template: string) {
    const chart = uniqueName("app");
    bed.charts.publish(chart, "1.0.0", { ...APP_FILES, "templates/more.yaml": template });
    return chart;
  }

  const REFUSED = `{ apiVersion: v1, kind: Service, metadata: { name: refused }, spec: { ports: [{ port: 0 }] } }`;
  const UNSERVED = `{ apiVersion: test.example/v1, kind: Unserved, metadata: { name: unserved } }`;

  test.for([
    ["is uninstalled by atomic", REFUSED, "It was uninstalled"],
    ["makes no revision", UNSERVED, "no matches for kind"],
  ])("a release that %s gives back what it took over", async ([, template, words]) => {
    const { app, read, isKept } = await withRole({ atomic: true });
    await app.setChart({ chart: chartWith(template), targetNamespace: uniqueName("moved") });
    await app.until({ health: "Failed", message: expect.stringContaining(words) });
    await isKept();
    await app.remove();
    expect(await read()).toBeUndefined();
  });

  test("a failed release gives back what it took over when the move is called off", async () => {
    const { app, isKept } = await withRole();
    const targetNamespace = uniqueName("moved");
    await app.setChart({ chart: chartWith(REFUSED), targetNamespace });
    await app.released({ phase: "failed" });
    await app.setChart({ chart: "app", targetNamespace: app.space });
    await eventually(async () => Object.keys(await app.history(targetNamespace)), []);
    await isKept();
    await app.ready();
  });

  test("a rollback gives back what the upgrade took over from another chart", async () => {
    const { app, role, isKept } = await withRole();
    const other = new ChartApp(app.space, "app", await createNamespace(fleet.hub));
    const targetNamespace = uniqueName("other");
    await other.setChart({
      ...bed.charts.http,
      chart: "app",
      targetNamespace,
      upgradeAtomic: true,
    });
    await app.subscribe([app.chart, other.chart]);
    await app.ready();
    await other.setValues({ role, refused: true });
    await app.until({ health: "Failed", message: expect.stringContaining("ownership") });
    await app.subscribe([other.chart]);
    await app.until({ health: "Failed", message: expect.stringContaining("rolled back") });
    await isKept();
    await app.remove();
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

  test("a Namespace and a CRD that ask to be pruned stay while another app's chart has objects in them", async () => {
    const owner = await App.create();
    const prune = { "berth.dev/prune": "true" };
    const holders = [namespace(owner.space, prune), widgetDefinition(owner.space, prune)];
    await store(...holders);
    await owner.subscribe(holders, { subscribers: [on(1)] });
    await owner.ready();
    const release = await ChartApp.create();
    const tenants = [
      configMap(owner.space, "guest"),
      { ...widget(owner.space, "one"), metadata: { namespace: release.space, name: "one" } },
    ];
    const text = tenants.map((object) => JSON.stringify(object)).join("\n---\n");
    bed.charts.publish("guest", "1.0.0", { "templates/tenants.yaml": text });
    await bed.deliver({ chart: "guest" }, {}, { release });
    await release.released({ phase: "deployed", objectCount: 3 });
    await release.ready();
    const changes = await deletionOf(owner);

    await owner.remove();
    for (const object of [...holders, ...tenants])
      expect(await isStanding(object), object.kind).toBe(true);
    const stays = { action: "Leave", note: expect.stringContaining(release.key) };
    expect(changes).toMatchObject([stays, stays]);
    await release.remove();
    await member.delete(resourceOf(holders[1]), holders[1].metadata);
  });

  test("a chart's own Namespace is pruned with it, unless another chart has an object there", async () => {
    const annotations = { "berth.dev/prune": "true" };
    const [empty, inhabited] = [uniqueName("empty"), uniqueName("inhabited")];
    const guest = configMap(inhabited, "guest");
    const publish = (name, objects) =>
      bed.charts.publish(name, "1.0.0", {
        "templates/all.yaml": objects.map((each) => JSON.stringify(each)).join("\n---\n"),
      });
    publish("host", [namespace(empty), configMap(empty, "own"), namespace(inhabited)]);
    publish("lodger", [guest]);
    const host = await bed.deliver({ chart: "host" }, {}, { annotations });
    await host.ready();
    const lodger = await bed.deliver({ chart: "lodger" });
    await lodger.ready();

    await host.remove();
    const standing = [namespace(empty), namespace(inhabited), guest].map(isStanding);
    expect(await Promise.all(standing)).toEqual([false, true, true]);
  });

  test("a Namespace that asks to be pruned stays with the claim that its chart leaves behind", async () => {
    const app = await ChartApp.create();
    const space = namespace(app.space, { "berth.dev/prune": "true" });
    await store(space);
    await app.setValues({ claim: true });
    await app.setChart({ ...bed.charts.http, chart: "app", version: "1.0.0" });
    await app.subscribe([space, app.chart], { subscribers: [on(1)] });
    await app.released({ phase: "deployed", objectCount: 2 });
    await app.until({ completedReleases: 1 });
    const changes = await deletionOf(app);

    await app.remove();
    expect(await isStanding(space)).toBe(true);
    expect(await app.object("PersistentVolumeClaim", "claim")).toBeDefined();
    expect(changes.find(({ feed }) => feed.kind === "Namespace")).toMatchObject({
      action: "Leave",
      note: expect.stringContaining(`${app.space}/claim stays`),
    });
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
});
