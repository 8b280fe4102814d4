import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { CLUSTERS } from "@/lib/model/kinds/define";
import type { AnyObject } from "@/lib/model/object";
import { toYaml } from "@/lib/model/yaml-write";
import { simulatedProfile } from "@/lib/sandbox/members";
import { timed } from "../figures";
import { APP_COUNT, apps, overrides, times } from "./workload";

function cluster(index: number): AnyObject {
  const { name, clusterId, region, env, nodes, coresPerNode } = simulatedProfile(index + 1);
  const cores = nodes.length * coresPerNode;
  return {
    apiVersion: CLUSTERS,
    kind: "ManagedCluster",
    metadata: { namespace: name, name, labels: { "topology.kubernetes.io/region": region, env } },
    spec: { clusterId, syncMode: "Pull" },
    status: { allocatable: { cpu: `${cores}`, memory: `${cores * 4}Gi` } },
  };
}

/** Milliseconds for the whole command, from YAML to its last line. */
export async function timeOfflinePlan(dir: string, clusters: number): Promise<number> {
  const file = join(dir, `offline-${clusters}.yaml`);
  const objects = [
    ...times(clusters, cluster),
    ...apps(clusters).flat(),
    ...overrides(clusters / 10),
  ];
  await writeFile(file, objects.map((object) => toYaml(object)).join("---\n"));
  const command = ["dist/berth.js", "plan", "--offline", "--summary", "-f", file];
  const { ms, result } = await timed(() => execa(process.execPath, command));
  const planned = result.stdout.match(/^Subscription /gm)?.length;
  if (planned !== APP_COUNT || !result.stdout.replaceAll(",", "").includes(`(${clusters} added)`))
    throw new Error(`The plan is not the expected one:\n${result.stdout.slice(-500)}`);
  return ms;
}
