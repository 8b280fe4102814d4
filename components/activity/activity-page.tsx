"use client";

import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { Name, NameLink } from "@/components/objects/links";
import { Age } from "@/components/ui/age";
import { Button } from "@/components/ui/button";
import { Empty, None } from "@/components/ui/empty";
import { Tag, type Tone } from "@/components/ui/facts";
import { ListPage } from "@/components/ui/list-page";
import { Menu, MenuItem } from "@/components/ui/menu";
import { Notice } from "@/components/ui/notice";
import type { Column } from "@/components/ui/table";
import { call, failureOf } from "@/lib/client/call";
import { save } from "@/lib/client/download";
import { useList } from "@/lib/client/list";
import { queries } from "@/lib/client/queries";
import { pageOfObject } from "@/lib/client/urls";
import { type ActivityRow, exportActivity, listActivity } from "@/lib/contract/activity";
import { describe } from "@/lib/model/feed";
import { ActivityFilters, wordFor } from "./activity-filters";

const TONES: Partial<Record<ActivityRow["action"], Tone>> = {
  Approved: "ok",
  Deleted: "bad",
  Rejected: "bad",
  Aborted: "bad",
  RolledBack: "warn",
  Paused: "warn",
  Skipped: "warn",
  Drained: "warn",
  Cordoned: "warn",
};
const WITHOUT_PAGE = ["Hub", "Grant", "Approval"];

const COLUMNS: Column<ActivityRow>[] = [
  { title: "When", sort: "when", cell: (row) => <Age time={row.time} /> },
  {
    title: "Who",
    sort: "user",
    cell: ({ user }) =>
      user ?? (
        <span
          className="text-muted"
          title="Kubernetes does not record who writes with another tool."
        >
          Not recorded
        </span>
      ),
  },
  {
    title: "Action",
    sort: "action",
    cell: ({ action }) => <Tag tone={TONES[action]}>{wordFor(action)}</Tag>,
  },
  {
    title: "Object",
    sort: "object",
    cell: ({ object, action }) =>
      action === "Deleted" || WITHOUT_PAGE.includes(object.kind) ? (
        <Name of={object} />
      ) : (
        <NameLink of={object} href={pageOfObject(object)} />
      ),
  },
  {
    title: "Detail",
    type: "story",
    cell: ({ detail, feed }) => (
      <span className="text-muted">{detail ?? (feed ? `For ${describe(feed)}.` : <None />)}</span>
    ),
  },
];

/** Who applied, approved, rejected or rolled back what. */
export function ActivityPage(): ReactNode {
  const list = useList(listActivity.input, queries.activity);
  const { input, query } = list;
  const download = useMutation({
    mutationFn: (format: "csv" | "json") => call(exportActivity, { ...input, format }),
    onSuccess: save,
  });
  return (
    <ListPage
      title="Activity"
      noun="action"
      wordsOnly
      {...list}
      columns={COLUMNS}
      keyOf={({ id }) => id}
      filters={<ActivityFilters input={input} users={query.data?.users ?? []} />}
      empty={
        <Empty title="Nothing has been done yet">
          Each change, deletion, approval and rollback shows here, with who made it.
        </Empty>
      }
      actions={
        <Menu
          trigger={
            <Button disabled={download.isPending || list.mistakes.length > 0}>
              <Download /> Export
            </Button>
          }
        >
          <MenuItem onSelect={() => download.mutate("csv")}>All that match, as CSV</MenuItem>
          <MenuItem onSelect={() => download.mutate("json")}>All that match, as JSON</MenuItem>
        </Menu>
      }
      footer={
        download.error && (
          <Notice banner tone="bad" title="The export failed">
            {failureOf(download.error).message}
          </Notice>
        )
      }
    />
  );
}
