import { useSearchParams } from "next/navigation";
import { type ReactNode, useState } from "react";
import { SelectionBar } from "@/components/bulk/selection-bar";
import { Button } from "@/components/ui/button";
import { lazyPanel } from "@/components/ui/lazy";
import { ListPage, type ListPageProps, shownPage } from "@/components/ui/list-page";
import { useSelection } from "@/components/ui/selection";
import { useUrlState } from "@/lib/client/url-state";
import type { MemberPolicy } from "./policy-deletion";

const PolicyDeletion = lazyPanel(async () => (await import("./policy-deletion")).PolicyDeletion);

interface PolicyListProps<Row> extends ListPageProps<Row> {
  /** Undefined for a row that the hub delivers, and would put back. */
  nameOf: (row: Row) => string | undefined;
  policiesIn: (row: Row) => MemberPolicy[];
}

/** A list of groups or rules. Those that were written to members can be deleted together. */
export function PolicyList<Row>({ nameOf, policiesIn, ...props }: PolicyListProps<Row>): ReactNode {
  const { noun, keyOf, query } = props;
  const url = useUrlState();
  const named = useSearchParams().getAll("of");
  const page = shownPage(props);
  const offered = page?.items.filter((row) => nameOf(row) !== undefined) ?? [];
  const selection = useSelection(offered, { nameOf, idOf: keyOf });

  // Rows vanish from the list as they are deleted, and the panel must outlive them.
  const [chosen, setChosen] = useState<Row[]>();
  const isOpen = url.get("bulk") === "delete";
  if (!isOpen && chosen) setChosen(undefined);
  if (isOpen && !chosen && page && !query.isPlaceholderData)
    setChosen(offered.filter((row) => named.includes(keyOf(row))));

  const footer = (
    <>
      {props.footer}
      {selection.rows.length > 0 && (
        <SelectionBar {...{ noun, selection }}>
          <Button
            needs="reachMembers"
            onClick={() => url.push({ bulk: "delete", of: selection.rows.map(keyOf) })}
          >
            Delete…
          </Button>
        </SelectionBar>
      )}
    </>
  );
  return (
    <>
      <ListPage {...props} selection={offered.length > 0 ? selection : undefined} footer={footer} />
      {chosen && (
        <PolicyDeletion
          noun={noun}
          policies={chosen.flatMap(policiesIn)}
          missing={new Set(named).size - chosen.length}
          onDone={selection.clear}
          onClose={() => url.push({ bulk: "", of: "" })}
        />
      )}
    </>
  );
}
