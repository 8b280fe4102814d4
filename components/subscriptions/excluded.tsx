import type { ReactNode } from "react";
import { ClusterLink } from "@/components/objects/links";
import { Tag } from "@/components/ui/facts";
import { More } from "@/components/ui/pager";
import { Rows } from "@/components/ui/rows";
import type { SubscriptionDetail } from "@/lib/contract/subscriptions";
import { keyOf } from "@/lib/model/object";

/** Why not there: each cluster that gets nothing, with the rule that decided it. */
export function ExcludedClusters({ of }: { of: SubscriptionDetail["excluded"] }): ReactNode {
  return (
    <>
      <Rows>
        {of.items.map((cluster) => (
          <li key={keyOf(cluster)} className="@container px-3 py-2">
            <div className="grid grid-cols-[auto_1fr] items-baseline gap-x-4 gap-y-0.5 @3xl:grid-cols-[auto_1fr_auto]">
              <ClusterLink of={cluster} />
              <Tag className="justify-self-end @3xl:order-last">{cluster.reason}</Tag>
              <p className="wrap-anywhere text-muted @max-3xl:col-span-2">{cluster.message}</p>
            </div>
          </li>
        ))}
      </Rows>
      <More of={of} />
    </>
  );
}
