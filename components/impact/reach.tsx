import type { ReactNode } from "react";
import type { ClusterImpact, Impact } from "@/lib/contract/changes";
import { counted } from "@/lib/model/wording";
import { ActionTag, RestartTag } from "./action-tag";

type Counts = Impact["reach"];

function partsOf(reach: Counts): { change: ClusterImpact["change"]; words: string }[] {
  const counts = [
    ["Removed", reach.removed],
    ["Held", reach.held],
    ["Added", reach.added],
    ["Changed", reach.changed],
    ["Unchanged", reach.unchanged],
  ] as const;
  return counts
    .filter(([, count]) => count > 0)
    .map(([change, count]) => ({ change, words: `${count} ${change.toLowerCase()}` }));
}

/** "1 removed, 8 changed, 3 unchanged". */
export function reachSummary(reach: Counts): string {
  const parts = partsOf(reach).map(({ words }) => words);
  return parts.join(", ") || "no clusters";
}

/** How far a change goes. Every impact leads with it. */
export function Reach({ reach, restarts }: { reach: Counts; restarts?: boolean }): ReactNode {
  const { touched } = reach;
  return (
    <div className="flex flex-wrap items-center gap-x-4 gap-y-1">
      <p className="text-xl font-strong tracking-tight">
        {touched === 0
          ? "No cluster changes"
          : `${counted(touched, "cluster")} ${touched === 1 ? "changes" : "change"}`}
      </p>
      <p className="flex flex-wrap gap-1.5">
        {partsOf(reach).map(({ change, words }) => (
          <ActionTag key={change} action={change}>
            {words}
          </ActionTag>
        ))}
        {restarts && <RestartTag />}
      </p>
    </div>
  );
}
