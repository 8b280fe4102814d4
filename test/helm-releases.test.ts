import { describe, expect, test, vi } from "vitest";
import { subscriptions } from "@/lib/model/resources";
import { previewChange } from "@/lib/service/changes";
import { change, changesIn, subscription } from "./support/changes";
import { clientOf, on } from "./support/clusters";
import { createNamespace, fleet, uniqueName } from "./support/fleet";
import { ChartApp, eventually, resourceFor, useHelm } from "./support/helm";

const bed = useHelm();
const { as } = bed;
const member = clientOf(1);

/** Only the install makes the Secret. Later notes look it up. */
const MADE_UP_PASSWORD = {
  "templates/_password.tpl": `{{- define "password" }}
{{- $found := (lookup "v1" "Secret" .Release.Namespace "login").data }}
{{- if and $found .Release.IsUpgrade }}{{ b64dec $found.password }}{{ else }}
{{- $_ := set .Values "made" (.Values.made | default (randAlphaNum 14)) }}!{{ .Values.made }}
{{- end }}{{ end }}`,
  "templates/login.yaml": `{{- if .Release.IsInstall }}
apiVersion: v1
kind: Secret
metadata: { name: login, annotations: { helm.sh/hook: pre-install } }
stringData: { password: "{{ include "password" . }}" }
{{- end }}`,
  "templates/quoted.yaml": `{{- if .Values.quoted }}
apiVersion: v1
kind: ConfigMap
metadata: { name: quoted, labels: { invalid: "{{ include "password" . }}" } }
{{- end }}`,
  "templates/NOTES.txt": `Log in with {{ include "password" . }}.`,
};

/** Gives the Deployment an autoscaler, and scales it as that would. */
async function autoscale(app: ChartApp, replicas: number) {
  const at = { namespace: app.space, name: "web" };
  await member.create(resourceFor("HorizontalPodAutoscaler"), {
    apiVersion: "autoscaling/v2",
    kind: "HorizontalPodAutoscaler",
    metadata: at,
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
    at,
    { spec: { replicas } },
    { subresource: "scale" },
  );
}

describe.concurrent("on a member", () => {
  test("a password that a hook makes up shows in no notes and no error", async () => {
    const chart = uniqueName("login");
    bed.charts.publish(chart, "1.0.0", MADE_UP_PASSWORD);
    const [app, undone] = await Promise.all([
      bed.deliver({ chart }),
      bed.deliver({ chart, atomic: true }, { quoted: true }),
    ]);
    const notes = "Log in with (hidden).";
    expect(await app.released({ phase: "deployed" })).toMatchObject({ notes });
    await app.setValues({ message: "again" });
    expect(await app.released({ phase: "deployed", version: 2 })).toMatchObject({ notes });

    const { message } = await undone.until({ message: expect.stringContaining("uninstalled") });
    expect(message).toContain('Invalid value: "(hidden)"');
    await undone.remove();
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

  test("a rollback leaves replicas to an autoscaler", async () => {
    const app = await bed.deliver({ upgradeAtomic: true }, { web: 1 });
    await app.ready();
    await autoscale(app, 3);
    await app.setValues({ web: 2, refused: true });
    await app.released({ phase: "failed", notes: expect.stringContaining("rolled back") });
    // An upgrade keeps the live count, so one that has begun since cannot hide a reset.
    expect((await app.object("Deployment", "web")).spec.replicas).toBe(3);
    await app.remove();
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

    await autoscale(app, 3);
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
