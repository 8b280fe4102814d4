import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Status } from "@/components/status/status";
import { Button } from "@/components/ui/button";
import { Panel } from "@/components/ui/dialog";
import { Loaded } from "@/components/ui/loaded";
import { LocalTable } from "@/components/ui/local-table";
import { Notice } from "@/components/ui/notice";
import { ActionBar, Section } from "@/components/ui/page";
import { RowsSkeleton } from "@/components/ui/skeleton";
import type { Column } from "@/components/ui/table";
import { failureOf } from "@/lib/client/call";
import type { Some } from "@/lib/contract/common";
import { counted } from "@/lib/model/wording";

/** One object of a batch, and what would become of it, or why nothing would. */
export interface Entry {
  name: string;
  detail: string;
}

export interface Step extends Entry {
  /** It must fail if the object is no longer as `detail` says. */
  run(): Promise<unknown>;
}

export interface Batch {
  steps: Step[];
  spared: Some<Entry>;
}

interface BatchPanelProps {
  /** As in "Pause 3 rollouts". */
  verb: string;
  noun: string;
  isDrastic: boolean;
  /** What `plan` depends on. */
  about: unknown;
  plan: (signal: AbortSignal) => Promise<Batch>;
  onDone: () => void;
  onClose: () => void;
}

/** For each step that has run, why it failed. Null if it did not. */
type Outcomes = Map<string, string | null>;

/** A preview of separate writes, which are then made one by one. A failure does not stop the others. */
export function BatchPanel(props: BatchPanelProps): ReactNode {
  const { verb, noun, isDrastic, about, plan, onDone, onClose } = props;
  // What the user confirms must not change under their eyes, so it is read once.
  const query = useQuery({
    queryKey: ["batch", verb, about],
    queryFn: ({ signal }) => plan(signal),
    staleTime: Infinity,
    gcTime: 0,
  });
  const [outcomes, setOutcomes] = useState<Outcomes>(new Map());
  const batch = useMutation({
    mutationFn: async (steps: Step[]) => {
      for (const { name, run } of steps) {
        const failure = await run().then(
          () => null,
          (error) => failureOf(error).message,
        );
        setOutcomes((known) => new Map(known).set(name, failure));
      }
    },
    onSuccess: onDone,
  });
  const steps = query.data?.steps ?? [];
  const progress = `${outcomes.size} of ${steps.length} done…`;

  const footer = batch.isSuccess ? (
    <ActionBar>
      <Button variant="primary" onClick={onClose}>
        Done
      </Button>
    </ActionBar>
  ) : (
    <ActionBar note={batch.isPending ? progress : "Nothing is written until you confirm."}>
      <Button disabled={batch.isPending} onClick={onClose}>
        Cancel
      </Button>
      <Button
        variant={isDrastic ? "danger" : "primary"}
        disabled={steps.length === 0 || batch.isPending}
        onClick={() => batch.mutate(steps)}
      >
        {steps.length > 0 ? `${verb} ${counted(steps.length, noun)}` : verb}
      </Button>
    </ActionBar>
  );
  return (
    // Closed midway, it could not say which writes have failed.
    <Panel title={`${verb} ${noun}s`} onClose={() => batch.isPending || onClose()} footer={footer}>
      {batch.isSuccess && <Summary noun={noun} outcomes={outcomes} />}
      <Loaded query={query} what="what would follow" skeleton={<RowsSkeleton />}>
        {({ spared }) => (
          <>
            <Entries
              title={batch.isIdle ? "What would follow" : "What has followed"}
              scope="due"
              of={steps}
              empty="None of them can take this now."
              {...{ noun, outcomes }}
            />
            {spared.total > 0 && (
              <Entries title="Left as they are" scope="spared" noun={noun} of={spared} />
            )}
          </>
        )}
      </Loaded>
    </Panel>
  );
}

function Summary({ noun, outcomes }: { noun: string; outcomes: Outcomes }): ReactNode {
  const failed = [...outcomes.values()].filter((failure) => failure !== null).length;
  if (failed === 0) return <Notice tone="ok" title={`Done for ${counted(outcomes.size, noun)}`} />;
  return <Notice tone="bad" title={`It failed for ${failed} of ${counted(outcomes.size, noun)}`} />;
}

interface EntriesProps {
  title: string;
  noun: string;
  scope: string;
  of: Entry[] | Some<Entry>;
  empty?: string;
  outcomes?: Outcomes;
}

function Entries({ title, outcomes, ...table }: EntriesProps): ReactNode {
  const detailOf = ({ name, detail }: Entry): string => outcomes?.get(name) ?? detail;
  const stateOf = ({ name }: Entry): string => {
    const failure = outcomes?.get(name);
    return failure === undefined ? "" : failure === null ? "Done" : "Failed";
  };
  const result: Column<Entry> = {
    title: "Result",
    rank: stateOf,
    cell: (row) =>
      stateOf(row) && (
        <Status state={stateOf(row) === "Done" ? "Ready" : "Failed"}>{stateOf(row)}</Status>
      ),
  };
  const columns: Column<Entry>[] = [
    {
      title: "Name",
      rank: ({ name }) => name,
      cell: ({ name }) => <span className="font-strong">{name}</span>,
    },
    ...(outcomes?.size ? [result] : []),
    { title: outcomes ? "Effect" : "Why", type: "story", rank: detailOf, cell: detailOf },
  ];
  return (
    <Section title={title}>
      <LocalTable label={title} columns={columns} keyOf={({ name }) => name} {...table} />
    </Section>
  );
}
