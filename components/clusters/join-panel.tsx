import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { ImpactView } from "@/components/impact/impact-view";
import { Button, ButtonLink } from "@/components/ui/button";
import { Panel } from "@/components/ui/dialog";
import { Failure } from "@/components/ui/loaded";
import { ActionBar, Section } from "@/components/ui/page";
import { call, failureOf } from "@/lib/client/call";
import { urls } from "@/lib/client/urls";
import {
  joinCluster,
  type Joining,
  type JoinPreview,
  previewJoin,
} from "@/lib/contract/membership";
import { type JoinDraft, JoinFields, missingIn, toJoining } from "./join-fields";
import { JoinOutcome } from "./join-outcome";

interface JoinPanelProps {
  /** A cluster that joins again, to change its mode or to get its agent's credential. */
  again?: Pick<JoinDraft, "name" | "mode">;
  onClose: () => void;
}

/** The draft holds a credential, so it stays out of the URL, and out of every cache once this closes. */
export function JoinPanel({ again, onClose }: JoinPanelProps): ReactNode {
  const [draft, setDraft] = useState<JoinDraft>({ name: "", mode: "Push", ...again });
  const preview = useMutation({
    mutationFn: (input: Joining) => call(previewJoin, input),
    gcTime: 0,
  });
  const join = useMutation({ mutationFn: (input: Joining) => call(joinCluster, input), gcTime: 0 });
  const input = toJoining(draft, Boolean(again));
  const missing = missingIn(draft);
  const error = join.error ?? preview.error;

  function edit(changes: Partial<JoinDraft>): void {
    setDraft((current) => ({ ...current, ...changes }));
    preview.reset();
    join.reset();
  }

  const note = join.isPending ? "Joining…" : preview.isPending ? "Checking…" : missing;
  const footer = join.data ? (
    <ActionBar>
      <ButtonLink variant="primary" href={urls.cluster(join.data.cluster)}>
        Go to {draft.name}
      </ButtonLink>
    </ActionBar>
  ) : (
    <ActionBar note={note ?? "Nothing is written until you confirm."}>
      <Button onClick={onClose}>Cancel</Button>
      <Button
        variant="primary"
        disabled={note !== undefined}
        // The second half of a double click must not confirm a preview that nobody has read.
        onClick={({ detail }) => detail < 2 && (preview.data ? join : preview).mutate(input)}
      >
        {preview.data ? `Join ${draft.name}` : "Preview"}
      </Button>
    </ActionBar>
  );

  return (
    <Panel
      title={again ? `Join ${again.name} again` : "Join a cluster"}
      onClose={onClose}
      footer={footer}
    >
      {join.data ? (
        <JoinOutcome joined={join.data} />
      ) : (
        <>
          <fieldset disabled={join.isPending} className="min-w-0 space-y-4">
            <JoinFields draft={draft} isNew={!again} onChange={edit} />
          </fieldset>
          {(error ?? preview.data) && (
            <div ref={reveal} className="space-y-6">
              {error && <Failure title="Cannot join it" failure={failureOf(error)} />}
              {preview.data && <Consequences preview={preview.data} />}
            </div>
          )}
        </>
      )}
    </Panel>
  );
}

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}

function Consequences({ preview }: { preview: JoinPreview }): ReactNode {
  return (
    <>
      <Section title="What Berth will do">
        <ol className="list-decimal space-y-1 pl-5 wrap-anywhere">
          {preview.steps.map((step) => (
            <li key={step}>{step}</li>
          ))}
        </ol>
      </Section>
      <Section
        title="Once it is ready"
        hint="Replicas that go by free room follow its first report."
      >
        <ImpactView impact={preview.impact} />
      </Section>
    </>
  );
}
