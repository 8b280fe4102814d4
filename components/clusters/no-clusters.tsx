import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";
import { JOIN_PANEL, urls, withParams } from "@/lib/client/urls";

export function NoClusters(): ReactNode {
  return (
    <Empty
      title="No clusters yet"
      action={
        <ButtonLink
          needs="manageClusters"
          variant="primary"
          href={withParams(urls.clusters, JOIN_PANEL)}
        >
          Join the first cluster
        </ButtonLink>
      }
    >
      Each member of the fleet is a ManagedCluster on the hub. To try Berth on three local clusters,
      run <code className="text-xs text-ink">berth sandbox</code>.
    </Empty>
  );
}
