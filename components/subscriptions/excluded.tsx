import type { ReactNode } from "react";
import { ClusterLink } from "@/components/objects/links";
import { Tag } from "@/components/ui/facts";
import { TextLink } from "@/components/ui/link";
import { More } from "@/components/ui/pager";
import { Rows } from "@/components/ui/rows";
import { urls } from "@/lib/client/urls";
import type { Named } from "@/lib/contract/common";
import type { SubscriptionDetail } from "@/lib/contract/subscriptions";
import { keyOf } from "@/lib/model/object";

interface ExcludedClustersProps {
  of: SubscriptionDetail["excluded"];
  /** The Subscription, if this is how it stands now and not what a preview foresees. */
  app?: Named;
}

/** Why not there: each cluster that gets nothing, with the rule that decided it. */
export function ExcludedClusters({ of, app }: ExcludedClustersProps): ReactNode {
  return (
    <>
      <Rows>
        {of.items.map((cluster) => (
          <li key={keyOf(cluster)} className="@container px-3 py-2">
            <div className="grid grid-cols-[auto_1fr] items-baseline gap-x-4 gap-y-0.5 @3xl:grid-cols-[auto_1fr_auto]">
              <ClusterLink of={cluster} />
              <span className="flex items-baseline gap-3 justify-self-end @3xl:order-last">
                <Tag>{cluster.reason}</Tag>
                {app && (
                  <TextLink href={urls.placement(app, cluster)}>
                    Why not<span className="sr-only"> {cluster.name}</span>
                  </TextLink>
                )}
              </span>
              <p className="wrap-anywhere text-muted @max-3xl:col-span-2">{cluster.message}</p>
            </div>
          </li>
        ))}
      </Rows>
      <More of={of} />
    </>
  );
}
