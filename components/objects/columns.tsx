import { Code, Ellipsis, Pencil, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { Replicas } from "@/components/status/counts";
import { type Marks, Standing } from "@/components/status/status";
import { IconButton } from "@/components/ui/button";
import { None } from "@/components/ui/empty";
import { Menu, MenuItem } from "@/components/ui/menu";
import type { Column } from "@/components/ui/table";
import { DELETE_PANEL, pageOfObject, urls, withParams } from "@/lib/client/urls";
import type { Feed, ReplicaCount } from "@/lib/contract/common";
import { describe } from "@/lib/model/feed";

export const statusColumn: Column<Marks> = {
  title: "Status",
  cell: (row) => <Standing of={row} />,
};

export const replicasColumn: Column<{ replicas?: ReplicaCount }> = {
  title: "Replicas",
  type: "number",
  cell: (row) => <Replicas count={row.replicas} />,
};

export const messageColumn: Column<{ message: string }> = {
  title: "Message",
  type: "prose",
  cell: ({ message }) => (
    <span title={message} className="line-clamp-1 text-muted">
      {message || <None />}
    </span>
  ),
};

/** The trailing menu of a row that stands for a stored object. */
export function actionsColumn<Row>(objectOf: (row: Row) => Feed | undefined): Column<Row> {
  return { title: "Actions", type: "menu", cell: (row) => <RowMenu object={objectOf(row)} /> };
}

function RowMenu({ object }: { object: Feed | undefined }): ReactNode {
  if (!object) return null;
  const page = pageOfObject(object);
  return (
    <Menu trigger={<IconButton icon={Ellipsis} label={`Actions for ${describe(object)}`} />}>
      <MenuItem icon={Code} href={withParams(page, { tab: "yaml" })}>
        View YAML
      </MenuItem>
      <MenuItem needs={object} icon={Pencil} href={urls.edit(object)}>
        Edit
      </MenuItem>
      <MenuItem needs={object} icon={Trash2} href={withParams(page, DELETE_PANEL)}>
        Delete…
      </MenuItem>
    </Menu>
  );
}
