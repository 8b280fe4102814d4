import { liveGroupNodes } from "@/lib/engine/nodes/groups/live";
import { planGroup } from "@/lib/engine/nodes/groups/plan";
import { podFactsOf, trimPod } from "@/lib/engine/nodes/inventory";
import type { AnyObject } from "@/lib/model/object";
import type { GroupSpec } from "@/lib/model/resources";
import { Store } from "@/lib/model/table";
import { median, rounded } from "./figures";

const SIZES = [500, 5000];
const PODS_PER_NODE = 30;
const ROUNDS = 21;

const SPEC: GroupSpec = {
  assignments: [
    { name: "batch", percentDesired: 20, mode: "LabelAndTaint", schedulingMode: "PackLeft" },
    { name: "edge", numDesired: 10 },
  ],
  defaultAssignment: { name: "general", schedulingMode: "PackLeft" },
};

/** A function that makes a first decision: from an agent's caches to every node's labels and taints. */
function decisionFor(size: number): () => void {
  const status = {
    allocatable: { cpu: "16", memory: "64Gi" },
    conditions: [{ type: "Ready", status: "True" }],
  };
  const nodes = Array.from({ length: size }, (_, index) => {
    const metadata = { name: `node-${index}`, labels: { "kubernetes.io/os": "linux" } };
    return { apiVersion: "v1", kind: "Node", metadata, status };
  });
  const pods = new Store<AnyObject, "node">({ node: (pod) => [String(podFactsOf(pod).node)] });
  for (let index = 0; index < size * PODS_PER_NODE; index++) {
    const requests = { cpu: `${1 + ((index * 37) % 997)}m`, memory: "256Mi" };
    const spec = { nodeName: `node-${index % size}`, containers: [{ resources: { requests } }] };
    pods.put(trimPod({ apiVersion: "v1", kind: "Pod", metadata: { name: `pod-${index}` }, spec }));
  }
  return () => {
    const seen = liveGroupNodes(nodes, (node) => pods.by("node", String(node)));
    if (planGroup("pools", SPEC, seen).changes.length !== size)
      throw new Error("The plan is wrong.");
  };
}

export function benchNodeGroups(): void {
  const decisions = SIZES.map(decisionFor);
  const samples = Array.from({ length: ROUNDS }, () =>
    decisions.map((decide) => {
      const start = performance.now();
      decide();
      return performance.now() - start;
    }),
  );
  const [small = 0, large = 0] = SIZES.map((_, index) =>
    median(samples.map((round) => round[index] ?? 0)),
  );
  console.table({
    "500 nodes and 15,000 pods, ms": rounded(small),
    "5,000 nodes and 150,000 pods, ms": rounded(large),
    Ratio: rounded(large / small),
  });
}
