import { expect, test } from "vitest";
import { type AnyObject, dig } from "@/lib/model/object";
import { descriptions } from "@/lib/model/resources";
import { App, live } from "./support/app";
import { on } from "./support/clusters";
import { ChartApp, useHelm } from "./support/helm";
import { deployment, volumeClaim, widget, widgetDefinition } from "./support/objects";
import { field, meddle } from "./support/work";

const bed = useHelm();

/** Objects with blanks that controllers and admission fill in, as generated manifests have them. */
function objectsFor(space: string) {
  const of = (apiVersion: string, kind: string, fields: object, metadata: object = {}) =>
    ({ apiVersion, kind, metadata: { name: space, ...metadata }, ...fields }) as AnyObject;
  const inSpace = { namespace: space };
  const RBAC = "rbac.authorization.k8s.io/v1";
  const { selector, template } = deployment(space, "web", 1).spec;
  const rules = [{ apiGroups: [""], resources: ["pods"], verbs: ["get"] }];
  const claim = volumeClaim(space, space);
  const webhook = {
    name: "check.example.com",
    admissionReviewVersions: ["v1"],
    sideEffects: "None",
    clientConfig: { service: { namespace: space, name: space }, caBundle: "" },
  };
  return {
    part: of(RBAC, "ClusterRole", { rules }, { name: `${space}-part`, labels: { of: space } }),
    role: of(RBAC, "ClusterRole", {
      aggregationRule: { clusterRoleSelectors: [{ matchLabels: { of: space } }] },
      rules: [],
    }),
    account: of("v1", "ServiceAccount", { secrets: [] }, inSpace),
    service: of(
      "v1",
      "Service",
      { spec: { type: "NodePort", clusterIP: "", ports: [{ port: 80, nodePort: 0 }] } },
      inSpace,
    ),
    claim: { ...claim, spec: { ...claim.spec, volumeName: "" } },
    set: of(
      "apps/v1",
      "StatefulSet",
      {
        spec: {
          selector,
          template,
          volumeClaimTemplates: [volumeClaim(space, "data")],
          replicas: 0,
        },
      },
      inSpace,
    ),
    job: of(
      "batch/v1",
      "Job",
      { spec: { template: { spec: { ...template.spec, restartPolicy: "Never" } } } },
      inSpace,
    ),
    pod: of("v1", "Pod", { spec: { ...template.spec, nodeName: "", tolerations: [] } }, inSpace),
    hooks: of("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", {
      webhooks: [webhook],
    }),
  };
}

async function asFeeds() {
  const app = await App.create();
  await app.deliver(Object.values(objectsFor(app.space)), { subscribers: [on(1)] });
  return app;
}

async function asChart() {
  const release = await ChartApp.create();
  const files = Object.entries(objectsFor(release.space)).map(([name, object]) => [
    `templates/${name}.yaml`,
    JSON.stringify(object),
  ]);
  bed.charts.publish("blanks", "1.0.0", Object.fromEntries(files));
  return bed.deliver({ chart: "blanks" }, {}, { release });
}

test.each([
  ["feeds", asFeeds],
  ["a chart", asChart],
])("blanks in %s that the cluster fills in are no drift", async (_, deliver) => {
  const app = await deliver();
  const objects = objectsFor(app.space);
  await app.ready();
  await expect.poll(() => field(objects.role, "rules")).toHaveLength(1);
  const [webhook] = (await field(objects.hooks, "webhooks")) as object[];
  const clientConfig = { ...(dig(webhook, "clientConfig") as object), caBundle: btoa("issued") };
  await meddle(objects.hooks, { webhooks: [{ ...webhook, clientConfig }] }, "injector");

  // Real drift makes the agent compare each object, and is the only thing that it may find.
  const label = (object: AnyObject) =>
    Object.keys(object.metadata.labels ?? {}).find((key) => /delivered|managed-by/.test(key))!;
  const all = Object.values(objects);
  for (const object of all)
    await meddle(object, { metadata: { labels: { [label((await live(1, object))!)]: "other" } } });
  for (const object of all)
    await expect
      .poll(async () => Object.values((await live(1, object))!.metadata.labels!))
      .not.toContain("other");
  await app.ready();

  const reports = [
    ...(await app.generated(descriptions, 1)).flatMap(({ status }) => status!.manifestStatuses!),
    ...(app instanceof ChartApp ? (await app.released({})).objects! : []),
  ];
  const fields = reports.flatMap(({ kind, drift = [] }) =>
    drift.flatMap(({ fields = [] }) => fields.map((each) => `${kind} ${each}`)),
  );
  expect(fields.filter((each) => !each.includes(" metadata."))).toEqual([]);
  expect(await field(objects.hooks, "webhooks")).toMatchObject([{ clientConfig }]);
});

test("a chart's object of a custom kind is left to its autoscaler, through an upgrade too", async () => {
  const release = await ChartApp.create();
  const { space } = release;
  const definition = widgetDefinition(space);
  const scale = { specReplicasPath: ".spec.replicas", statusReplicasPath: ".status.replicas" };
  Object.assign(definition.spec.versions[0], { subresources: { scale } });
  const scaled = {
    ...widget(space, "scaled"),
    spec: { replicas: 2, colour: "{{ .Values.colour }}" },
  };
  const scaleTargetRef = { apiVersion: scaled.apiVersion, kind: scaled.kind, name: "scaled" };
  const autoscaler = {
    apiVersion: "autoscaling/v2",
    kind: "HorizontalPodAutoscaler",
    metadata: { name: "scaled" },
    spec: { scaleTargetRef, maxReplicas: 9 },
  };
  bed.charts.publish("scaled", "1.0.0", {
    "crds/widget.yaml": JSON.stringify(definition),
    "templates/widget.yaml": JSON.stringify(scaled),
    "templates/autoscaler.yaml": JSON.stringify(autoscaler),
  });
  await bed.deliver({ chart: "scaled" }, { colour: "red" }, { release });
  await release.ready();

  await meddle(scaled, { spec: { replicas: 6, colour: "meddled" } });
  await expect.poll(() => field(scaled, "spec")).toEqual({ replicas: 6, colour: "red" });
  await release.setValues({ colour: "blue" });
  await expect.poll(() => field(scaled, "spec")).toEqual({ replicas: 6, colour: "blue" });
});
