import { useQuery } from "@tanstack/react-query";
import { CircleSlash, MoveRight, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { ChangePanel } from "@/components/impact/change-panel";
import { SubscriptionLink } from "@/components/objects/links";
import { type State, Status } from "@/components/status/status";
import { Button } from "@/components/ui/button";
import { ListControls, ListTable } from "@/components/ui/list-section";
import { Loaded } from "@/components/ui/loaded";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/page";
import { RowsSkeleton } from "@/components/ui/skeleton";
import { type Column, Table } from "@/components/ui/table";
import { queries } from "@/lib/client/queries";
import { useTableQuery, useUrlState } from "@/lib/client/url-state";
import { objects } from "@/lib/client/urls";
import type { ClusterDetail } from "@/lib/contract/clusters";
import type { Named } from "@/lib/contract/common";
import {
  type Evacuation,
  getEvacuation,
  MOVE_STATES,
  type MoveRow,
} from "@/lib/contract/maintenance";
import { keyOf } from "@/lib/model/object";
import { counted } from "@/lib/model/wording";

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

const LOOKS: Record<MoveRow["state"], State> = {
  Blocked: "Failed",
  Moving: "Progressing",
  Waiting: "Waiting",
  Stays: "Idle",
  Moved: "Ready",
};

const COLUMNS: Column<MoveRow>[] = [
  { title: "Subscription", sort: "name", cell: (row) => <SubscriptionLink of={row} /> },
  {
    title: "Status",
    sort: "state",
    cell: ({ state }) => <Status state={LOOKS[state]}>{state}</Status>,
  },
  { title: "Replicas here", sort: "replicas", type: "number", cell: (row) => row.replicas },
  {
    title: "Why",
    type: "wrapping",
    cell: ({ message }) => <span className="text-muted">{message}</span>,
  },
];

/** What a drain would leave behind, for good or for now. */
function Staying({ cluster }: { cluster: Named }): ReactNode {
  const query = useQuery(queries.evacuation({ ...cluster, ifDrained: "yes", size: 200 }));
  return (
    <Loaded query={query} what="what would stay" skeleton={<RowsSkeleton rows={2} />}>
      {({ apps }) => {
        const rows = apps.items.filter(({ state }) => state !== "Moving" && state !== "Moved");
        const title = `Would not leave ${cluster.name} at once`;
        return (
          rows.length > 0 && (
            <Section title={title}>
              <Table label={title} columns={COLUMNS} rows={rows} keyOf={keyOf} />
            </Section>
          )
        );
      }}
    </Loaded>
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

function Moves({
  cluster: { namespace, name, maintenance },
}: {
  cluster: ClusterDetail;
}): ReactNode {
  const input = useTableQuery(getEvacuation, "moves");
  const query = useQuery(queries.evacuation({ namespace, name, ...input }));
  const list = { noun: "move", scope: "moves", input, page: query.data?.apps };
  const isDrain = maintenance === "draining";
  const title = isDrain ? "Drain" : "Failover";
  return (
    <Section title={title} aside={<ListControls of={list} />}>
      <Loaded query={query} what="the progress" skeleton={<RowsSkeleton />}>
        {(data) => (
          <>
            {isDrain && <Verdict name={name} of={data} />}
            <ListTable
              of={list}
              label={title}
              columns={COLUMNS}
              keyOf={keyOf}
              empty="No Subscription has anything on this cluster."
            />
          </>
        )}
      </Loaded>
    </Section>
  );
}

function Verdict({ name, of: { done, tally } }: { name: string; of: Evacuation }): ReactNode {
  if (done) {
    return (
      <Notice tone="ok" title={`${name} is drained`}>
        {tally.Stays > 0 && `${counted(tally.Stays, "Subscription")} will not move. `}
        It takes nothing new until you uncordon it.
      </Notice>
    );
  }
  const counts = MOVE_STATES.filter((state) => tally[state] > 0 && state !== "Stays");
  return (
    <Notice
      tone={tally.Blocked > 0 ? "bad" : "waiting"}
      title={tally.Blocked > 0 ? `The drain of ${name} is blocked` : `${name} is being drained`}
    >
      {counts.map((state) => `${tally[state]} ${state.toLowerCase()}`).join(", ")}
    </Notice>
  );
}
