import { expect, test } from "vitest";
import { maskForeign, readingOf } from "./foreign";

const object = (kind: string, rest: object, metadata = {}) => ({
  apiVersion: "v1",
  kind,
  metadata: { name: "a", namespace: "n", generation: 2, ...metadata },
  ...rest,
});
const conditions = (...all: object[]) => ({ status: { conditions: all } });
const applied = { type: "Applied", status: "True", observedGeneration: 2 };
const available = { ...applied, type: "Available" };

test.each([
  ["ManifestWork", conditions(applied, available), "Ready"],
  ["ManifestWork", conditions(applied), "Unknown"],
  ["ManifestWork", conditions(applied, { ...available, observedGeneration: 1 }), "Progressing"],
  ["ManifestWork", conditions(applied, available, { type: "Degraded", status: "True" }), "Failed"],
  ["ManifestWork", { status: { conditions: "nonsense" } }, "Unknown"],
  ["ManagedCluster", conditions({ type: "Ready", status: "Unknown" }), "Unknown"],
  ["Subscription", { status: { desiredReleases: 3, completedReleases: 2 } }, "Progressing"],
  ["Subscription", {}, "Unknown"],
  ["Description", { status: { phase: "Failure" } }, "Failed"],
  ["HelmRelease", { status: { phase: "pending-upgrade" } }, "Progressing"],
  ["Base", {}, undefined],
])("another system's %s with %j reads as %s", (kind, rest, health) => {
  expect(readingOf(object(kind, rest)).health).toBe(health);
});

const VALUE = "hunter2hunter2";
const secret = object("Secret", { stringData: { key: VALUE } });
const copy = { annotations: { "kubectl.kubernetes.io/last-applied-configuration": VALUE } };
const feedback = {
  resourceMeta: { kind: "Secret" },
  statusFeedback: { values: [{ fieldValue: { string: VALUE } }] },
};

test.each([
  object("Manifest", { template: secret }, copy),
  object("Description", { spec: { raw: [btoa(JSON.stringify(secret)), btoa(VALUE)] } }),
  object("Localization", {
    spec: { feed: { apiVersion: "v1", kind: "Secret", name: "a" }, overrides: [{ value: VALUE }] },
  }),
  object("ManifestWork", {
    spec: { workload: { manifests: [secret] } },
    status: { resourceStatus: { manifests: [feedback] } },
  }),
])("no Secret value shows in another system's $kind", (stored) => {
  const shown = JSON.stringify(maskForeign(stored));
  expect(shown).toContain("(hidden)");
  expect(shown).not.toMatch(new RegExp(`${VALUE}|${btoa(VALUE)}|eyJ`));
});
