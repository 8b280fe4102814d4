"use client";

import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { BulkList } from "@/components/bulk/bulk-list";
import { TemplateButton } from "@/components/editor/template-button";
import { actionsColumn, messageColumn, statusColumn } from "@/components/objects/columns";
import { ClusterLink, NameLink } from "@/components/objects/links";
import { HealthFilter } from "@/components/status/counts";
import { Age } from "@/components/ui/age";
import { ButtonLink } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";
import { Tag } from "@/components/ui/facts";
import { ListControls, ListTable } from "@/components/ui/list-section";
import { Loaded } from "@/components/ui/loaded";
import { Section } from "@/components/ui/page";
import { RowsSkeleton } from "@/components/ui/skeleton";
import type { Column } from "@/components/ui/table";
import { queries } from "@/lib/client/queries";
import { useTableQuery, useUrlQuery } from "@/lib/client/url-state";
import { objects, urls } from "@/lib/client/urls";
import type { Named } from "@/lib/contract/common";
import { listWorks, WORK_CONDITIONS, type WorkRow } from "@/lib/contract/works";
import { keyOf } from "@/lib/model/object";
import { conditionColumn } from "./conditions";

const nameColumn: Column<WorkRow> = {
  title: "Name",
  sort: "name",
  cell: (row) => (
    <>
      <NameLink of={{ name: row.name }} href={urls.work(row)} />{" "}
      {row.deleting && <Tag>Deleting</Tag>}
    </>
  ),
};

const COLUMNS: Column<WorkRow>[] = [
  nameColumn,
  {
    title: "Cluster",
    sort: "cluster",
    cell: ({ cluster, namespace }) =>
      cluster ? (
        <ClusterLink of={cluster} />
      ) : (
        <span className="text-muted">None in {namespace}</span>
      ),
  },
  { ...statusColumn, sort: "health" },
  ...WORK_CONDITIONS.map(conditionColumn),
  messageColumn,
  { title: "Created", sort: "created", type: "number", cell: (row) => <Age time={row.created} /> },
  actionsColumn<WorkRow>(objects.work),
];

export function WorkList(): ReactNode {
  const input = useUrlQuery(listWorks.input);
  const query = useQuery(queries.works(input));
  return (
    <BulkList
      list="works"
      objectOf={objects.work}
      title="ManifestWorks"
      noun="ManifestWork"
      query={query}
      input={input}
      columns={COLUMNS}
      keyOf={keyOf}
      filters={<HealthFilter />}
      empty={
        query.data?.foreign ? (
          <Empty
            title="Another system looks after them"
            action={<ButtonLink href={urls.foreign()}>View them, read-only</ButtonLink>}
          >
            Berth did not install the ManifestWork kind on this hub, so it runs no controller for it
            and writes none.
          </Empty>
        ) : (
          <Empty
            title="No ManifestWorks yet"
            action={<TemplateButton template="work" needs="editWorks" />}
          >
            A ManifestWork holds whole objects for one cluster, with options for how each is written
            and deleted.
          </Empty>
        )
      }
      actions={
        <ButtonLink needs="editWorks" href={urls.template("work")}>
          <Plus /> New ManifestWork
        </ButtonLink>
      }
    />
  );
}

const ON_CLUSTER: Column<WorkRow>[] = [
  nameColumn,
  { ...statusColumn, sort: "health" },
  { title: "Manifests", type: "number", cell: (row) => row.manifests },
  messageColumn,
];

export function WorksOn({ cluster: { namespace } }: { cluster: Named }): ReactNode {
  const input = useTableQuery(listWorks, "works");
  const query = useQuery(queries.works({ namespace, ...input }));
  const list = { noun: "ManifestWork", scope: "works", input, page: query.data };
  const empty = query.data?.foreign
    ? "Another system looks after this hub's ManifestWorks."
    : `No ManifestWork is in the hub namespace ${namespace}.`;
  return (
    <Section title="ManifestWorks" aside={<ListControls of={list} />}>
      <Loaded query={query} what="the ManifestWorks" skeleton={<RowsSkeleton rows={1} />}>
        {() => (
          <ListTable of={list} label="ManifestWorks" columns={ON_CLUSTER} {...{ keyOf, empty }} />
        )}
      </Loaded>
    </Section>
  );
}
