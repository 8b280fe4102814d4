import type { ReactNode } from "react";
import { ReasonDialog } from "@/components/ui/reason-dialog";
import type { ApiError } from "@/lib/contract/errors";

interface RejectionProps {
  revisions: string[];
  busy: boolean;
  failure?: ApiError;
  onReject: (reason: string, onSent: () => void) => void;
  onClose: () => void;
}

export function Rejection({ revisions, onReject, ...props }: RejectionProps): ReactNode {
  const count = revisions.length;
  const title = count === 1 ? "Reject revision" : `Reject ${count} revisions`;
  return (
    <ReasonDialog
      title={title}
      label="Reason, for the author"
      about={revisions.join()}
      onConfirm={onReject}
      {...props}
    >
      A rejected revision ships nowhere from now on. Where it already runs, it stays; the other
      clusters keep the revision released before it.
    </ReasonDialog>
  );
}
