"use client";

import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { TemplateButton } from "@/components/editor/template-button";
import { messageColumn, statusColumn } from "@/components/objects/columns";
import { ClusterLink } from "@/components/objects/links";
import { HealthFilter } from "@/components/status/counts";
import { ButtonLink } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";
import { FilterChip } from "@/components/ui/filter";
import type { Column } from "@/components/ui/table";
import { call } from "@/lib/client/call";
import { useList } from "@/lib/client/list";
import { queries } from "@/lib/client/queries";
import { urls } from "@/lib/client/urls";
import { getGroup, type GroupRow, listGroups } from "@/lib/contract/node-groups";
import { parseKey } from "@/lib/model/object";
import { Gaps } from "./gaps";
import { mapColumn, nameColumn, rowKey } from "./group-columns";
import { NodeTabs } from "./node-tabs";
import type { MemberPolicy } from "./policy-deletion";
import { PolicyList } from "./policy-list";

const COLUMNS: Column<GroupRow>[] = [
  nameColumn,
  { title: "Cluster", sort: "cluster", cell: ({ cluster }) => <ClusterLink of={cluster} /> },
  { ...statusColumn, sort: "health" },
  { title: "Matched", type: "number", cell: (row) => row.matched },
  mapColumn,
  messageColumn,
];

const nameOf = ({ source, name, cluster }: GroupRow): string | undefined =>
  source ? undefined : `${name} on ${cluster.name}`;

function policiesIn({ name, cluster }: GroupRow): MemberPolicy[] {
  const read = async (): Promise<string> =>
    (await call(getGroup, { ...cluster, group: name })).yaml;
  return [{ name, cluster, read }];
}

export function GroupList(): ReactNode {
  const list = useList(listGroups.input, queries.groups);
  const { cluster } = list.input;
  return (
    <PolicyList
      nameOf={nameOf}
      policiesIn={policiesIn}
      title="Nodes"
      noun="node group"
      {...list}
      columns={COLUMNS}
      keyOf={rowKey}
      filters={
        <>
          <HealthFilter />
          {cluster && <FilterChip params={["cluster"]}>Only {parseKey(cluster).name}</FilterChip>}
        </>
      }
      tabs={
        <>
          <NodeTabs />
          <Gaps among="groups" of={list.query.data?.unserved} banner />
        </>
      }
      empty={
        <Empty title="No node groups yet" action={<TemplateButton template="group" />}>
          A NodeAssignmentGroup labels and taints shares of a cluster&apos;s nodes, and can pack
          pods onto the fullest.
        </Empty>
      }
      actions={
        <ButtonLink needs="edit" href={urls.template("group")}>
          <Plus /> New group
        </ButtonLink>
      }
    />
  );
}
