import { expect, test } from "vitest";
import { preview as schema, writesAnything } from "@/lib/contract/changes";
import { bytesOf, fitted, isToBeCut } from "./preview-size";

const some = <T>(count: number, make: (index: number) => T) => ({
  items: Array.from({ length: count }, (_, index) => make(index)),
  total: count * 4,
});
const none = { items: [], total: 0 };
const feed = { apiVersion: "apps/v1", kind: "Deployment", namespace: "shop", name: "web" };

function previewOf(clusters: number, apps: number, yamlBytes: number) {
  const sides = { before: "a".repeat(yamlBytes), after: "ü".repeat(yamlBytes) };
  const names = some(clusters, (index) => `cluster-${index}`);
  const app = (number: number) => ({
    namespace: "shop",
    name: `app-${number}`,
    strategy: "Replication",
    clusters: some(clusters, (index) => ({
      namespace: "n",
      name: `cluster-${index}`,
      change: "Removed",
      replicas: [{ feed, before: 2 }],
    })),
    changes: some(3, () => ({
      feed,
      action: "Delete",
      restarts: false,
      clusters: names,
      variants: some(2, () => ({ clusters: names, ...sides })),
    })),
    ...{ excluded: none, ridingAlong: none, problems: none, warnings: none },
  });
  const reach = { touched: 860, removed: 860, held: 0, added: 0, changed: 0, unchanged: 0 };
  return schema.parse({
    id: "whole",
    hub: some(clusters, () => ({ object: feed, action: "Update", ...sides })),
    impact: {
      id: "all",
      reach,
      restarts: false,
      problems: 0,
      subscriptions: some(apps, app),
      works: none,
    },
    ...{ waiting: none, warnings: [], blockers: [] },
  });
}

test("a small preview is left whole", () => {
  const small = previewOf(3, 2, 500);
  expect(fitted(small)).toBe(small);
});

test.each([
  [200, 10, 500],
  [200, 50, 2000],
  [2, 1, 600_000],
])(
  "one of %i clusters, %i apps and texts of %i fits, and still counts and names them",
  (clusters, apps, yaml) => {
    const whole = previewOf(clusters, apps, yaml);
    const shown = fitted(whole);
    expect(bytesOf(whole)).toBeGreaterThan(200_000);
    expect(bytesOf(shown)).toBeLessThan(200_000);
    expect(shown).toMatchObject({ id: "whole", impact: { reach: whole.impact.reach } });
    expect(shown.hub.items).toHaveLength(clusters);
    expect(shown.impact.subscriptions.items.map((app) => app.clusters.total)).toEqual(
      Array(apps).fill(clusters * 4),
    );
    expect(writesAnything(shown)).toBe(true);
  },
);

test("a preview is cut only for a caller who asks, which the command line does not", () => {
  const objects = ["a", "b"].map((name) => ({ apiVersion: "v1", kind: "ConfigMap", name }));
  const request = { action: "delete" as const, objects, files: [], namespace: "default" };
  expect([isToBeCut(request), isToBeCut({ ...request, brief: true })]).toEqual([false, true]);
});
