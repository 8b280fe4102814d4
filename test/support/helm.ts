import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, beforeAll, expect, vi } from "vitest";
import { pods, secrets } from "@/lib/model/core-resources";
import { feedOf } from "@/lib/model/feed";
import { globalizations, helmCharts, helmReleases } from "@/lib/model/resources";
import { App, clearApps, resourceOf, write } from "./app";
import { chartOf, serveCharts } from "./chart-server";
import { clientOf, type Member, MEMBERS, nameOf, on, readinessOf } from "./clusters";
import { Controllers } from "./controllers";
import { createNamespace, fleet, helm } from "./fleet";

/** Each part is there if the value of its name is set. */
const PARTS = {
  web: `apiVersion: apps/v1
kind: Deployment
metadata: { name: web }
spec:
  replicas: 1
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      {{- if .Values.gated }}
      schedulingGates: [{ name: test/gate }]
      {{- end }}
      containers: [{ name: web, image: "web:{{ .Values.web }}" }]`,
  job: `apiVersion: batch/v1
kind: Job
metadata: { name: job }
spec:
  template:
    spec:
      restartPolicy: Never
      schedulingGates: [{ name: test/gate }]
      containers: [{ name: job, image: job }]`,
  claim: `apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: claim }
spec:
  accessModes: [ReadWriteOnce]
  resources: { requests: { storage: 1Gi } }`,
  hook: `apiVersion: v1
kind: ConfigMap
metadata:
  name: hook-{{ .Release.Revision }}
  annotations: { helm.sh/hook: "pre-install,pre-upgrade,post-delete" }`,
  role: `apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: "{{ .Values.role }}", labels: { for: "{{ .Release.Namespace }}" } }`,
  refused: `apiVersion: v1
kind: Service
metadata: { name: refused }
spec: { ports: [{ port: 0 }] }`,
  extra: `apiVersion: v1
kind: ConfigMap
metadata: { name: extra }`,
  password: `apiVersion: v1
kind: Secret
metadata: { name: login }
stringData: { password: {{ .Values.password | quote }} }`,
  complain: `{{ fail (printf "bad password %s, or %s" (upper .Values.password) (b64enc .Values.password)) }}`,
};

export const APP_FILES = {
  ...Object.fromEntries(
    Object.entries(PARTS).map(([name, text]) => [
      `templates/${name}.yaml`,
      `{{- if .Values.${name} }}\n${text}\n{{- end }}\n`,
    ]),
  ),
  "templates/NOTES.txt": `Welcome to {{ .Release.Name }}.{{ with .Values.password }} Log in with {{ . }}.{{ end }}`,
};

/** The controllers and a repository with the chart `app`, for a file whose tests run side by side. */
export function useHelm() {
  const bed = {
    controllers: new Controllers({ helmRetryMs: 500 }),
    charts: undefined as unknown as Awaited<ReturnType<typeof serveCharts>>,
    /** The context of a use case, for an admin unless another's client is given. */
    as: (hub = fleet.hub) => ({
      fleet: bed.controllers.view,
      helm,
      caller: { name: "admin", hub },
    }),
    /** Stores a HelmChart of `app` and subscribes to it, on member 1 unless told otherwise. */
    async deliver(spec: object = {}, values: object = {}, options: Options = {}) {
      const release = options.release ?? (await ChartApp.create());
      await release.setValues(values);
      await release.setChart(
        { ...bed.charts.http, chart: "app", version: "1.0.0", ...spec },
        options.annotations,
      );
      await release.subscribe([release.chart], { subscribers: [on(...(options.members ?? [1]))] });
      return release;
    },
  };
  beforeAll(async () => {
    bed.charts = await serveCharts();
    for (const version of ["1.0.0", "2.0.0"]) bed.charts.publish("app", version, APP_FILES);
    await bed.controllers.start();
    for (const member of MEMBERS) await eventually(() => readinessOf(member), { status: "True" });
  });
  afterAll(async () => {
    await clearApps().finally(() => bed.controllers.stop());
    await bed.charts.close();
  });
  return bed;
}

type Options = { release?: ChartApp; members?: Member[]; annotations?: Record<string, string> };

/** A Subscription of one chart. The release is `space/shop`. */
export class ChartApp extends App {
  readonly chart;
  private chartSpec = {};
  private annotations?: Record<string, string>;

  constructor(space: string, name = "app", chartNamespace = space) {
    super(space, name);
    const { apiVersion, kind } = helmCharts;
    this.chart = { apiVersion, kind, metadata: { namespace: chartNamespace, name: "shop" } };
  }

  static override async create() {
    return new ChartApp(await createNamespace(fleet.hub, "chart"));
  }

  async setChart(spec: object, annotations = this.annotations) {
    this.chartSpec = { targetNamespace: this.space, ...this.chartSpec, ...spec };
    this.annotations = annotations;
    const metadata = { ...this.chart.metadata, annotations };
    await write(helmCharts, { metadata, spec: this.chartSpec });
  }

  async setValues(values: object) {
    const overrides = [{ type: "Helm", value: JSON.stringify(values) }];
    await write(globalizations, {
      metadata: { name: `${this.chart.metadata.namespace}-values` },
      spec: { feed: feedOf(this.chart), overridePolicy: "ApplyNow", overrides },
    });
  }

  /** A Secret on the hub, beside the chart. */
  setSecret(name: string, stringData: object) {
    return write(secrets, { metadata: { namespace: this.space, name }, stringData });
  }

  async chartStatus() {
    return (await fleet.hub.get(helmCharts, this.chart.metadata))?.status;
  }

  /** Waits for a HelmRelease status that is about the current spec and has these fields. */
  released(fields: object, member: Member = 1) {
    return vi.waitFor(async () => {
      const [release] = await this.generated(helmReleases, member);
      const observedGeneration = release?.metadata.generation;
      expect(release?.status, release?.status?.notes).toMatchObject({
        ...fields,
        observedGeneration,
      });
      return release.status!;
    });
  }

  /** One of the release's objects, as the member has it. */
  object(kind: string, name: string, member: Member = 1, namespace = this.space) {
    return clientOf(member).get(resourceFor(kind), { namespace, name });
  }

  async settings(member: Member = 1, namespace = this.space) {
    return (await this.object("ConfigMap", "shop", member, namespace))?.data;
  }

  /** The status of each revision that Helm has, by its number. */
  async history(namespace = this.space) {
    const { items } = await clientOf(1).list(secrets, { namespace, labelSelector: "owner=helm" });
    return Object.fromEntries(
      items.map(({ metadata: { labels } }) => [labels!.version, labels!.status]),
    );
  }

  /** Lets the pods that wait at a scheduling gate run, once there are some. */
  async openGates(member: Member = 1) {
    const gated = await vi.waitFor(async () => {
      const { items } = await clientOf(member).list(pods, { namespace: this.space });
      const waiting = items.filter(({ spec }) => spec.schedulingGates);
      expect(waiting).not.toEqual([]);
      return waiting;
    });
    for (const { metadata } of gated)
      await clientOf(member).mergePatch(pods, metadata, { spec: { schedulingGates: null } });
  }

  /** Runs helm on member 1 as a person would. `CHART` stands for the archive of a plain chart. */
  async helm(args: string[], chart = "app") {
    const home = await mkdtemp(join(tmpdir(), "berth-test-helm-"));
    await writeFile(join(home, "chart.tgz"), chartOf(chart, "0.1.0").archive);
    const where = ["--kubeconfig", fleet.kubeconfig, "--kube-context", nameOf(1), "-n", this.space];
    const all = [...args.map((arg) => arg.replace("CHART", "./chart.tgz")), ...where];
    await execa(fleet.programs.helm, all, {
      cwd: home,
      env: { HOME: home },
      extendEnv: false,
    }).finally(() => rm(home, { recursive: true }));
  }
}

/** The runs of helm that a process has started. */
export async function helmsOf(parent: number) {
  const { stdout } = await execa("ps", ["-o", "pid=,comm=", "--ppid", String(parent)], {
    reject: false,
  });
  return [...stdout.matchAll(/(\d+) helm$/gm)].map(([, pid]) => pid);
}

const GROUPS = {
  Deployment: "apps/v1",
  Job: "batch/v1",
  HorizontalPodAutoscaler: "autoscaling/v2",
};

export function resourceFor(kind: string) {
  return resourceOf({
    apiVersion: GROUPS[kind] ?? "v1",
    kind,
    metadata: { name: "", namespace: "" },
  });
}

/** Waits until a read gives something like this. Unlike `expect.poll`, it works in tests that run side by side. */
export function eventually(read: () => unknown, expected: unknown) {
  return vi.waitFor(async () => expect({ value: await read() }).toMatchObject({ value: expected }));
}
