import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { messageColumn, statusColumn } from "@/components/objects/columns";
import { Button } from "@/components/ui/button";
import { ListSection } from "@/components/ui/list-section";
import type { Column } from "@/components/ui/table";
import { queries } from "@/lib/client/queries";
import { useTableQuery, useUrlState } from "@/lib/client/url-state";
import type { Named } from "@/lib/contract/common";
import { type GroupRow, listGroups } from "@/lib/contract/node-groups";
import { keyOf } from "@/lib/model/object";
import { Gaps } from "./gaps";
import { mapColumn, nameColumn, rowKey } from "./group-columns";
import { NEW_GROUP } from "./group-template";
import { PolicyPanel } from "./policy-panel";

const COLUMNS: Column<GroupRow>[] = [
  nameColumn,
  { ...statusColumn, sort: "health" },
  mapColumn,
  messageColumn,
];

export function GroupsOn({ cluster }: { cluster: Named }): ReactNode {
  const url = useUrlState();
  const input = useTableQuery(listGroups, "groups");
  const query = useQuery(queries.groups({ cluster: keyOf(cluster), ...input }));
  return (
    <>
      <ListSection
        title="Node groups"
        of={{ noun: "node group", scope: "groups", input }}
        query={query}
        columns={COLUMNS}
        keyOf={rowKey}
        empty="It has reported no NodeAssignmentGroup."
        lead={({ unserved }) => <Gaps among="groups" of={unserved} />}
        actions={
          <Button needs="reachMembers" onClick={() => url.push({ panel: "group" })}>
            <Plus /> Group on this cluster…
          </Button>
        }
      />
      {url.get("panel") === "group" && (
        <PolicyPanel
          cluster={cluster}
          action="apply"
          yaml={NEW_GROUP}
          onClose={() => url.push({ panel: "" })}
        />
      )}
    </>
  );
}
