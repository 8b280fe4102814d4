"use client";

import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { BulkList } from "@/components/bulk/bulk-list";
import { TemplateButton } from "@/components/editor/template-button";
import { actionsColumn, messageColumn, statusColumn } from "@/components/objects/columns";
import { ClusterLink } from "@/components/objects/links";
import { HealthFilter } from "@/components/status/counts";
import { Age } from "@/components/ui/age";
import { ButtonLink } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";
import { FilterChip } from "@/components/ui/filter";
import type { Column } from "@/components/ui/table";
import { useList } from "@/lib/client/list";
import { queries } from "@/lib/client/queries";
import { objects, urls } from "@/lib/client/urls";
import { listWorks, WORK_CONDITIONS, type WorkRow } from "@/lib/contract/works";
import { keyOf } from "@/lib/model/object";
import { nameColumn } from "./columns";
import { conditionColumn } from "./conditions";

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
  const list = useList(listWorks.input, queries.works);
  return (
    <BulkList
      name="works"
      objectOf={objects.work}
      title="ManifestWorks"
      noun="ManifestWork"
      {...list}
      columns={COLUMNS}
      keyOf={keyOf}
      filters={
        <>
          <HealthFilter />
          {list.input.namespace && (
            <FilterChip params={["namespace"]}>Only in {list.input.namespace}</FilterChip>
          )}
        </>
      }
      empty={
        list.query.data?.foreign ? (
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
