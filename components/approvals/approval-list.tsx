import { type ReactNode, useState } from "react";
import { RestartTag } from "@/components/impact/action-tag";
import { FeedLink, NameLink } from "@/components/objects/links";
import { GateList, useGates } from "@/components/rollouts/gate-list";
import { Status } from "@/components/status/status";
import { Age } from "@/components/ui/age";
import { Button, ButtonLink } from "@/components/ui/button";
import { Empty, None } from "@/components/ui/empty";
import { Tag } from "@/components/ui/facts";
import { Kbd } from "@/components/ui/kbd";
import { useKeys } from "@/components/ui/keys";
import { type ListFrame, ListPage, shownPage } from "@/components/ui/list-page";
import { ActionBar } from "@/components/ui/page";
import { type Selection, useSelection } from "@/components/ui/selection";
import type { Column } from "@/components/ui/table";
import { useList } from "@/lib/client/list";
import { queries } from "@/lib/client/queries";
import { useUrlState } from "@/lib/client/url-state";
import { urls } from "@/lib/client/urls";
import { type InboxRow, listApprovals } from "@/lib/contract/overrides";
import { describe } from "@/lib/model/feed";
import { counted } from "@/lib/model/wording";
import { JointPanel } from "./decision-panels";

type Intent = "approve" | "reject";

const COLUMNS: Column<InboxRow>[] = [
  {
    title: "Override",
    sort: "name",
    cell: (row) => (
      <>
        <NameLink of={row.override} href={urls.approval(row.revision)} />{" "}
        {row.deleted && <Tag tone="bad">Deletion</Tag>}
      </>
    ),
  },
  { title: "Revision", type: "number", cell: (row) => row.sequence },
  { title: "Feed", sort: "feed", cell: (row) => <FeedLink of={row.feed} /> },
  {
    title: "Would change",
    type: "prose",
    cell: (row) => (
      <span className="flex flex-wrap items-center gap-x-3">
        {counted(row.clusters, "cluster")}, in {counted(row.subscriptions, "Subscription")}
        {row.restarts && <RestartTag />}
        {row.broken && <Status state="Failed">Its patch cannot apply</Status>}
      </span>
    ),
  },
  {
    title: "Author",
    sort: "author",
    cell: (row) => (
      <span title={row.cannotApprove}>
        {row.author ?? <None label="Not recorded" />}{" "}
        {row.cannotApprove && <Tag>Needs another approver</Tag>}
      </span>
    ),
  },
  { title: "Written", sort: "written", type: "number", cell: (row) => <Age time={row.created} /> },
  {
    title: "Actions",
    type: "menu",
    cell: (row) => (
      <ButtonLink href={urls.approval(row.revision)} className="h-7!">
        Review
      </ButtonLink>
    ),
  },
];

const idOf = ({ revision }: InboxRow): string => revision;

function NoRevisions({ title }: { title: string }): ReactNode {
  return (
    <Empty title={title} action={<ButtonLink href={urls.overrides}>See the overrides</ButtonLink>}>
      An edit of an ApplyLater override waits here, with its diff for each cluster.
    </Empty>
  );
}

export function ApprovalList(frame: ListFrame): ReactNode {
  const url = useUrlState();
  const list = useList(listApprovals.input, queries.approvals);
  const gates = useGates();
  const [result, setResult] = useState("");
  const rows = shownPage(list)?.items ?? [];
  const open = (intent: Intent, revisions: string[]): void =>
    url.push({ [intent]: revisions.join(",") });
  const close = (): void => url.push({ approve: "", reject: "" });
  const selection = useSelection(rows, { nameOf: (row) => describe(row.override), idOf });
  // Without a selection, the keys take the row in focus.
  const decide = (intent: Intent): void => {
    const chosen = selection.rows.length > 0 ? selection.rows : [selection.focused() ?? []].flat();
    if (chosen.length > 0) open(intent, chosen.map(idOf));
  };
  useKeys({ a: () => decide("approve"), r: () => decide("reject") });
  const deciding = url.get("approve") ?? url.get("reject");

  return (
    <>
      <ListPage
        {...frame}
        tabs={
          <>
            {frame.tabs}
            <GateList of={gates} />
          </>
        }
        noun="waiting revision"
        {...list}
        columns={COLUMNS}
        selection={selection}
        keyOf={idOf}
        empty={
          <NoRevisions
            title={
              gates.page?.total || gates.input.q
                ? "No override waits for approval"
                : "Nothing waits for approval"
            }
          />
        }
        footer={
          (rows.length > 0 || result) && <SelectionBar {...{ rows, selection, result, open }} />
        }
      />
      {deciding && (
        <JointPanel
          key={deciding}
          revisions={deciding.split(",")}
          rows={rows}
          rejecting={url.get("reject") !== undefined}
          onClose={close}
          onDecided={(decision, count) => {
            setResult(`${decision} ${counted(count, "revision")}.`);
            selection.clear();
            close();
          }}
        />
      )}
    </>
  );
}

interface SelectionBarProps {
  rows: InboxRow[];
  selection: Selection<InboxRow>;
  /** What the last decision came to. */
  result: string;
  open: (intent: Intent, revisions: string[]) => void;
}

const HINT = (
  <span className="max-sm:hidden">
    <Kbd>j</Kbd> <Kbd>k</Kbd> move, <Kbd>x</Kbd> selects, <Kbd>a</Kbd> approves and <Kbd>r</Kbd>{" "}
    rejects, after a preview.
  </span>
);

function SelectionBar({ rows, selection, result, open }: SelectionBarProps): ReactNode {
  const revisions = selection.rows.map(idOf);
  const none = revisions.length === 0;
  const idle = result ? <Status state="Ready">{result}</Status> : HINT;
  return (
    <ActionBar note={none ? idle : `${revisions.length} selected`}>
      <Button
        variant="quiet"
        disabled={rows.length === 0}
        onClick={none ? selection.selectPage : selection.clear}
      >
        {none ? "Select all" : "Clear"}
      </Button>
      <Button needs="approve" disabled={none} onClick={() => open("reject", revisions)}>
        Reject…
      </Button>
      <Button
        needs="approve"
        variant="primary"
        disabled={none}
        onClick={() => open("approve", revisions)}
      >
        Approve…
      </Button>
    </ActionBar>
  );
}
