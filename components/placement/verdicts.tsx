import type { ReactNode } from "react";
import { ClusterLink } from "@/components/objects/links";
import { Status } from "@/components/status/status";
import { Button } from "@/components/ui/button";
import { EmptyLine, None, Unknown } from "@/components/ui/empty";
import { Filter } from "@/components/ui/filter";
import { Section } from "@/components/ui/page";
import { Pager } from "@/components/ui/pager";
import { type Column, type Sorting, Table } from "@/components/ui/table";
import { useUrlState } from "@/lib/client/url-state";
import type { Explanation, Verdict } from "@/lib/contract/placement";
import { feedKey } from "@/lib/model/feed";
import { keyOf } from "@/lib/model/object";
import { counted } from "@/lib/model/wording";

type Workload = Verdict["workloads"][number];

const NAME_AND_OUTCOME: Column<Verdict>[] = [
  { title: "Cluster", sort: "name", cell: (row) => <ClusterLink of={row} /> },
  { title: "Verdict", sort: "verdict", cell: (row) => <Status state={row.outcome} /> },
];
const NUMBERS: Column<Verdict>[] = [
  workloadColumn("Replicas", ({ replicas }) => replicas),
  workloadColumn("Room for more", ({ room }) => room ?? <Unknown />),
];
const WHY: Column<Verdict> = { title: "Why", type: "story", cell: (row) => <Why of={row} /> };

interface VerdictsProps {
  of: Explanation;
  filters: Sorting & { q: string; step?: number };
}

export function Verdicts({ of, filters }: VerdictsProps): ReactNode {
  const { q, step } = filters;
  const url = useUrlState();
  const { verdicts, funnel, workloads } = of;
  const isFiltered = q !== "" || step !== undefined;
  const dropper = step === undefined ? undefined : funnel[step];
  const which = dropper ? ` dropped at “${dropper.step}”` : step === funnel.length ? " chosen" : "";
  const controls = (
    <div className="flex flex-wrap items-center gap-2">
      {isFiltered && (
        <Button onClick={() => url.push({ q: "", step: "", page: "" })}>Clear filters</Button>
      )}
      <Filter label="Filter by name or label" value={q} />
      <Pager of={verdicts} />
    </div>
  );
  return (
    <Section
      title="Verdicts"
      hint={<span role="status">{counted(verdicts.total, "cluster") + which}</span>}
      aside={controls}
    >
      {verdicts.total === 0 ? (
        <EmptyLine>
          {isFiltered ? "No cluster fits these filters." : "The fleet has no clusters."}
        </EmptyLine>
      ) : (
        <div className="@container">
          <Table
            label="Verdicts"
            columns={[...NAME_AND_OUTCOME, ...(workloads.length > 0 ? NUMBERS : []), WHY]}
            rows={verdicts.items}
            keyOf={keyOf}
            sorting={filters}
          />
        </div>
      )}
    </Section>
  );
}

/** One line for each workload, which is named if there are several. */
function workloadColumn(title: string, value: (workload: Workload) => ReactNode): Column<Verdict> {
  return {
    title,
    type: "number",
    spare: true,
    cell: ({ workloads }) =>
      workloads.length === 0 ? (
        <None />
      ) : (
        workloads.map((workload) => (
          <p key={feedKey(workload.feed)}>
            {workloads.length > 1 && <span className="text-muted">{workload.feed.name} </span>}
            {value(workload)}
          </p>
        ))
      ),
  };
}

function Why({ of: { summary, details } }: { of: Verdict }): ReactNode {
  return (
    <>
      <p>{summary}</p>
      {details.length > 0 && <p className="text-xs leading-4.5 text-muted">{details.join(" ")}</p>}
    </>
  );
}
