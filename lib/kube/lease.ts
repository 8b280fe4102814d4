import { builtIn } from "@/lib/model/core-resources";
import { RESERVED_NAMESPACE } from "@/lib/model/labels";
import type { KubeObject } from "@/lib/model/object";
import type { KubeClient } from "./client";

export interface Lease extends KubeObject {
  spec: { holderIdentity?: string; renewTime?: string; leaseDurationSeconds?: number };
}

export const leases = builtIn<Lease>("coordination.k8s.io/v1", "Lease", "leases", true);

/** On a member: the Lease that names the agent which runs its node controllers. */
export const CHARGE = { namespace: "kube-system", name: "berth-nodes" };

/** On the hub: the Lease that names the `berth serve` which runs the controllers. */
export const LEADER = { namespace: RESERVED_NAMESPACE, name: "berth-controllers" };

/** Takes or renews a Lease. Fails with 409 unless it is as `metadata` has it, or absent without a version. */
export function holdLease(
  client: KubeClient,
  metadata: Lease["metadata"],
  holderIdentity: string,
  durationMs: number,
): Promise<Lease> {
  const spec = {
    holderIdentity,
    renewTime: new Date().toISOString().replace("Z", "000Z"),
    leaseDurationSeconds: Math.ceil(durationMs / 1000),
  };
  const wanted = { apiVersion: leases.apiVersion, kind: leases.kind, metadata, spec };
  return metadata.resourceVersion ? client.replace(leases, wanted) : client.create(leases, wanted);
}

/** Deletes a Lease if it is this holder's, after `tidyUp`. */
export async function releaseLease(
  client: KubeClient,
  at: typeof LEADER,
  holder: string,
  tidyUp?: () => Promise<unknown>,
): Promise<void> {
  const lease = await client.get(leases, at);
  if (lease?.spec.holderIdentity !== holder) return;
  await tidyUp?.();
  const { resourceVersion } = lease.metadata;
  await client.delete(leases, at, { preconditions: { resourceVersion } });
}
