import type { ReactNode } from "react";
import { Empty } from "@/components/ui/empty";

export function NoClusters(): ReactNode {
  return (
    <Empty title="No clusters yet">
      Each member of the fleet is a ManagedCluster on the hub. To try Berth on three local clusters,
      run <code className="text-xs text-ink">berth sandbox</code>.
    </Empty>
  );
}
