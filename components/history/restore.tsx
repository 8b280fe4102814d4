import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { ChangePanel } from "@/components/impact/change-panel";
import { Button } from "@/components/ui/button";
import type { Column } from "@/components/ui/table";
import { queries } from "@/lib/client/queries";
import { useUrlState } from "@/lib/client/url-state";
import { objects } from "@/lib/client/urls";
import type { RevisionRow } from "@/lib/contract/overrides";
import { describe } from "@/lib/model/feed";

type Revision = Pick<RevisionRow, "override" | "sequence" | "restorable">;

function nameOf({ override, sequence }: Revision): string {
  return `revision ${sequence} of ${describe(override)}`;
}

/** Its buttons open the `RestorePanel` of the same page. */
export const restoreColumn: Column<Revision> = {
  title: "Actions",
  type: "menu",
  cell: (row) => <RestoreButton row={row} />,
};

function RestoreButton({ row }: { row: Revision }): ReactNode {
  const url = useUrlState();
  if (!row.restorable) return null;
  const restore = row.restorable.name;
  return (
    <Button
      needs="edit"
      className="h-7!"
      aria-label={`Restore ${nameOf(row)}`}
      onClick={() => url.push({ restore })}
    >
      Restore…
    </Button>
  );
}

export function RestorePanel(): ReactNode {
  const url = useUrlState();
  const revision = url.get("restore") ?? "";
  const { data } = useQuery({ ...queries.approval({ revision }), enabled: revision !== "" });
  if (!revision) return null;
  const close = (): void => url.push({ restore: "" });
  return (
    <ChangePanel
      key={revision}
      action="restore"
      object={objects.revision(revision)}
      subject={data ? nameOf(data) : "a revision"}
      next={<Button onClick={close}>Done</Button>}
      onClose={close}
    />
  );
}
