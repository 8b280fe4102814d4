import type { ReactNode } from "react";
import { ClusterLink } from "@/components/objects/links";
import { Tag } from "@/components/ui/facts";
import { More } from "@/components/ui/pager";
import { Row, Rows } from "@/components/ui/rows";
import type { SubscriptionDetail } from "@/lib/contract/subscriptions";
import { keyOf } from "@/lib/model/object";

/** Why not there: each cluster that gets nothing, with the rule that decided it. */
export function ExcludedClusters({ of }: { of: SubscriptionDetail["excluded"] }): ReactNode {
  return (
    <>
      <Rows>
        {of.items.map((cluster) => (
          <Row key={keyOf(cluster)} end={<Tag>{cluster.reason}</Tag>}>
            <ClusterLink of={cluster} />
            <span className="ml-3 text-muted">{cluster.message}</span>
          </Row>
        ))}
      </Rows>
      <More of={of} />
    </>
  );
}
