import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import {
  ClusterLink,
  Few,
  Name,
  NameLink,
  OverrideLink,
  SubscriptionLink,
} from "@/components/objects/links";
import { Status } from "@/components/status/status";
import { EmptyLine } from "@/components/ui/empty";
import { Select } from "@/components/ui/field";
import { TextLink } from "@/components/ui/link";
import { Loaded } from "@/components/ui/loaded";
import { Notice } from "@/components/ui/notice";
import { RowsSkeleton } from "@/components/ui/skeleton";
import { liveQueries } from "@/lib/client/live";
import { useUrlState } from "@/lib/client/url-state";
import { urls } from "@/lib/client/urls";
import type { Feed, Named } from "@/lib/contract/common";
import type { PodTrail as Trail } from "@/lib/contract/pod-rules";
import { keyOf } from "@/lib/model/object";
import { OutlookSteps, Quiet, Step, Steps } from "./steps";

/** Every decision between a Subscription and a pod's node. Of a workload, it opens on a pod that waits. */
export function PodTrail({ cluster, object }: { cluster: Named; object: Feed }): ReactNode {
  const { namespace, name } = cluster;
  const { apiVersion, kind } = object;
  const pod = useUrlState().get("pod");
  const query = useQuery(
    liveQueries.trail({
      namespace,
      name,
      apiVersion,
      kind,
      in: object.namespace,
      object: object.name,
      pod,
    }),
  );
  return (
    <Loaded query={query} what="the pod's trail" skeleton={<RowsSkeleton rows={6} />}>
      {({ trail }) =>
        trail ? (
          <div className="space-y-5">
            <Heading of={trail} />
            <Steps label="Pod trail">
              <Origin {...{ cluster, trail }} />
              <OutlookSteps cluster={cluster} of={trail} node={trail.pod?.node} />
            </Steps>
          </div>
        ) : (
          <EmptyLine>There is no pod to follow.</EmptyLine>
        )
      }
    </Loaded>
  );
}

function Heading({ of: { pod, pods, noPod } }: { of: Trail }): ReactNode {
  const url = useUrlState();
  if (!pod)
    return (
      <Notice tone="info" title="This is what its next pod would meet">
        {noPod}
      </Notice>
    );
  return (
    <div className="space-y-2">
      <div className="flex flex-wrap items-center gap-3">
        {pods.total > 1 ? (
          <div className="w-96 max-w-full">
            <Select
              aria-label="Pod"
              value={pod.name}
              onChange={({ target }) => url.push({ pod: target.value })}
            >
              {pods.items.map(({ name, health }) => (
                <option key={name} value={name}>
                  {health === "Ready" ? name : `${name} (${health})`}
                </option>
              ))}
            </Select>
          </div>
        ) : (
          <Name of={{ kind: "Pod", name: pod.name }} />
        )}
        <Status state={pod.health} />
      </div>
      {pod.message && (
        <Notice tone={pod.health === "Failed" ? "bad" : "waiting"} title={pod.message} />
      )}
    </div>
  );
}

function Origin({
  cluster,
  trail: { deliveries, workload, work },
}: {
  cluster: Named;
  trail: Trail;
}): ReactNode {
  const [first] = deliveries;
  const overrides = first?.overrides ?? [];
  return (
    <>
      <Step title={work && !first ? "ManifestWork" : "Subscription"}>
        <p>
          {first ? (
            <Few of={{ items: deliveries, total: deliveries.length }} limit={3}>
              {({ subscription }) => <SubscriptionLink of={subscription} />}
            </Few>
          ) : (
            work && <NameLink of={work} href={urls.work(work)} />
          )}
          <span className="text-muted">
            {first || work ? " delivers " : "No Subscription lists "}
          </span>
          {workload && <Name of={workload} />}
        </p>
      </Step>
      <Step title="Cluster">
        <p>
          <ClusterLink of={cluster} />
          {deliveries.map(({ subscription, reason }) => (
            <span key={keyOf(subscription)} className="text-muted">
              {" · "}
              {reason} <TextLink href={urls.placement(subscription, cluster)}>Why here?</TextLink>
            </span>
          ))}
        </p>
      </Step>
      <Step title="Overrides">
        {first && workload && overrides.length > 0 ? (
          <p>
            <Few of={{ items: overrides, total: overrides.length }} limit={10}>
              {(override) => <OverrideLink of={override} />}
            </Few>
            {" · "}
            <TextLink
              href={urls.delivered({ subscription: first.subscription, cluster }, workload)}
            >
              Who set which field?
            </TextLink>
          </p>
        ) : (
          <Quiet>No override changes it.</Quiet>
        )}
      </Step>
    </>
  );
}
