import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { planOffline } from "@/lib/service/plan";

const FOLDER = process.env.BERTH_CONFORMANCE!;

export function readOutside(path: string) {
  return readFileSync(join(FOLDER, path), "utf8");
}

export function casesIn(path: string) {
  return JSON.parse(readOutside(`conformance/${path}`));
}

/** The YAML files below a folder. */
export function filesIn(path: string) {
  return readdirSync(join(FOLDER, path), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".yaml"))
    .sort()
    .map((name) => ({ name, text: readOutside(join(path, name)) }));
}

export function cluster(name: string, status?: object) {
  return {
    apiVersion: "clusters.clusternet.io/v1beta1",
    kind: "ManagedCluster",
    metadata: { name, namespace: "fleet", labels: { name } },
    spec: { clusterId: "00000000-0000-4000-8000-000000000000", syncMode: "Push" },
    status,
  };
}

export function app(kind: string, spec: object) {
  return { apiVersion: "apps.clusternet.io/v1alpha1", kind, metadata: { name: "case" }, spec };
}

/** Plans objects as `berth plan --offline` would, from their text. */
export function plan(objects: object[]) {
  const text = objects.map((object) => JSON.stringify(object)).join("\n---\n");
  const files = [{ name: "case.yaml", text }];
  return planOffline({ action: "apply", files, objects: [], namespace: "default" }).report;
}
