import type { ReactNode } from "react";
import { useDraftedText } from "@/lib/client/text-drafts";
import type { ApiError } from "@/lib/contract/errors";
import { Button } from "./button";
import { Modal } from "./dialog";
import { Failure } from "./loaded";
import { ActionBar } from "./page";

interface ReasonDialogProps {
  /** Of the dialog, and of the button that confirms it. */
  title: string;
  label: string;
  /** What the reason is for. Its draft survives a reload, until it is sent or the dialog is closed. */
  about: string;
  optional?: boolean;
  busy: boolean;
  failure?: ApiError;
  /** It calls `onSent` once the server has the reason. */
  onConfirm: (reason: string, onSent: () => void) => void;
  onClose: () => void;
  /** What confirming does. */
  children: ReactNode;
}

/** Confirms a drastic step, and takes the reason for it. */
export function ReasonDialog(props: ReasonDialogProps): ReactNode {
  const { title, label, optional, busy, failure, children } = props;
  const { text, setText, discard } = useDraftedText(`reason ${props.about}`, "", { slight: true });
  const onConfirm = (reason: string): void => props.onConfirm(reason, discard);
  function onClose(): void {
    discard();
    props.onClose();
  }
  const reason = text.trim();
  const lacksReason = !optional && reason === "";
  const ready = !busy && !lacksReason;
  const footer = (
    <ActionBar note={lacksReason && "Give a reason first."}>
      <Button onClick={onClose}>Cancel</Button>
      <Button variant="danger" disabled={!ready} onClick={() => onConfirm(reason)}>
        {title}
      </Button>
    </ActionBar>
  );
  return (
    <Modal title={title} onClose={onClose} footer={footer}>
      <p className="text-muted">{children}</p>
      <label className="block space-y-1">
        <span className="block font-strong">{label}</span>
        <textarea
          rows={3}
          maxLength={2000}
          value={text}
          onChange={(event) => setText(event.target.value)}
          onKeyDown={({ key, ctrlKey, metaKey }) => {
            if (key === "Enter" && (ctrlKey || metaKey) && ready) onConfirm(reason);
          }}
          className="block w-full rounded-md border border-edge px-2 py-1.5 -outline-offset-1"
        />
      </label>
      {failure && <Failure title="Nothing was decided" failure={failure} />}
    </Modal>
  );
}
