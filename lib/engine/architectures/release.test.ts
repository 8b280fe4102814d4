import { expect, test } from "vitest";
import { GATE, POD_LABEL, PREFERENCE_SOURCES } from "@/lib/model/multiarch";
import { PREFERRED, REQUIRED } from "@/lib/model/pod";
import { podIn } from "@/test/support/objects";
import { applyMergePatch } from "../overrides/merge-patch";
import { placementConditions } from "./conditions";
import { giveUpAt } from "./deadline";
import { gatePod } from "./gate";
import { commonArchitectures, isGated, systemOf } from "./pod";
import { type Finding, release } from "./release";

const is = (key: string, ...values: string[]) => ({ key, operator: "In", values });
const [ARM, AMD, ZONE] = [
  is("kubernetes.io/arch", "arm64"),
  is("kubernetes.io/arch", "amd64"),
  is("zone", "a"),
];
const term = (...matchExpressions: object[]) => ({ matchExpressions });
const requiring = (...nodeSelectorTerms: object[]) => ({
  affinity: { nodeAffinity: { [REQUIRED]: { nodeSelectorTerms } } },
});
const platforms = [{ architecture: "arm64" as const, weight: 7 }];
const SCORING = { plugins: { nodeAffinityScoring: { enabled: true, platforms } } };
const ON_ARM: Finding = { is: "Supported", architectures: ["arm64"] };

function releasedWith(spec: object, finding: Finding, config = {}) {
  const pod = gatePod(podIn("shop", {}, spec), config);
  return applyMergePatch(pod, JSON.parse(JSON.stringify(release(pod, finding, config).patch)));
}

test.each([
  [{}, true],
  [requiring(term(AMD), term(ZONE)), true],
  [requiring(term(AMD), term(ZONE, ARM)), false],
  [{ nodeName: "a" }, false],
  [{ nodeSelector: { "kubernetes.io/arch": "amd64" } }, false],
  [{ nodeSelector: { "node-role.kubernetes.io/control-plane": "" } }, false],
])("a pod with %j is gated: %s", (spec, gated) => {
  expect(isGated(gatePod(podIn("shop", {}, spec), {}))).toBe(gated);
});

test("a DaemonSet's pod is not gated, and no pod is gated twice", () => {
  const pod = podIn("shop");
  const ownerReferences = [
    { apiVersion: "apps/v1", kind: "DaemonSet", name: "d", uid: "1", controller: true },
  ];
  expect(isGated(gatePod({ ...pod, metadata: { ...pod.metadata, ownerReferences } }, {}))).toBe(
    false,
  );
  expect(gatePod(gatePod(pod, {}), {}).spec).toMatchObject({ schedulingGates: [{ name: GATE }] });
});

test("the architecture joins each term that lacks one, and no term is added", () => {
  const { spec } = releasedWith(requiring(term(ZONE), term(AMD), {}), ON_ARM);
  expect(spec).toMatchObject(requiring(term(ZONE, ARM), term(AMD), {}));
  expect(spec.affinity.nodeAffinity[REQUIRED].nodeSelectorTerms[2]).toEqual({});
  expect(spec.schedulingGates).toEqual([]);
});

test("scoring adds preferences, also to a pod that chose its architecture, but not beside its own", () => {
  const chosen = releasedWith(
    { nodeSelector: { "kubernetes.io/arch": "amd64" } },
    { is: "Chosen" },
    SCORING,
  );
  expect(chosen.spec.affinity.nodeAffinity).toEqual({
    [PREFERRED]: [{ weight: 7, preference: term(ARM) }],
  });
  const own = [{ weight: 1, preference: term(AMD) }];
  const { spec, metadata } = releasedWith(
    { affinity: { nodeAffinity: { [PREFERRED]: own } } },
    ON_ARM,
    SCORING,
  );
  expect(spec.affinity.nodeAffinity[PREFERRED]).toEqual(own);
  expect(metadata.annotations[PREFERENCE_SOURCES]).toBe(
    "arm64:7:ClusterPodPlacementConfig:skipped",
  );
});

test("a failure without a fallback constrains nothing, and its text is cut short", () => {
  const { spec, metadata } = releasedWith(
    {},
    { is: "Failed", error: "x".repeat(300), attempts: 5 },
  );
  expect(spec.affinity).toBeUndefined();
  expect(metadata.annotations[POD_LABEL.error]).toHaveLength(256);
});

test("only the entries for the pod's operating system count", () => {
  const images = [["linux/amd64", "windows/arm64"]];
  const specs = [
    {},
    { nodeSelector: { "kubernetes.io/os": "windows" } },
    { os: { name: "windows" } },
  ];
  expect(specs.map((spec) => commonArchitectures(systemOf(spec), images))).toEqual([
    ["amd64"],
    ["arm64"],
    ["arm64"],
  ]);
});

test("the deadline counts from creation, whatever the member's clock says", () => {
  const at = (created: number, seen: number) => {
    const metadata = { name: "pod", creationTimestamp: new Date(created).toISOString() };
    return giveUpAt({ apiVersion: "v1", kind: "Pod", metadata }, seen, 30_000);
  };
  expect([at(1000, 11_000), at(1000, 500_000), at(900_000, 1000)]).toEqual([
    29_000, 502_000, 29_000,
  ]);
});

test("the conditions' reason joins what is wrong", () => {
  const summary = (components) =>
    placementConditions([], components, 0)
      .filter(({ status }) => status === "True")
      .map(({ type, reason }) => `${type} ${reason}`);
  const missing = "MutatingWebhookConfigurationNotAvailable";
  expect(summary({ deleting: false })).toEqual(["Available AllComponentsReady"]);
  expect(summary({ webhook: "a", configuration: "b", deleting: false })).toEqual([
    `Progressing PodPlacementWebhookNotRolledOut${missing}`,
    "Degraded Degraded",
    "PodPlacementWebhookNotRolledOut PodPlacementWebhookNotReady",
    `${missing} PodPlacementWebhookNotRolledOut${missing}`,
  ]);
  expect(summary({ configuration: "b", deleting: true })).toEqual([
    "Deprovisioning Deprovisioning",
    `${missing} ${missing}`,
  ]);
});
