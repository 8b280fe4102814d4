import { Fragment } from "react";
import { NameLink } from "@/components/objects/links";
import type { Column } from "@/components/ui/table";
import { groupUrl } from "@/lib/client/node-groups";
import type { GroupRow } from "@/lib/contract/node-groups";
import { keyOf } from "@/lib/model/object";
import { Count, NodeStrip } from "./node-map";

export const rowKey = ({ cluster, name }: GroupRow): string => `${keyOf(cluster)} ${name}`;

export const nameColumn: Column<GroupRow> = {
  title: "Group",
  sort: "name",
  cell: ({ name, cluster }) => <NameLink of={{ name }} href={groupUrl(cluster, name)} />,
};

export const mapColumn: Column<GroupRow> = {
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
