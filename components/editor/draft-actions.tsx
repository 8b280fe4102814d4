import { type ReactNode, useState } from "react";
import { DraftsKept } from "@/components/shell/kept-drafts";
import { Button } from "@/components/ui/button";
import { setDraft, useTextDrafts } from "@/lib/client/text-drafts";
import { DiscardDialog } from "./discard-dialog";

/** For the header of a page that edits one drafted text, given its key. */
export function DraftActions({ of: key }: { of: string }): ReactNode {
  const hasDraft = useTextDrafts((drafts) => key in drafts);
  const [isAsking, setAsking] = useState(false);
  return (
    <>
      {hasDraft && <DraftsKept />}
      <Button disabled={!hasDraft} onClick={() => setAsking(true)}>
        Discard…
      </Button>
      {isAsking && (
        <DiscardDialog
          title="Discard the draft?"
          onDiscard={() => setDraft(key, undefined)}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}
