import { type Chart, CHART_ANNOTATION } from "@/lib/model/chart";
import { helmCharts } from "@/lib/model/resources";

const LABEL = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";
const NAMESPACE = new RegExp(`^(?=.{1,63}$)${LABEL}$`);
const RELEASE_NAME = new RegExp(`^(?=.{1,53}$)${LABEL}(\\.${LABEL})*$`);
const SECRET_NAME = new RegExp(`^${LABEL}(\\.${LABEL})*$`);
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
      RELEASE_NAME.test(metadata.name),
      "its name is the release's, for which Helm allows 53 characters",
    ],
    [NAMESPACE.test(targetNamespace), "spec.targetNamespace is not the name of a namespace"],
    [CHART_NAME.test(chart), "spec.chart is not the name of a chart"],
    [URL.canParse(repo), "spec.repo is not an http, https or oci address"],
    [!/^\w*:\/\/[^/]*@/.test(repo), "spec.repo holds a login, which belongs in chartPullSecret"],
    [timeoutSeconds > 0, "spec.timeoutSeconds must be 1 or more"],
    [
      !pull?.name || (SECRET_NAME.test(pull.name) && NAMESPACE.test(pull.namespace || "own")),
      "spec.chartPullSecret does not name a Secret",
    ],
    [
      !valuesFrom || SECRET_NAME.test(valuesFrom),
      `${CHART_ANNOTATION.valuesFrom} must name a Secret in the HelmChart's own namespace`,
    ],
  ];
  return checks.find(([isSound]) => !isSound)?.[1];
}
