import { NameLink } from "@/components/objects/links";
import { Tag } from "@/components/ui/facts";
import type { Column } from "@/components/ui/table";
import { urls } from "@/lib/client/urls";
import type { WorkRow } from "@/lib/contract/works";

export const nameColumn: Column<WorkRow> = {
  title: "Name",
  sort: "name",
  cell: (row) => (
    <>
      <NameLink of={{ name: row.name }} href={urls.work(row)} />{" "}
      {row.deleting && <Tag>Deleting</Tag>}
    </>
  ),
};
