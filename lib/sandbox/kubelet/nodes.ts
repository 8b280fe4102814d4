import { createHash } from "node:crypto";
import { ARCHITECTURE_LABEL } from "@/lib/model/multiarch";
import { timestamp } from "@/lib/model/time";
import type { MemberProfile } from "../members";
import type { Node } from "./objects";

const DEFAULT_CORES = 8;
const GIB_PER_CORE = 4;
const ZONES = "abc";

const HEALTHY = [
  ["MemoryPressure", "False", "KubeletHasSufficientMemory"],
  ["DiskPressure", "False", "KubeletHasNoDiskPressure"],
  ["PIDPressure", "False", "KubeletHasSufficientPID"],
  ["Ready", "True", "KubeletReady"],
] as const;

/** The nodes that a member starts with. */
export function nodesOf(
  member: MemberProfile,
  version: string,
): Pick<Node, "metadata" | "status">[] {
  return member.nodes.map((architecture, index) => {
    const name = `${member.name}-node-${index + 1}`;
    const labels = {
      [ARCHITECTURE_LABEL]: architecture,
      "kubernetes.io/hostname": name,
      "kubernetes.io/os": "linux",
      "node.kubernetes.io/instance-type": `${architecture}-${member.coresPerNode}`,
      "topology.kubernetes.io/region": member.region,
      "topology.kubernetes.io/zone": `${member.region}-${ZONES[index % ZONES.length]}`,
    };
    const metadata = { name, labels };
    return { metadata, status: readyStatus({ metadata }, version, member.coresPerNode) };
  });
}

export function architectureOf(node: Pick<Node, "metadata" | "status">): string {
  return (
    node.status?.nodeInfo?.architecture || node.metadata.labels?.[ARCHITECTURE_LABEL] || "amd64"
  );
}

/** "True" or "False" or "Unknown"; undefined if no kubelet has reported yet. */
export function readiness(node: Node): string | undefined {
  return node.status?.conditions?.find(({ type }) => type === "Ready")?.status;
}

/** What a healthy kubelet reports. A size that the node already states is kept. */
export function readyStatus(
  node: Pick<Node, "metadata" | "status">,
  version: string,
  cores = DEFAULT_CORES,
): Node["status"] {
  const { name } = node.metadata;
  const size = { cpu: `${cores}`, memory: `${cores * GIB_PER_CORE}Gi`, pods: "250" };
  const capacity = { ...size, "ephemeral-storage": "200Gi", ...node.status?.capacity };
  const digest = createHash("sha256").update(name).digest();
  const now = timestamp(Date.now());
  return {
    capacity,
    allocatable: { ...capacity, ...node.status?.allocatable },
    conditions: HEALTHY.map(([type, status, reason]) => ({
      type,
      status,
      reason,
      message: "The kubelet is simulated.",
      lastHeartbeatTime: now,
      lastTransitionTime: now,
    })),
    addresses: [
      { type: "InternalIP", address: `10.0.${digest.readUInt8(0)}.${digest.readUInt8(1) || 1}` },
      { type: "Hostname", address: name },
    ],
    nodeInfo: {
      architecture: architectureOf(node),
      operatingSystem: "linux",
      osImage: "Berth sandbox (simulated)",
      kubeletVersion: version,
      containerRuntimeVersion: "simulated://1",
      machineID: digest.toString("hex", 0, 16),
    },
  };
}
