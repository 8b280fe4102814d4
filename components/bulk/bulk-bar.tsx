import { useMutation, useQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Failure } from "@/components/ui/loaded";
import type { Selection } from "@/components/ui/selection";
import { targetParams, type Targets } from "@/lib/client/bulk";
import { call, failureOf } from "@/lib/client/call";
import { save } from "@/lib/client/download";
import { queries } from "@/lib/client/queries";
import { whyNotWrite } from "@/lib/client/rights";
import { useUrlState } from "@/lib/client/url-state";
import { exportObjects, type Matching } from "@/lib/contract/changes";
import type { Feed, Page } from "@/lib/contract/common";
import { BULK, BULK_LABELS } from "./actions";
import { SelectionBar } from "./selection-bar";

interface BulkBarProps<Row> {
  noun: string;
  selection: Selection<Row>;
  /** Those of the selected rows. */
  objects: Feed[];
  filters: Matching;
  page: Page<Row>;
}

export function BulkBar<Row>(props: BulkBarProps<Row>): ReactNode {
  const { noun, selection, objects, filters, page } = props;
  const url = useUrlState();
  const rights = useQuery(queries.session).data?.rights;
  const { rule, actions } = BULK[filters.list];
  const needs = objects.find((object) => rights && whyNotWrite(rights, object)) ?? rule;
  const targets: Targets = selection.isAll ? { matching: filters } : { objects };
  const download = useMutation({ mutationFn: () => call(exportObjects, targets), onSuccess: save });
  const failure = download.error && (
    <Failure banner title="The export failed" failure={failureOf(download.error)} />
  );

  return (
    <SelectionBar {...{ noun, selection, page, failure }}>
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
    </SelectionBar>
  );
}
