import type { AgentCaches } from "@/lib/fleet/fleet";
import { byText, keyOf } from "@/lib/model/object";
import type { AppliedManifestWork, Unmanaged } from "@/lib/model/resources";
import { entriesOf } from "./member";

const MOST_LISTED = 100;

/** The inventories on a member that this hub has no order about. Their objects are left as they are. */
export function unmanagedAmong(
  inventories: AppliedManifestWork[],
  { descriptions, works }: AgentCaches,
  { namespace, hubHash }: { namespace?: string; hubHash: string },
): Unmanaged[] | undefined {
  const isOrdered = ({ spec }: AppliedManifestWork): boolean => {
    const key = keyOf({ namespace, name: spec.manifestWorkName });
    // A Base has a generic Description for as long as it has releases to uninstall.
    const generic = key.replace(/-helm$/, "-generic");
    return spec.hubHash === hubHash && Boolean(works.get(key) ?? descriptions.get(generic));
  };
  const found = inventories
    .filter((inventory) => entriesOf(inventory).length > 0 && !isOrdered(inventory))
    .sort(byText(({ metadata }) => metadata.name))
    .slice(0, MOST_LISTED)
    .map((inventory) => ({
      inventory: inventory.metadata.name,
      work: inventory.spec.manifestWorkName,
      objects: entriesOf(inventory).length,
      otherHub: inventory.spec.hubHash !== hubHash || undefined,
    }));
  return found.length > 0 ? found : undefined;
}
