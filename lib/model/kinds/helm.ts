import { z } from "zod";
import { APPS, column, defineKind, type ObjectOf, wide } from "./define";
import { bytes, count, drift, feedFields, flag, health, int64, text } from "./fields";

const REPOSITORY =
  /^(http|https|oci)?:\/\/(?:[a-zA-Z]|[0-9]|[$-_@.&+]|[!*(),]|(?:%[0-9a-fA-F][0-9a-fA-F]))+$/;

const chartSpec = z.strictObject({
  repo: z.string().regex(REPOSITORY).describe("An HTTP chart repository or an OCI registry."),
  chart: z.string().describe("The chart's name in the repository."),
  version: text("The chart's version. Empty means the latest."),
  targetNamespace: z.string().describe("The member namespace to install into."),
  chartPullSecret: z
    .strictObject({ name: z.string().optional(), namespace: z.string().optional() })
    .optional()
    .describe("A hub Secret with the keys username and password."),
  plainHTTP: flag("Reach the OCI registry without TLS."),
  createNamespace: z.boolean().default(true).describe("Create targetNamespace on install."),
  timeoutSeconds: z.int32().default(300).describe("How long each Helm action may take."),
  wait: flag("Finish an action only when its objects are ready, or gone."),
  waitForJob: flag("When waiting, wait for Jobs too."),
  atomic: flag("Uninstall a first install that fails."),
  upgradeAtomic: flag("Roll back an upgrade that fails."),
  replace: flag("Install over a deleted release that is still in Helm's history. Unsafe."),
  force: flag("Upgrade by replacing objects."),
  skipCRDs: flag("Install none of the chart's CRDs."),
  replaceCRDs: flag("Replace the chart's CRDs before each install or upgrade. skipCRDs wins."),
  disableHooks: flag("Run none of the chart's hooks."),
});

export type ChartSpec = z.output<typeof chartSpec>;

const phase = z.enum(["Found", "NotFound"]).optional();

const lookedUp = z.strictObject({
  repo: z.string(),
  chart: z.string(),
  version: z.string().describe("As it was asked for."),
  plainHTTP: z.boolean().optional(),
  pullSecret: text("The login that was used, as namespace/name."),
  phase: phase.describe("Absent if the repository could not be asked."),
  resolved: text("The exact version that every cluster gets."),
  reason: text("Why it was not found."),
});
export type LookedUp = z.output<typeof lookedUp>;

const copied = z.strictObject({
  pullSecret: text("As namespace/name."),
  valuesFrom: text("As namespace/name."),
  sealed: text("The sealed Secret that holds a copy of both."),
  reason: text("Why there is no copy."),
});
export type Copied = z.output<typeof copied>;

const columns = [
  column("Chart", ".spec.chart"),
  column("Version", ".spec.version"),
  wide(column("Repo", ".spec.repo")),
  column("Status", ".status.phase"),
];

export const helmCharts = defineKind(
  {
    apiVersion: APPS,
    kind: "HelmChart",
    plural: "helmcharts",
    namespaced: true,
    shortNames: ["chart", "charts"],
    userWritten: true,
    description: "A chart that Subscriptions can name as a feed.",
    columns,
  },
  z.strictObject({
    spec: chartSpec.describe("Which chart, and how to install it."),
    status: z
      .strictObject({
        phase: phase.describe("Absent until its repository has answered."),
        reason: text("Why the chart was not found."),
        versions: z
          .array(lookedUp)
          .optional()
          .describe("Its own version, and those that overrides ask for."),
        secrets: z.array(copied).optional().describe("The hub Secrets that it uses."),
        observedContent: text("A hash of the chart as it was written."),
        editedBy: int64
          .optional()
          .describe("The hub's resource version by which it was so written."),
      })
      .optional(),
  }),
);
export type HelmChart = ObjectOf<typeof helmCharts>;

const releaseObject = z.strictObject({
  ...feedFields,
  health,
  message: text("What it waits for, or why it failed."),
  autoscaler: text("The HorizontalPodAutoscaler to which its replica count is left."),
  drift: z.array(drift).optional().describe("The latest changes that others made to it."),
});
export type ReleaseObject = z.output<typeof releaseObject>;

export const helmReleases = defineKind(
  {
    apiVersion: APPS,
    kind: "HelmRelease",
    plural: "helmreleases",
    namespaced: true,
    shortNames: ["hr"],
    description: "One chart on one cluster.",
    columns,
  },
  z.strictObject({
    spec: chartSpec.extend({
      releaseName: text("Helm's name for the release. Absent means this object's name."),
      overrides: bytes.optional().describe("The values, as JSON."),
    }),
    status: z
      .strictObject({
        phase: text("Helm's status of the release."),
        version: int64.optional().describe("Helm's revision number."),
        firstDeployed: text("When the release was installed."),
        lastDeployed: text("When it last changed."),
        description: text("Helm's log line for the last action."),
        notes: text("The chart's rendered notes, or the error."),
        observedGeneration: int64.optional().describe("The generation that this is about."),
        chartVersion: text("The version of the chart in that revision."),
        objects: z.array(releaseObject).optional().describe("Of very many, the least healthy."),
        objectCount: count("How many objects the release has in all."),
      })
      .optional(),
  }),
);
export type HelmRelease = ObjectOf<typeof helmReleases>;
export type ReleaseStatus = NonNullable<HelmRelease["status"]>;
