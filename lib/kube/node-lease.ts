import { builtIn } from "@/lib/model/core-resources";
import type { KubeObject } from "@/lib/model/object";

export interface Lease extends KubeObject {
  spec: { holderIdentity?: string; renewTime?: string; leaseDurationSeconds?: number };
}

export const leases = builtIn<Lease>("coordination.k8s.io/v1", "Lease", "leases", true);

/** On a member: the Lease that names the agent which runs its node controllers. */
export const CHARGE = { namespace: "kube-system", name: "berth-nodes" };
