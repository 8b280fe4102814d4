import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { PartlySorted, ServedPager, useServedPage } from "@/components/live/served-pager";
import { messageColumn } from "@/components/objects/columns";
import { Status } from "@/components/status/status";
import { Age } from "@/components/ui/age";
import { Button } from "@/components/ui/button";
import { Panel } from "@/components/ui/dialog";
import { Empty } from "@/components/ui/empty";
import { Field, Input } from "@/components/ui/field";
import { ParamLink, TextLink } from "@/components/ui/link";
import { Loaded } from "@/components/ui/loaded";
import { RowsSkeleton } from "@/components/ui/skeleton";
import { type Column, Table } from "@/components/ui/table";
import { Yaml } from "@/components/ui/yaml";
import { foreignQueries } from "@/lib/client/live";
import { useUrlState } from "@/lib/client/url-state";
import { urls } from "@/lib/client/urls";
import type { ForeignKindView, ForeignRow } from "@/lib/contract/foreign";
import { keyOf, parseKey } from "@/lib/model/object";

const COLUMNS: (Column<ForeignRow> & { needs?: keyof ForeignRow })[] = [
  {
    title: "Name",
    sort: "name",
    cell: (row) => (
      <ParamLink params={{ open: keyOf(row) }} className="font-strong hover:text-accent">
        {row.name}
      </ParamLink>
    ),
  },
  { title: "Namespace", sort: "namespace", needs: "namespace", cell: (row) => row.namespace },
  {
    title: "Status",
    sort: "health",
    needs: "health",
    cell: ({ health }) => health && <Status state={health} />,
  },
  { ...messageColumn, title: "Details", sort: "message" },
  {
    title: "Deliveries",
    needs: "related",
    cell: ({ related }) => related && <Related {...related} />,
  },
  { title: "Created", sort: "created", type: "number", cell: (row) => <Age time={row.created} /> },
];

function Related({ title, ...scope }: NonNullable<ForeignRow["related"]>): ReactNode {
  return <TextLink href={urls.foreign(scope)}>{title}</TextLink>;
}

export function ForeignObjects({ kind }: { kind: ForeignKindView }): ReactNode {
  const url = useUrlState();
  const open = url.get("open");
  const page = useServedPage();
  const scope = { kind: kind.id, in: url.get("in"), selector: url.get("selector") };
  const query = useQuery(foreignQueries.objects({ ...scope, ...page }));
  return (
    <>
      <div className="flex shrink-0 flex-wrap items-end gap-3 border-b gutter py-2">
        <Filters key={JSON.stringify(scope)} namespaced={kind.namespaced} />
        <ServedPager next={query.data?.next} />
      </div>
      {query.data?.partial && <PartlySorted banner />}
      <Loaded
        query={query}
        what={`the ${kind.kind} objects`}
        skeleton={<RowsSkeleton rows={8} flush />}
        banner
      >
        {({ rows }) =>
          rows.length === 0 ? (
            <Empty title={scope.in || scope.selector ? "No matches" : "None yet"}>
              There is no {kind.kind} here.
            </Empty>
          ) : (
            <Table
              key={kind.id}
              label={`${kind.kind} objects`}
              columns={COLUMNS.filter(({ needs }) => !needs || rows.some((row) => row[needs]))}
              rows={rows}
              keyOf={keyOf}
              sorting={page}
              flush
            />
          )
        }
      </Loaded>
      {open && <ObjectPanel kind={kind} objectKey={open} />}
    </>
  );
}

function Filters({ namespaced }: { namespaced?: boolean }): ReactNode {
  const url = useUrlState();
  return (
    <form
      className="flex flex-wrap items-end gap-3"
      onSubmit={(event) => {
        event.preventDefault();
        url.push({ ...Object.fromEntries(new FormData(event.currentTarget)), page: "" });
      }}
    >
      {namespaced && (
        <Field label="Namespace">
          <Input name="in" defaultValue={url.get("in")} placeholder="All" className="sm:w-48" />
        </Field>
      )}
      <Field label="Label selector">
        <Input
          name="selector"
          defaultValue={url.get("selector")}
          placeholder="key=value"
          className="sm:w-96"
        />
      </Field>
      <Button type="submit">Filter</Button>
    </form>
  );
}

function ObjectPanel({ kind, objectKey }: { kind: ForeignKindView; objectKey: string }): ReactNode {
  const url = useUrlState();
  const { namespace, name } = parseKey(objectKey);
  const query = useQuery(foreignQueries.object({ kind: kind.id, in: namespace, name }));
  const title = `${kind.kind} ${objectKey}`;
  return (
    <Panel wide title={title} onClose={() => url.push({ open: "" })}>
      <p className="text-muted">Secret values are hidden.</p>
      <Loaded query={query} what={title} skeleton={<RowsSkeleton rows={8} />}>
        {({ yaml }) => <Yaml text={yaml} label={`YAML of ${title}`} />}
      </Loaded>
    </Panel>
  );
}
