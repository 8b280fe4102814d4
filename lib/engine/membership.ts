import { uuidFrom } from "@/lib/model/digest";
import type { HubState } from "@/lib/model/hub-state";
import { ANNOTATION, RESERVED_NAMESPACE } from "@/lib/model/labels";
import { isNamespaceName } from "@/lib/model/name-rules";
import { keyOf } from "@/lib/model/object";
import { HUB_NAME, type ManagedCluster } from "@/lib/model/resources";
import type { Side } from "./duty";

type Members = Pick<HubState, "clusters" | "inventories">;

/*
 * A member is known by the UID of its namespace kube-system, which lasts as long as the cluster. The
 * hub notes it on the ManagedCluster, and an agent then serves no other member under that name.
 */

export function boundUid({ metadata }: ManagedCluster): string | undefined {
  return metadata.annotations?.[ANNOTATION.memberUid];
}

export function memberUidOf(state: Members, cluster: ManagedCluster): string | undefined {
  return boundUid(cluster) ?? state.inventories.get(keyOf(cluster.metadata))?.spec.memberUid;
}

/** The cluster, other than `key`, that already serves a member. */
export function twinOf(state: Members, key: string, uid: string): ManagedCluster | undefined {
  const serves = (cluster: ManagedCluster): boolean =>
    boundUid(cluster) !== undefined || cluster.spec.syncMode !== "Pull";
  return state.clusters
    .all()
    .find(
      (each) => keyOf(each.metadata) !== key && memberUidOf(state, each) === uid && serves(each),
    );
}

/** Why an agent may not deliver to the member that it has found. */
export function strangerIn(
  cluster: ManagedCluster,
  side: Side,
  uid: string | undefined,
): string | undefined {
  const bound = boundUid(cluster);
  if (bound === uid || (!bound && side === "Push")) return undefined;
  if (!uid)
    return "The agent cannot read the member's namespaces, so it cannot tell which cluster that is.";
  return bound
    ? "The agent has reached another cluster than the one that joined under this name."
    : "The hub has not accepted this member. Either berth serve is not running, or the member has joined under another name.";
}

/** What the hub notes on a cluster for its own agent, which can read nothing outside the namespace. */
export function notesFor(
  state: HubState,
  cluster: ManagedCluster,
): Record<string, string | undefined> {
  const hub = state.hubs.get(HUB_NAME);
  const reported = memberUidOf(state, cluster);
  const isFree = (uid: string): boolean => !twinOf(state, keyOf(cluster.metadata), uid);
  return {
    [ANNOTATION.hubId]: hub?.spec.id,
    [ANNOTATION.foreignKinds]: hub?.metadata.annotations?.[ANNOTATION.foreignKinds],
    [ANNOTATION.memberUid]:
      boundUid(cluster) ?? (reported && isFree(reported) ? reported : undefined),
  };
}

const SYSTEM = ["default", "berth-system", "clusternet-system", RESERVED_NAMESPACE];

/** Why a cluster cannot have this name, which is also that of its hub namespace. */
export function nameMistake(name: string): string | undefined {
  if (!isNamespaceName(name))
    return "A cluster's name has at most 63 lower-case letters, digits and inner hyphens.";
  if (SYSTEM.includes(name) || /^(kube|openshift|open-cluster-management)(-|$)/.test(name))
    return `${name} is a system namespace, and a cluster needs one of its own. Choose another name.`;
  return undefined;
}

/** For a member that has not been seen. The same name on the same hub gives the same ID. */
export function derivedClusterId(hubId: string, name: string): string {
  return uuidFrom(`${hubId}/${name}`);
}

/** The annotation by which a cluster's workloads are removed, and then the cluster itself. */
export const VACATING = { [ANNOTATION.leaving]: "remove-workloads" };

export function isVacating({ metadata }: ManagedCluster): boolean {
  return metadata.annotations?.[ANNOTATION.leaving] === VACATING[ANNOTATION.leaving];
}
