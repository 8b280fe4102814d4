import { CircleSlash, MoveRight, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { ChangePanel } from "@/components/impact/change-panel";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { useUrlState } from "@/lib/client/url-state";
import { objects } from "@/lib/client/urls";
import type { ClusterDetail } from "@/lib/contract/clusters";
import { Moves, Staying } from "./moves";

const EXPLANATIONS = {
  cordon: "It takes no new apps and no more divided replicas. What it has stays, and is updated.",
  drain:
    "It is cordoned, and its divided replicas move. Each stops only once its successor is ready.",
  uncordon:
    "It takes apps again. Static shares come back at once, and Dynamic ones in a rebalance.",
  failover:
    "Its divided replicas are added elsewhere. Its own may still be running, and are cut only when it is back.",
};
const ACTIONS = Object.keys(EXPLANATIONS) as (keyof typeof EXPLANATIONS)[];

/** The buttons that cordon and drain a cluster, and the preview of each such step. */
export function MaintenanceControl({ cluster }: { cluster: ClusterDetail }): ReactNode {
  const url = useUrlState();
  const { namespace, name, maintenance } = cluster;
  const action = ACTIONS.find((each) => each === url.get("panel"));
  const close = (): void => url.push({ panel: "" });
  return (
    <>
      <Button
        needs="manageClusters"
        onClick={() => url.push({ panel: maintenance ? "uncordon" : "cordon" })}
      >
        {maintenance ? <Undo2 /> : <CircleSlash />} {maintenance ? "Uncordon…" : "Cordon…"}
      </Button>
      {maintenance !== "draining" && (
        <Button needs="manageClusters" onClick={() => url.push({ panel: "drain" })}>
          <MoveRight /> Drain…
        </Button>
      )}
      {action && (
        <ChangePanel
          key={action}
          action={action}
          object={objects.cluster({ namespace, name })}
          subject={name}
          lead={<p className="text-muted">{EXPLANATIONS[action]}</p>}
          aside={action === "drain" && <Staying cluster={{ namespace, name }} />}
          onDone={close}
          onClose={close}
        />
      )}
    </>
  );
}

const FAILOVER_TITLES = new Map([
  ["Waiting", "A failover is pending"],
  ["HubWasAway", "The wait for a failover has begun anew"],
  ["ManySilent", "Failover is held"],
  ["Unreachable", "It has been failed over"],
  ["Returning", "It is returning from a failover"],
]);

/** Where a cordon, a drain or a failover stands. */
export function Maintenance({ cluster }: { cluster: ClusterDetail }): ReactNode {
  const url = useUrlState();
  const { name, maintenance, failover } = cluster;
  const hasten = (
    <Button needs="manageClusters" onClick={() => url.push({ panel: "failover" })}>
      Fail over now…
    </Button>
  );
  return (
    <>
      {failover && (
        <Notice
          tone={failover.reason === "ManySilent" ? "bad" : "waiting"}
          title={FAILOVER_TITLES.get(failover.reason) ?? failover.reason}
          action={!failover.begun && hasten}
        >
          {failover.message}
        </Notice>
      )}
      {maintenance === "cordoned" && (
        <Notice tone="info" title={`${name} is cordoned`}>
          {EXPLANATIONS.cordon}
        </Notice>
      )}
      {(maintenance === "draining" || failover?.begun) && <Moves cluster={cluster} />}
    </>
  );
}
