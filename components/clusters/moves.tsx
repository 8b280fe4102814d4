import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { SubscriptionLink } from "@/components/objects/links";
import { type State, Status } from "@/components/status/status";
import { ListControls, ListTable } from "@/components/ui/list-section";
import { Loaded } from "@/components/ui/loaded";
import { LocalTable } from "@/components/ui/local-table";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/page";
import { RowsSkeleton } from "@/components/ui/skeleton";
import type { Column } from "@/components/ui/table";
import { queries } from "@/lib/client/queries";
import { useTableQuery } from "@/lib/client/url-state";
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

const LOOKS: Record<MoveRow["state"], State> = {
  Blocked: "Failed",
  Moving: "Progressing",
  Waiting: "Waiting",
  Stays: "Idle",
  Moved: "Ready",
};

const COLUMNS: Column<MoveRow>[] = [
  {
    title: "Subscription",
    rank: keyOf,
    sort: "name",
    cell: (row) => <SubscriptionLink of={row} />,
  },
  {
    title: "Status",
    rank: ({ state }) => state,
    sort: "state",
    cell: ({ state }) => <Status state={LOOKS[state]}>{state}</Status>,
  },
  {
    title: "Replicas here",
    rank: ({ replicas }) => replicas ?? 0,
    sort: "replicas",
    type: "number",
    cell: (row) => row.replicas,
  },
  {
    title: "Why",
    rank: ({ message }) => message,
    type: "wrapping",
    cell: ({ message }) => <span className="text-muted">{message}</span>,
  },
];

/** What a drain would leave behind, for good or for now. */
export function Staying({ cluster }: { cluster: Named }): ReactNode {
  const query = useQuery(queries.evacuation({ ...cluster, ifDrained: "yes", size: 200 }));
  return (
    <Loaded query={query} what="what would stay" skeleton={<RowsSkeleton rows={2} />}>
      {({ apps }) => {
        const rows = apps.items.filter(({ state }) => state !== "Moving" && state !== "Moved");
        const title = `Would not leave ${cluster.name} at once`;
        return (
          rows.length > 0 && (
            <Section title={title}>
              <LocalTable
                label={title}
                noun="Subscription"
                scope="staying"
                columns={COLUMNS}
                of={rows}
                keyOf={keyOf}
              />
              {apps.total > apps.items.length && (
                <p className="text-muted">
                  These are among the first {apps.items.length} of its{" "}
                  {counted(apps.total, "Subscription")}.
                </p>
              )}
            </Section>
          )
        );
      }}
    </Loaded>
  );
}

/** How far a drain or a failover has come. */
export function Moves({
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
