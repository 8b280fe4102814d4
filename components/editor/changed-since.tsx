import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Diff } from "@/components/ui/diff";
import { Notice } from "@/components/ui/notice";

interface ChangedSinceProps {
  what: string;
  /** The stored object when the edit began, and now. Empty if it has been deleted. */
  base: string;
  now: string;
  onAccept: () => void;
}

/** Someone else's edit, which a draft would undo. Nothing can be applied until the user has accepted that. */
export function ChangedSince({ what, base, now, onAccept }: ChangedSinceProps): ReactNode {
  return (
    <section aria-label={`Changes to ${what}`} className="space-y-2">
      <Notice
        tone="warn"
        title={`${what} has ${now ? "changed" : "been deleted"} since you began this draft`}
        action={<Button onClick={onAccept}>Continue with my draft</Button>}
      >
        {now
          ? "Applying the draft would undo the change below. Copy into it what should stay, or discard it."
          : "Applying the draft would create it again."}
      </Notice>
      {now && (
        <div className="frame">
          <Diff before={base} after={now} sides={["When you began", "Stored now"]} />
        </div>
      )}
    </section>
  );
}
