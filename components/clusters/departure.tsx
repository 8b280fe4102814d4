import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Failure } from "@/components/ui/loaded";
import { Notice } from "@/components/ui/notice";
import { More } from "@/components/ui/pager";
import { call, failureOf } from "@/lib/client/call";
import { useUrlState } from "@/lib/client/url-state";
import { DELETE_PANEL } from "@/lib/client/urls";
import type { ClusterDetail } from "@/lib/contract/clusters";
import { stayCluster } from "@/lib/contract/membership";

/** What a cluster that is leaving waits for, and the two ways to end the wait. */
export function Departure({ cluster }: { cluster: ClusterDetail }): ReactNode {
  const { namespace, name, departure } = cluster;
  const url = useUrlState();
  const stay = useMutation({ mutationFn: () => call(stayCluster, { namespace, name }) });
  if (!departure) return null;
  const actions = (
    <div className="flex gap-2">
      <Button needs="manageClusters" disabled={stay.isPending} onClick={() => stay.mutate()}>
        Call it off
      </Button>
      <Button needs="manageClusters" onClick={() => url.push(DELETE_PANEL)}>
        Detach…
      </Button>
    </div>
  );
  return (
    <>
      <Notice
        tone="waiting"
        title={`${name} leaves once its workloads are removed`}
        action={actions}
      >
        <p>{departure.obstacle}</p>
        <ul>
          {departure.waits.items.map(({ owner, message }) => (
            <li key={owner}>
              <span className="font-strong">{owner}:</span> {message}
            </li>
          ))}
        </ul>
        <More of={departure.waits} />
      </Notice>
      {stay.error && <Failure title="Cannot call it off" failure={failureOf(stay.error)} />}
    </>
  );
}
