import { useMutation, useQueryClient } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { reachSummary } from "@/components/impact/reach";
import { Button } from "@/components/ui/button";
import { Modal } from "@/components/ui/dialog";
import { Failure } from "@/components/ui/loaded";
import { Notice } from "@/components/ui/notice";
import { ActionBar } from "@/components/ui/page";
import { type ArgumentsOf, call, failureOf } from "@/lib/client/call";
import { queries } from "@/lib/client/queries";
import { counted } from "@/lib/client/wording";
import type { Impact } from "@/lib/contract/changes";
import type { ApiError } from "@/lib/contract/errors";
import { decideApproval } from "@/lib/contract/overrides";

type Verdict = Omit<ArgumentsOf<typeof decideApproval>, "revision">;

/** Approves the impact that the user has seen, and no other. */
export function Decision({ revision, impact }: { revision: string; impact: Impact }): ReactNode {
  const client = useQueryClient();
  const [seen, setSeen] = useState(impact);
  const [rejecting, setRejecting] = useState(false);
  const decide = useMutation({
    mutationFn: (verdict: Verdict) => call(decideApproval, { revision, ...verdict }),
    // After a Stale answer too: reading again is what shows the user what is new.
    onSettled: () =>
      client.invalidateQueries({ queryKey: queries.approval({ revision }).queryKey }),
  });
  const moved = seen.id !== impact.id;
  const failure = decide.error ? failureOf(decide.error) : undefined;
  const busy = decide.isPending || decide.isSuccess;
  const { touched } = impact.reach;

  function acknowledge(): void {
    setSeen(impact);
    decide.reset();
  }

  return (
    <>
      {moved && <Moved before={seen} now={impact} onSeen={acknowledge} />}
      {failure && !moved && !rejecting && (
        <Failure banner title="Nothing was decided" failure={failure} />
      )}
      <ActionBar
        note={busy ? "Recording your decision…" : "Approving ships this revision at once."}
      >
        <Button disabled={busy} onClick={() => setRejecting(true)}>
          Reject…
        </Button>
        <Button
          variant="primary"
          disabled={busy || moved}
          onClick={() => decide.mutate({ decision: "Approved", impactId: seen.id })}
        >
          {touched > 0 ? `Approve for ${counted(touched, "cluster")}` : "Approve"}
        </Button>
      </ActionBar>
      {rejecting && (
        <Rejection
          busy={busy}
          failure={failure}
          onReject={(reason) => decide.mutate({ decision: "Rejected", reason })}
          onClose={() => setRejecting(false)}
        />
      )}
    </>
  );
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

interface RejectionProps {
  busy: boolean;
  failure?: ApiError;
  onReject: (reason: string) => void;
  onClose: () => void;
}

function Rejection({ busy, failure, onReject, onClose }: RejectionProps): ReactNode {
  const [text, setText] = useState("");
  const reason = text.trim();
  const footer = (
    <ActionBar note={!reason && "Give a reason first."}>
      <Button onClick={onClose}>Cancel</Button>
      <Button variant="danger" disabled={busy || !reason} onClick={() => onReject(reason)}>
        Reject revision
      </Button>
    </ActionBar>
  );
  return (
    <Modal title="Reject this revision" onClose={onClose} footer={footer}>
      <p className="text-muted">It will never ship. The revision released before it stays.</p>
      <label className="block space-y-1">
        <span className="block font-strong">Reason, for its author</span>
        <textarea
          rows={3}
          maxLength={2000}
          value={text}
          onChange={(event) => setText(event.target.value)}
          className="block w-full rounded-md border border-edge px-2 py-1.5 -outline-offset-1"
        />
      </label>
      {failure && <Failure title="Nothing was decided" failure={failure} />}
    </Modal>
  );
}
