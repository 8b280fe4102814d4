import { progressing, READY, type State } from "@/lib/engine/delivery/health";
import type { AgentCaches } from "@/lib/fleet/fleet";
import { keyOf } from "@/lib/model/object";
import type { Description, ManifestWork } from "@/lib/model/resources";

/**
 * Watches of different kinds are not in step, and one may have stalled. So before anything is
 * removed, the hub is asked for the latest claims on the cluster, and whether `orders` still stand.
 */
export async function confirmRemoval(
  { descriptions, works }: AgentCaches,
  namespace: string,
  orders: (Description | ManifestWork)[],
): Promise<State> {
  await Promise.all([descriptions.catchUpIn(namespace), works.catchUpIn(namespace)]);
  const stands = ({ kind, metadata }: (typeof orders)[number]): boolean => {
    const now = (kind === "ManifestWork" ? works : descriptions).get(keyOf(metadata))?.metadata;
    return now?.uid === metadata.uid && now?.generation === metadata.generation;
  };
  return orders.every(stands) ? READY : progressing("It has changed again on the hub.");
}
