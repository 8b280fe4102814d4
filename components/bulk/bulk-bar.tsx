import { useMutation, useQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Failure } from "@/components/ui/loaded";
import { ActionBar } from "@/components/ui/page";
import type { Selection } from "@/components/ui/selection";
import { targetParams, type Targets } from "@/lib/client/bulk";
import { call, failureOf } from "@/lib/client/call";
import { save } from "@/lib/client/download";
import { queries } from "@/lib/client/queries";
import { whyNotWrite } from "@/lib/client/rights";
import { useUrlState } from "@/lib/client/url-state";
import { decimal } from "@/lib/client/wording";
import { exportObjects, type Matching } from "@/lib/contract/changes";
import type { Feed, Page } from "@/lib/contract/common";
import { counted } from "@/lib/model/wording";
import { BULK, BULK_LABELS } from "./actions";

interface BulkBarProps<Row> {
  noun: string;
  selection: Selection<Row>;
  /** Those of the selected rows. */
  objects: Feed[];
  filters: Matching;
  page: Page<Row>;
}

const INLINE = "font-strong text-accent hover:underline";

export function BulkBar<Row>(props: BulkBarProps<Row>): ReactNode {
  const { noun, selection, objects, filters, page } = props;
  const url = useUrlState();
  const rights = useQuery(queries.session).data?.rights;
  const { rule, actions } = BULK[filters.list];
  const needs = objects.find((object) => rights && whyNotWrite(rights, object)) ?? rule;
  const targets: Targets = selection.isAll ? { matching: filters } : { objects };
  const download = useMutation({ mutationFn: () => call(exportObjects, targets), onSuccess: save });
  const total = decimal(page.total);

  const note = (
    <span className="flex flex-wrap gap-x-4 tabular-nums">
      <span className="font-strong text-ink">
        {selection.isAll
          ? `All ${counted(page.total, noun)} that match are selected`
          : `${counted(objects.length, noun)} selected`}
      </span>
      {!selection.isAll && page.total > page.items.length && (
        <button type="button" className={INLINE} onClick={selection.selectAll}>
          Select all {total} that match
        </button>
      )}
      <button type="button" className={INLINE} onClick={selection.clear}>
        Deselect
      </button>
    </span>
  );
  return (
    <section aria-label="Selection" className="shrink-0">
      {download.error && (
        <Failure banner title="The export failed" failure={failureOf(download.error)} />
      )}
      <ActionBar note={note}>
        <Button disabled={download.isPending} onClick={() => download.mutate()}>
          <Download /> Export
        </Button>
        {actions.map((bulk) => (
          <Button
            key={bulk}
            needs={needs}
            onClick={() => url.push({ bulk, of: targetParams(targets) })}
          >
            {BULK_LABELS[bulk]}
          </Button>
        ))}
      </ActionBar>
    </section>
  );
}
