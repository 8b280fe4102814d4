import { z } from "zod";
import { APPS, column, defineKind, type ObjectOf, wide } from "./define";
import { bytes, flag, int64, text } from "./fields";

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
        phase: z.enum(["Found", "NotFound"]).optional().describe("Absent until it is looked up."),
        reason: text("Why the chart was not found."),
      })
      .optional(),
  }),
);
export type HelmChart = ObjectOf<typeof helmCharts>;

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
      })
      .optional(),
  }),
);
