import pLimit from "p-limit";
import type { KubeClient } from "@/lib/kube/client";
import { storePushAccess } from "@/lib/kube/credentials";
import { installHub } from "@/lib/kube/install";
import { bindingOf, clusterBindings } from "@/lib/kube/rbac";
import { namespaces } from "@/lib/model/core-resources";
import { ANNOTATION, LABEL } from "@/lib/model/labels";
import { askingFor, hasSimulatedAgent, SIMULATED_AGENT, troubleOn } from "@/lib/model/rehearsal";
import { managedClusters } from "@/lib/model/resources";
import type { ClusterAccess } from "./access";
import { createMissing } from "@/lib/kube/create-missing";
import { type MemberProfile, simulatedProfile } from "./members";

export const REVIEWER = "reviewer";

export async function setUpHub(hub: KubeClient): Promise<void> {
  await installHub(hub);
  for (const role of ["berth-viewer", "berth-approver"]) {
    const binding = bindingOf({ name: `${role}-${REVIEWER}` }, role, {
      kind: "User",
      name: REVIEWER,
    });
    await createMissing(hub, clusterBindings, binding);
  }
}

/** Only the Secret is written on every start, since a port can change. The rest is the user's. */
export async function registerMember(
  hub: KubeClient,
  member: MemberProfile,
  access: ClusterAccess,
  pulls: boolean,
): Promise<void> {
  const { name } = member;
  await createNamespace(hub, member);
  const stored = await hub.get(managedClusters, { namespace: name, name });
  // A start waits for every member, so it ends an outage that was being rehearsed.
  if (stored && troubleOn(stored).away) {
    const annotations = askingFor({ away: false });
    await hub.mergePatch(managedClusters, stored.metadata, { metadata: { annotations } });
  }
  const syncMode = stored?.spec.syncMode ?? (pulls ? "Pull" : "Push");
  if (syncMode !== "Pull") await storePushAccess(hub, name, access);
  await createCluster(hub, member, syncMode, "kubelets");
}

/** Adds those of the first `count` simulated clusters that are missing. Resolves to how many the hub has. */
export async function registerSimulated(hub: KubeClient, count: number): Promise<number> {
  const { items } = await hub.list(managedClusters, { metadataOnly: true });
  const known = new Set(items.map(({ metadata }) => metadata.name));
  const profiles = Array.from({ length: count }, (_, at) => simulatedProfile(at + 1));
  const missing = profiles.filter(({ name }) => !known.has(name));
  await pLimit(16).map(missing, async (profile) => {
    await createNamespace(hub, profile);
    await createCluster(hub, profile, "Pull", SIMULATED_AGENT);
  });
  return items.filter(hasSimulatedAgent).length + missing.length;
}

function createNamespace(hub: KubeClient, member: MemberProfile): Promise<boolean> {
  const metadata = { name: member.name, labels: identityLabels(member) };
  return createMissing(hub, namespaces, { metadata });
}

function createCluster(
  hub: KubeClient,
  member: MemberProfile,
  syncMode: string,
  simulated: string,
): Promise<boolean> {
  const { name, clusterId } = member;
  return createMissing(hub, managedClusters, {
    metadata: {
      name,
      namespace: name,
      labels: { ...identityLabels(member), ...traitLabels(member) },
      annotations: { [ANNOTATION.simulated]: simulated },
    },
    spec: { clusterId, syncMode, clusterType: "StandardCluster" },
  });
}

function identityLabels({ name, clusterId }: MemberProfile): Record<string, string> {
  return { [LABEL.clusterId]: clusterId, [LABEL.clusterName]: name };
}

function traitLabels({ region, env, nodes, labels }: MemberProfile): Record<string, string> {
  const [architecture = "", ...others] = new Set(nodes);
  return {
    "topology.kubernetes.io/region": region,
    "kubernetes.io/arch": others.length > 0 ? "mixed" : architecture,
    env,
    ...labels,
  };
}
