import type { Feed } from "./feed";
import { helmCharts } from "./kinds/helm";
import type { AnyObject } from "./object";

export function isChart({ apiVersion, kind }: Pick<Feed, "apiVersion" | "kind">): boolean {
  return apiVersion === helmCharts.apiVersion && kind === helmCharts.kind;
}

/*
 * While it is rendered, a chart is one object: the HelmChart, with its values in a field `values`.
 * So diffs, blame and drafts treat it like any other feed.
 */

export function withValues(chart: AnyObject, values: unknown = {}): AnyObject {
  return { ...chart, values };
}

export function splitChart({ values, ...chart }: AnyObject): { chart: AnyObject; values: unknown } {
  return { chart: chart as AnyObject, values };
}
