import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Modal } from "@/components/ui/dialog";
import { Failure } from "@/components/ui/loaded";
import { ActionBar } from "@/components/ui/page";
import type { ApiError } from "@/lib/contract/errors";

interface RejectionProps {
  /** How many revisions. */
  count: number;
  busy: boolean;
  failure?: ApiError;
  onReject: (reason: string) => void;
  onClose: () => void;
}

export function Rejection({ count, busy, failure, onReject, onClose }: RejectionProps): ReactNode {
  const [text, setText] = useState("");
  const reason = text.trim();
  const ready = !busy && reason !== "";
  const label = count === 1 ? "Reject revision" : `Reject ${count} revisions`;
  const footer = (
    <ActionBar note={!reason && "Give a reason first."}>
      <Button onClick={onClose}>Cancel</Button>
      <Button variant="danger" disabled={!ready} onClick={() => onReject(reason)}>
        {label}
      </Button>
    </ActionBar>
  );
  return (
    <Modal title={label} onClose={onClose} footer={footer}>
      <p className="text-muted">
        A rejected revision ships nowhere from now on. Where it already runs, it stays; the other
        clusters keep the revision released before it.
      </p>
      <label className="block space-y-1">
        <span className="block font-strong">Reason, for the author</span>
        <textarea
          rows={3}
          maxLength={2000}
          value={text}
          onChange={(event) => setText(event.target.value)}
          onKeyDown={({ key, ctrlKey, metaKey }) => {
            if (key === "Enter" && (ctrlKey || metaKey) && ready) onReject(reason);
          }}
          className="block w-full rounded-md border border-edge px-2 py-1.5 -outline-offset-1"
        />
      </label>
      {failure && <Failure title="Nothing was decided" failure={failure} />}
    </Modal>
  );
}
