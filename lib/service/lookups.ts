import type { Named } from "@/lib/contract/common";
import type { HubState } from "@/lib/model/hub-state";
import { keyOf, type KubeObject, type ObjectName } from "@/lib/model/object";
import type { ManagedCluster, Subscription } from "@/lib/model/resources";
import { found } from "./failures";

export function clusterAt(state: HubState, at: ObjectName): ManagedCluster {
  return found(state.clusters.get(keyOf(at)), `Cluster ${keyOf(at)}`);
}

export function subscriptionAt(state: HubState, { namespace, name }: ObjectName): Subscription {
  return found(
    state.subscriptions.get(keyOf({ namespace, name })),
    `Subscription ${keyOf({ namespace, name })}`,
  );
}

export function named({ metadata: { namespace = "", name } }: KubeObject): Named {
  return { namespace, name };
}
