import { useMutation, useQueryClient } from "@tanstack/react-query";
import { type ReactNode, useRef, useState } from "react";
import { reachSummary } from "@/components/impact/reach";
import { Button } from "@/components/ui/button";
import { useKeys } from "@/components/ui/keys";
import { Failure } from "@/components/ui/loaded";
import { Notice } from "@/components/ui/notice";
import { ActionBar } from "@/components/ui/page";
import { type ArgumentsOf, call, failureOf } from "@/lib/client/call";
import { DECISION_PREVIEWS } from "@/lib/client/queries";
import { useDenied } from "@/lib/client/rights";
import type { Impact } from "@/lib/contract/changes";
import { decide } from "@/lib/contract/overrides";
import { counted } from "@/lib/model/wording";
import { Rejection } from "./rejection";

type Verdict = Omit<ArgumentsOf<typeof decide>, "revisions">;

export interface DecisionProps {
  revisions: string[];
  /** Approve only for these. A rejection holds everywhere, so it is then not offered. */
  clusters?: string[];
  /** Absent while it loads, and once there is nothing to decide. */
  impact?: Impact;
  cannotApprove?: string;
  /** Starts with the reason for a rejection. */
  rejecting?: boolean;
  /** The revision waits no more. Only a refusal is still shown, which says why. */
  over?: boolean;
  onDecided?: (decision: Verdict["decision"], count: number) => void;
  /** More buttons. */
  children?: ReactNode;
}

/** Approves the impact that the user has seen, and no other. */
export function Decision(props: DecisionProps): ReactNode {
  const { revisions, clusters, impact } = props;
  const denied = useDenied(decide.rule);
  const cannotApprove = denied ?? props.cannotApprove;
  const client = useQueryClient();
  const [seen, setSeen] = useState(impact);
  if (impact && !seen) setSeen(impact);
  const [rejecting, setRejecting] = useState(props.rejecting ?? false);
  const approve = useRef<HTMLButtonElement>(null);
  const decision = useMutation({
    mutationFn: (verdict: Verdict) => call(decide, { revisions, ...verdict }),
    // After a Stale answer too: reading again is what shows the user what is new.
    onSettled: async (result, error, verdict) => {
      if (error) void client.invalidateQueries({ queryKey: [DECISION_PREVIEWS] });
      await client.invalidateQueries({ queryKey: ["approvals"] });
      if (result) props.onDecided?.(verdict.decision, result.decided.length);
    },
  });
  // A key only leads to the button, so that a stray one ships nothing.
  useKeys(
    { a: () => approve.current?.focus(), r: () => setRejecting(!clusters && !denied) },
    approve,
  );

  const busy = decision.isPending || decision.isSuccess;
  const moved = !busy && seen && impact && seen.id !== impact.id;
  const failure = decision.error ? failureOf(decision.error) : undefined;
  const refusal = failure && <Failure banner title="Nothing was decided" failure={failure} />;
  if (props.over) return refusal;

  function acknowledge(): void {
    setSeen(impact);
    decision.reset();
  }

  return (
    <>
      {moved && <Moved before={seen} now={impact} onSeen={acknowledge} />}
      {!moved && !rejecting && refusal}
      <ActionBar note={busy ? "Recording your decision…" : (cannotApprove ?? noteFor(props))}>
        {!clusters && (
          <Button needs={decide.rule} disabled={busy} onClick={() => setRejecting(true)}>
            Reject…
          </Button>
        )}
        {props.children}
        <Button
          ref={approve}
          variant="primary"
          disabled={busy || moved || !impact || cannotApprove !== undefined}
          onClick={() => decision.mutate({ decision: "Approved", clusters, impactId: seen?.id })}
        >
          {impact?.reach.touched
            ? `Approve for ${counted(impact.reach.touched, "cluster")}`
            : "Approve"}
        </Button>
      </ActionBar>
      {rejecting && (
        <Rejection
          revisions={revisions}
          busy={busy}
          failure={failure}
          onReject={(reason, onSent) =>
            void decision.mutateAsync({ decision: "Rejected", reason }).then(onSent, () => {})
          }
          onClose={() => setRejecting(false)}
        />
      )}
    </>
  );
}

function noteFor({ revisions, clusters }: DecisionProps): string {
  if (clusters) return "It goes on waiting for the other clusters.";
  return `Approving ships ${revisions.length === 1 ? "this revision" : "these revisions"} at once.`;
}

function Moved(props: { before: Impact; now: Impact; onSeen: () => void }): ReactNode {
  const [before, now] = [reachSummary(props.before.reach), reachSummary(props.now.reach)];
  return (
    <Notice
      banner
      tone="warn"
      title="What approving does has changed since you opened this"
      action={<Button onClick={props.onSeen}>I have read the new diffs</Button>}
    >
      {before === now
        ? "It reaches as many clusters, but its diffs differ."
        : `Before: ${before}. Now: ${now}.`}
    </Notice>
  );
}
