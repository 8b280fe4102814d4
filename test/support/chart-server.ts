import { ChartRepository, packChart, pushChart } from "@/lib/sandbox/repositories/charts";
import { listenOnLoopback } from "@/lib/sandbox/repositories/loopback";
import { Registry } from "@/lib/sandbox/repositories/registry";

type Login = { username: string; password: string };

/** A ConfigMap, named as the release, with the chart's version and the value `message`. */
export const SETTINGS = `apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
data:
  version: {{ .Chart.Version | quote }}
  message: {{ .Values.message | default "hello" | quote }}
`;

export function chartOf(name: string, version: string, files: object = {}, metadata: object = {}) {
  return packChart({
    "Chart.yaml": JSON.stringify({ apiVersion: "v2", name, version, ...metadata }),
    "templates/settings.yaml": SETTINGS,
    ...files,
  });
}

/** An HTTP repository and an OCI registry with the same charts, on one loopback port. */
export async function serveCharts(login?: Login) {
  const [repository, registry] = [new ChartRepository(login), new Registry(login)];
  const state = { isDown: false, requests: [] as { path: string; authorization?: string }[] };
  const { url, port, close } = await listenOnLoopback((at, authorization) => {
    state.requests.push({ path: at.pathname, authorization });
    if (state.isDown) return { status: 503 };
    return (/^\/(v2\/|token)/.test(at.pathname) ? registry : repository).handle(at, authorization);
  });
  return Object.assign(state, {
    http: { repo: url },
    oci: { repo: `oci://127.0.0.1:${port}/charts`, plainHTTP: true },
    close,
    publish(...chart: Parameters<typeof chartOf>) {
      repository.add(chartOf(...chart));
      pushChart(registry, "charts", chartOf(...chart));
    },
  });
}
