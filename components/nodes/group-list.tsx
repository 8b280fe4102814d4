"use client";

import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { TemplateButton } from "@/components/editor/template-button";
import { messageColumn, statusColumn } from "@/components/objects/columns";
import { ClusterLink, NameLink } from "@/components/objects/links";
import { HealthFilter } from "@/components/status/counts";
import { Button, ButtonLink } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";
import { ListPage } from "@/components/ui/list-page";
import { ListControls, ListTable } from "@/components/ui/list-section";
import { Loaded } from "@/components/ui/loaded";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/page";
import { More } from "@/components/ui/pager";
import { RowsSkeleton } from "@/components/ui/skeleton";
import type { Column } from "@/components/ui/table";
import { groupUrl } from "@/lib/client/node-groups";
import { queries } from "@/lib/client/queries";
import { useTableQuery, useUrlQuery, useUrlState } from "@/lib/client/url-state";
import { urls } from "@/lib/client/urls";
import type { Named } from "@/lib/contract/common";
import type { OutputOf } from "@/lib/contract/endpoint";
import { type GroupRow, listGroups } from "@/lib/contract/node-groups";
import { keyOf } from "@/lib/model/object";
import { NodeTabs } from "./node-tabs";
import { NEW_GROUP } from "./group-template";
import { Count, NodeStrip } from "./node-map";
import { PolicyPanel } from "./policy-panel";

const rowKey = ({ cluster, name }: GroupRow): string => `${keyOf(cluster)} ${name}`;

const nameColumn: Column<GroupRow> = {
  title: "Group",
  sort: "name",
  cell: ({ name, cluster }) => <NameLink of={{ name }} href={groupUrl(cluster, name)} />,
};

const mapColumn: Column<GroupRow> = {
  title: "Assignments, and how full their nodes are",
  type: "wrapping",
  cell: ({ assignments }) => (
    <div className="grid min-w-72 grid-cols-[minmax(4rem,auto)_minmax(7rem,auto)_1fr] items-center gap-x-4 gap-y-1">
      {assignments.map((assignment) => (
        <Fragment key={assignment.name}>
          <span>{assignment.name}</span>
          <span className="text-muted">
            <Count of={assignment} />
          </span>
          <NodeStrip nodes={assignment.nodes} />
        </Fragment>
      ))}
    </div>
  ),
};

const COLUMNS: Column<GroupRow>[] = [
  nameColumn,
  { title: "Cluster", sort: "cluster", cell: ({ cluster }) => <ClusterLink of={cluster} /> },
  { ...statusColumn, sort: "health" },
  { title: "Matched", type: "number", cell: (row) => row.matched },
  mapColumn,
  messageColumn,
];

function Unserved({
  of,
  banner,
}: {
  of: OutputOf<typeof listGroups>["unserved"];
  banner?: boolean;
}): ReactNode {
  if (of.total === 0) return null;
  return (
    <Notice tone="warn" title="Node groups are not in force everywhere" banner={banner}>
      {of.items.map(({ cluster, message }) => (
        <p key={cluster}>
          {cluster}: {message}
        </p>
      ))}
      <More of={of} />
    </Notice>
  );
}

export function GroupList(): ReactNode {
  const input = useUrlQuery(listGroups.input);
  const query = useQuery(queries.groups(input));
  return (
    <ListPage
      title="Nodes"
      noun="node group"
      {...{ query, input }}
      columns={COLUMNS}
      keyOf={rowKey}
      filters={<HealthFilter />}
      tabs={
        <>
          <NodeTabs />
          {query.data && <Unserved of={query.data.unserved} banner />}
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

export function GroupsOn({ cluster }: { cluster: Named }): ReactNode {
  const url = useUrlState();
  const input = useTableQuery(listGroups, "groups");
  const query = useQuery(queries.groups({ cluster: keyOf(cluster), ...input }));
  const list = { noun: "node group", scope: "groups", input, page: query.data };
  const aside = (
    <ListControls of={list}>
      <Button needs="reachMembers" onClick={() => url.push({ panel: "group" })}>
        <Plus /> Group on this cluster…
      </Button>
    </ListControls>
  );
  return (
    <Section title="Node groups" aside={aside}>
      <Loaded query={query} what="the node groups" skeleton={<RowsSkeleton rows={1} />}>
        {({ unserved }) => (
          <>
            <Unserved of={unserved} />
            <ListTable
              of={list}
              label="Node groups"
              columns={[nameColumn, { ...statusColumn, sort: "health" }, mapColumn, messageColumn]}
              keyOf={rowKey}
              empty="It has reported no NodeAssignmentGroup."
            />
          </>
        )}
      </Loaded>
      {url.get("panel") === "group" && (
        <PolicyPanel
          cluster={cluster}
          action="apply"
          yaml={NEW_GROUP}
          onClose={() => url.push({ panel: "" })}
        />
      )}
    </Section>
  );
}
