import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { onTestFinished } from "vitest";
import { tokenKubeconfig } from "@/lib/kube/kubeconfig-text";
import { type ClusterAccess, connect } from "@/lib/sandbox/access";
import { berth, ROOT, watchOutput } from "./cli";
import { fleet } from "./fleet";
import { deployments } from "./objects";

export const CHART = join(ROOT, "deploy", "berth");
const NAMESPACE = "berth-system";

export function runHelm(context: string, ...args: string[]) {
  const flags = ["--kubeconfig", fleet.kubeconfig, "--kube-context", context, "-n", NAMESPACE];
  return execa(fleet.programs.helm, [...args, ...flags]);
}

/** Installs Berth's chart. No container runs in a sandbox, so `start` runs what its Deployment would. */
export async function installChart(cluster: ClusterAccess, component: string, values: string[]) {
  const sets = values.flatMap((value) => ["--set", value]);
  await runHelm(cluster.name, "install", "berth", CHART, "--create-namespace", ...sets);
  const uninstall = () => runHelm(cluster.name, "uninstall", "berth", "--ignore-not-found");
  const dir = await mkdtemp(join(tmpdir(), "berth-chart-"));
  onTestFinished(async () => void (await Promise.all([uninstall(), rm(dir, { recursive: true })])));

  const admin = connect(cluster);

  const { spec } = await admin.get(deployments, {
    namespace: NAMESPACE,
    name: `berth-${component}`,
  });
  const { serviceAccountName, containers } = spec.template.spec;
  const { status } = await admin.json({
    method: "POST",
    path: `/api/v1/namespaces/${NAMESPACE}/serviceaccounts/${serviceAccountName}/token`,
    body: { spec: {} },
  });
  await admin.close();
  const kubeconfig = join(dir, "kubeconfig");
  await writeFile(kubeconfig, tokenKubeconfig([{ ...cluster, token: status.token }]));
  const [{ args, readinessProbe, livenessProbe }] = containers;

  /** Later flags take the place of the pod's ports and files. */
  async function start(flags: string[], env = {}) {
    // No Service leads anywhere, so the webhook takes a free loopback port.
    const own = args.filter((arg) => !arg.startsWith("--webhook-"));
    const child = berth([...own, "--metrics-listen=127.0.0.1:0", ...flags], { env });
    onTestFinished(async () => void (child.kill("SIGKILL"), await child));
    const output = watchOutput(child);
    const [, port] = await output.until(/"port":(\d+),"msg":"Probes/);
    const get = (path: string) => fetch(`http://127.0.0.1:${port}${path}`);
    return {
      child,
      output,
      probes: () =>
        Promise.all(
          [livenessProbe, readinessProbe].map(
            async ({ httpGet }) => (await get(httpGet.path)).status,
          ),
        ),
      metrics: async () => (await get("/metrics")).text(),
    };
  }
  return { kubeconfig, start, uninstall };
}
