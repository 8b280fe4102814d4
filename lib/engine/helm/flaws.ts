import { type Chart, CHART_ANNOTATION } from "@/lib/model/chart";
import { isNamespaceName, isSubdomain } from "@/lib/model/name-rules";
import { helmCharts } from "@/lib/model/resources";

/** In a registry, a chart's name may have several parts. */
const CHART_NAME = /^\w[\w.-]*(\/\w[\w.-]*)*$/;

/** What the API allows in a HelmChart, but could never be installed. */
export function flawOfChart({ metadata, spec }: Chart): string | undefined {
  const [issue] = helmCharts.body.safeParse({ spec }).error?.issues ?? [];
  if (issue) return `${issue.path.join(".")} is not valid for a HelmChart (${issue.message})`;

  const { repo, chart, targetNamespace, timeoutSeconds = 1, chartPullSecret: pull } = spec;
  const valuesFrom = metadata.annotations?.[CHART_ANNOTATION.valuesFrom];
  const checks: [isSound: boolean, flaw: string][] = [
    [
      metadata.name.length <= 53 && isSubdomain(metadata.name),
      "its name is the release's, for which Helm allows 53 characters",
    ],
    [isNamespaceName(targetNamespace), "spec.targetNamespace is not the name of a namespace"],
    [CHART_NAME.test(chart), "spec.chart is not the name of a chart"],
    [URL.canParse(repo), "spec.repo is not an http, https or oci address"],
    [!/^\w*:\/\/[^/]*@/.test(repo), "spec.repo holds a login, which belongs in chartPullSecret"],
    [timeoutSeconds > 0, "spec.timeoutSeconds must be 1 or more"],
    [
      !pull?.name || (isSubdomain(pull.name) && isNamespaceName(pull.namespace || "own")),
      "spec.chartPullSecret does not name a Secret",
    ],
    [
      !valuesFrom || isSubdomain(valuesFrom),
      `${CHART_ANNOTATION.valuesFrom} must name a Secret in the HelmChart's own namespace`,
    ],
  ];
  return checks.find(([isSound]) => !isSound)?.[1];
}
