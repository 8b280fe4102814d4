import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Few, Name } from "@/components/objects/links";
import { Age } from "@/components/ui/age";
import { Button } from "@/components/ui/button";
import { Empty, None } from "@/components/ui/empty";
import { Tag } from "@/components/ui/facts";
import { Select } from "@/components/ui/field";
import { ParamLink } from "@/components/ui/link";
import { Loaded } from "@/components/ui/loaded";
import { LocalTable } from "@/components/ui/local-table";
import { Section } from "@/components/ui/page";
import { RowsSkeleton } from "@/components/ui/skeleton";
import type { Column } from "@/components/ui/table";
import { queries } from "@/lib/client/queries";
import { useUrlState } from "@/lib/client/url-state";
import { objects } from "@/lib/client/urls";
import type { Named } from "@/lib/contract/common";
import { type AppRevision, causeInWords } from "@/lib/contract/revisions";
import { describe } from "@/lib/model/feed";
import { counted } from "@/lib/model/wording";
import { RevisionDiff } from "./revision-diff";
import { RollbackPanel } from "./rollback-panel";

export function RevisionsTab({ app }: { app: Named }): ReactNode {
  const query = useQuery(queries.revisions(app));
  return (
    <>
      <Loaded query={query} what="the revisions" skeleton={<RowsSkeleton rows={5} />}>
        {({ revisions: [latest, ...older] }) =>
          latest ? (
            <Revisions app={app} revisions={[latest, ...older]} />
          ) : (
            <Empty title="No revision yet">
              The first is recorded once all its feeds are on the hub.
            </Empty>
          )
        }
      </Loaded>
      <RollbackPanel app={app} />
    </>
  );
}

function Revisions({
  app,
  revisions,
}: {
  app: Named;
  revisions: [AppRevision, ...AppRevision[]];
}): ReactNode {
  const url = useUrlState();

  const [latest] = revisions;
  const chosen = (param: string): AppRevision | undefined =>
    revisions.find(({ sequence }) => `${sequence}` === url.get(param));
  const { sequence: to, previous } = chosen("to") ?? latest;
  const from = chosen("from")?.sequence ?? previous;
  const columns: Column<AppRevision>[] = [
    {
      title: "Revision",
      rank: (row) => row.sequence,
      cell: ({ sequence }) => (
        <span className="flex items-center gap-2">
          <ParamLink
            params={{ to: sequence, from: "" }}
            aria-current={sequence === to}
            className="underline decoration-edge underline-offset-3 hover:text-accent aria-current:font-strong aria-current:text-accent"
          >
            Revision {sequence}
          </ParamLink>
          {sequence === latest.sequence && <Tag>Latest</Tag>}
        </span>
      ),
    },
    { title: "Cause", rank: causeInWords, cell: causeInWords },
    {
      title: "Changed",
      rank: (row) => row.changed.items.map(describe).join(),
      type: "story",
      cell: (row) => <Few of={row.changed}>{(object) => <Name of={object} />}</Few>,
    },
    {
      title: "Author",
      rank: (row) => row.author ?? "",
      cell: (row) => row.author ?? <None label="Not recorded" />,
    },
    {
      title: "Runs on",
      rank: (row) => -row.clusters,
      cell: (row) => (row.clusters > 0 ? counted(row.clusters, "cluster") : <None />),
    },
    {
      title: "Created",
      rank: (row) => row.sequence,
      type: "number",
      cell: (row) => <Age time={row.created} />,
    },
    {
      title: "Actions",
      type: "menu",
      cell: ({ sequence }) =>
        sequence !== latest.sequence && (
          <Button
            needs={objects.subscription(app)}
            className="h-7!"
            aria-label={`Roll back to revision ${sequence}`}
            onClick={() => url.push({ rollback: sequence })}
          >
            Roll back…
          </Button>
        ),
    },
  ];
  const picker = (label: string, param: "from" | "to", value: number | undefined): ReactNode => (
    <label className="flex items-center gap-2 whitespace-nowrap text-muted">
      {label}
      <Select
        className="text-ink"
        value={value ?? ""}
        onChange={({ target }) => url.push({ from, to, [param]: target.value })}
      >
        {value === undefined && <option value="">Nothing</option>}
        {revisions.map(({ sequence }) => (
          <option key={sequence} value={sequence}>
            Revision {sequence}
          </option>
        ))}
      </Select>
    </label>
  );
  return (
    <>
      <LocalTable
        label="Revisions"
        noun="revision"
        scope="revisions"
        columns={columns}
        of={revisions}
        keyOf={(row) => `${row.sequence}`}
      />
      <Section
        title="Compare"
        aside={
          <div className="flex flex-wrap gap-3">
            {picker("From", "from", from)}
            {picker("To", "to", to)}
          </div>
        }
      >
        <RevisionDiff app={app} from={from} to={to} />
      </Section>
    </>
  );
}
