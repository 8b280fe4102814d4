import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { messageColumn, statusColumn } from "@/components/objects/columns";
import { TextLink } from "@/components/ui/link";
import { ListSection } from "@/components/ui/list-section";
import type { Column } from "@/components/ui/table";
import { queries } from "@/lib/client/queries";
import { useTableQuery } from "@/lib/client/url-state";
import { urls, withParams } from "@/lib/client/urls";
import type { Named } from "@/lib/contract/common";
import { listWorks, type WorkRow } from "@/lib/contract/works";
import { keyOf } from "@/lib/model/object";
import { nameColumn } from "./columns";

const ON_CLUSTER: Column<WorkRow>[] = [
  nameColumn,
  { ...statusColumn, sort: "health" },
  { title: "Manifests", type: "number", cell: (row) => row.manifests },
  messageColumn,
];

export function WorksOn({ cluster: { namespace } }: { cluster: Named }): ReactNode {
  const input = useTableQuery(listWorks, "works");
  const query = useQuery(queries.works({ namespace, ...input }));

  const empty = query.data?.foreign
    ? "Another system looks after this hub's ManifestWorks."
    : `No ManifestWork is in the hub namespace ${namespace}.`;
  return (
    <ListSection
      title="ManifestWorks"
      of={{ noun: "ManifestWork", scope: "works", input }}
      columns={ON_CLUSTER}
      actions={
        Boolean(query.data?.total) && (
          <TextLink href={withParams(urls.works, { namespace, q: input.q })}>
            Act on several
          </TextLink>
        )
      }
      {...{ query, keyOf, empty }}
    />
  );
}
