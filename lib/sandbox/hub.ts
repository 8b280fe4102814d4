import type { KubeClient } from "@/lib/kube/client";
import { storePushAccess } from "@/lib/kube/credentials";
import { installHub } from "@/lib/kube/install";
import { builtIn, namespaces } from "@/lib/model/core-resources";
import { ANNOTATION, LABEL } from "@/lib/model/labels";
import { askingFor, troubleOn } from "@/lib/model/rehearsal";
import { managedClusters } from "@/lib/model/resources";
import type { ClusterAccess } from "./access";
import { createMissing } from "./create-missing";
import type { MemberProfile } from "./members";

export const REVIEWER = "reviewer";

const RBAC = "rbac.authorization.k8s.io";
const bindings = builtIn(`${RBAC}/v1`, "ClusterRoleBinding", "clusterrolebindings", false);

export async function setUpHub(hub: KubeClient): Promise<void> {
  await installHub(hub);
  for (const role of ["berth-viewer", "berth-approver"]) {
    await createMissing(hub, bindings, {
      metadata: { name: `${role}-${REVIEWER}` },
      roleRef: { apiGroup: RBAC, kind: "ClusterRole", name: role },
      subjects: [{ apiGroup: RBAC, kind: "User", name: REVIEWER }],
    });
  }
}

/** Only the Secret is written on every start, since a port can change. The rest is the user's. */
export async function registerMember(
  hub: KubeClient,
  member: MemberProfile,
  access: ClusterAccess,
  pulls: boolean,
): Promise<void> {
  const { name, clusterId } = member;
  const identity = { [LABEL.clusterId]: clusterId, [LABEL.clusterName]: name };
  await createMissing(hub, namespaces, { metadata: { name, labels: identity } });
  const stored = await hub.get(managedClusters, { namespace: name, name });
  // A start waits for every member, so it ends an outage that was being rehearsed.
  if (stored && troubleOn(stored).away) {
    const annotations = askingFor({ away: false });
    await hub.mergePatch(managedClusters, stored.metadata, { metadata: { annotations } });
  }
  const syncMode = stored?.spec.syncMode ?? (pulls ? "Pull" : "Push");
  if (syncMode !== "Pull") await storePushAccess(hub, name, access);
  await createMissing(hub, managedClusters, {
    metadata: {
      name,
      namespace: name,
      labels: { ...identity, ...traitLabels(member) },
      annotations: { [ANNOTATION.simulated]: "kubelets" },
    },
    spec: { clusterId, syncMode, clusterType: "StandardCluster" },
  });
}

function traitLabels({ region, env, nodes }: MemberProfile): Record<string, string> {
  const [architecture = "", ...others] = new Set(nodes);
  return {
    "topology.kubernetes.io/region": region,
    "kubernetes.io/arch": others.length > 0 ? "mixed" : architecture,
    env,
  };
}
