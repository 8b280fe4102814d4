import type { Feed } from "./feed";
import { type ChartSpec, helmCharts } from "./kinds/helm";
import { type AnyObject, keyOf, type KubeObject } from "./object";

export const CHART_ANNOTATION = {
  /** The name of a hub Secret, in the chart's own namespace, whose `values.yaml` holds values. */
  valuesFrom: "berth.dev/values-from",
  /** In snapshots and Descriptions: the exact version for which `spec.version` stands. */
  resolved: "berth.dev/resolved-version",
  /** In Descriptions: the Grant of the chart's namespace, as JSON. */
  grant: "berth.dev/grant",
} as const;

/** A HelmChart, stored or rendered. */
export type Chart = KubeObject & { spec: ChartSpec; values?: unknown };

export interface ChartSource {
  repo: string;
  chart: string;
  /** Empty for the latest. */
  version: string;
  plainHTTP?: boolean;
}

export interface Login {
  username: string;
  password: string;
}

/** Hub Secrets, as `namespace/name`. */
export interface SecretNames {
  pullSecret?: string;
  valuesFrom?: string;
}

/** What a chart's sealed Secret holds. */
export interface ChartSecrets {
  login?: Login;
  values?: Record<string, unknown>;
  /** Tells whether the values have changed, and is safe to store in the open. */
  valuesHash?: string;
}

export function isChart({ apiVersion, kind }: Pick<Feed, "apiVersion" | "kind">): boolean {
  return apiVersion === helmCharts.apiVersion && kind === helmCharts.kind;
}

/*
 * While it is rendered, a chart is one object: the HelmChart, with its values in a field `values`.
 * So diffs, blame and drafts treat it like any other feed.
 */

export function asChart(object: KubeObject): Chart {
  return object as Chart;
}

export function withValues(chart: AnyObject, values: unknown = {}): AnyObject {
  return { ...chart, values };
}

export function splitChart({ values, ...chart }: AnyObject): { chart: AnyObject; values: unknown } {
  return { chart: chart as AnyObject, values };
}

/** As it was asked for. Of a looked-up version, what it answers. */
export function sourceOf({
  repo,
  chart,
  version = "",
  plainHTTP,
}: Partial<ChartSource> & Pick<ChartSource, "repo" | "chart">): ChartSource {
  return { repo, chart, version, plainHTTP: plainHTTP || undefined };
}

/** Of a rendered chart: what to install. */
export function pinnedSource({ metadata, spec }: Chart): ChartSource {
  const version = metadata.annotations?.[CHART_ANNOTATION.resolved] ?? spec.version;
  return sourceOf({ ...spec, version });
}

export function secretNamesOf({ metadata, spec: { chartPullSecret: pull } }: Chart): SecretNames {
  const values = metadata.annotations?.[CHART_ANNOTATION.valuesFrom];
  const { namespace } = metadata;
  return {
    pullSecret: pull?.name
      ? keyOf({ name: pull.name, namespace: pull.namespace || namespace })
      : undefined,
    valuesFrom: values ? keyOf({ name: values, namespace }) : undefined,
  };
}

/** Where a chart is installed. A release has its HelmChart's name. */
export function releaseOf({ metadata, spec }: Chart): { name: string; namespace: string } {
  return { name: metadata.name, namespace: spec.targetNamespace };
}
