import { readFileSync } from "node:fs";
import { execa } from "execa";
import { expect, test } from "vitest";
import { planOffline } from "@/lib/service/plan";
import { subscription } from "./support/changes";
import { chartOf } from "./support/chart-server";
import { ROOT } from "./support/cli";
import { createNamespace, fleet, helm } from "./support/fleet";
import { configMap, secret } from "./support/objects";

const CLUSTERS = readFileSync(`${ROOT}/examples/offline/clusters.yaml`, "utf8");

const clean = (space: string) => `apiVersion: v1
kind: ConfigMap
metadata: { name: settings, namespace: ${space}, labels: { tier: "yes" } }
data: { mode: "0644", day: "2024-01-02", script: "one\\n  two\\n", empty: "" }
---
apiVersion: v1
kind: Secret
metadata: { name: login, namespace: ${space} }
type: Opaque
data: { password: aHVudGVyMg== }
`;

function planOf(space: string, text: string) {
  const app = subscription(space, "app", [
    configMap(space, "settings"),
    secret(space, "login", {}),
  ]);
  const files = [CLUSTERS, JSON.stringify(app), text].map((text, n) => ({ name: `${n}`, text }));
  const { report } = planOffline({ action: "apply", files, objects: [], namespace: space });
  expect(report.subscriptions[0].clusters[0].objects).toHaveLength(2);
  return report;
}

test("what kubectl and helm print gives the same plan as the clean file", async () => {
  const space = await createNamespace(fleet.hub);
  const flags = ["--kubeconfig", fleet.kubeconfig, "--context", "hub", "-f", "-"];
  const kubectl = async (...args: string[]) =>
    (await execa(fleet.programs.kubectl, [...args, ...flags], { input: clean(space) })).stdout;
  await kubectl("apply");
  const { archive } = chartOf("app", "1.0.0", {
    "templates/settings.yaml": clean("{{ .Release.Namespace }}"),
    "templates/unused.yaml": "# Only with a value.\n{{- if .Values.more }}kind: More{{ end }}\n",
  });
  const texts = await Promise.all([
    ...["yaml", "json"].map((format) => kubectl("get", "-o", format, "--show-managed-fields")),
    helm.template({ name: "app", namespace: space }, { archive, values: [] }, {}),
  ]);
  expect(texts[0]).toMatch(/last-applied-configuration.*managedFields.*kind: List/s);
  expect(texts[2]).toContain("# Source:");
  for (const text of texts) expect(planOf(space, text)).toEqual(planOf(space, clean(space)));
});
