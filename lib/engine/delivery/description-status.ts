import type { Part } from "@/lib/model/description";
import { describe } from "@/lib/model/feed";
import type { DescriptionStatus, ManifestStatus } from "@/lib/model/resources";
import { fieldsOf } from "@/lib/model/workload";
import { remembering, type State, worst } from "./health";
import { LONGEST_MESSAGE, type Outcome, type Report } from "./outcome";

/** Keeps a Description within its size limit, whatever the member reports. */
const LARGEST_STATUS = 4096;

/** Ready once the member has accepted every object and every removal. */
export function progressOf({ outcomes, pruning }: Report): State {
  const open = outcomes.filter(({ applied }) => !applied);
  if (open.length === 0) return pruning;
  const { health } = worst(open);
  return {
    health,
    message: open.map(({ feed, message }) => `${describe(feed)}: ${message}`).join("\n"),
  };
}

const PHASE_OF = {
  Ready: "Success",
  Progressing: "Pending",
  Unknown: "Unknown",
  Failed: "Failure",
} as const;

export function descriptionStatusOf(
  part: Part,
  outcomes: Map<string, Outcome>,
  progress: State,
): DescriptionStatus {
  return {
    phase: PHASE_OF[progress.health],
    reason: progress.message.slice(0, LONGEST_MESSAGE) || undefined,
    observedContent: part.sources.content,
    manifestStatuses: part.objects.flatMap(({ key, status }) => {
      const outcome = outcomes.get(key);
      return outcome ? [manifestStatusOf(outcome, status)] : [];
    }),
  };
}

function manifestStatusOf(outcome: Outcome, previous?: ManifestStatus): ManifestStatus {
  const { feed, applied, live, preexisting, autoscaler, drift } = outcome;
  const { health, message } = remembering(outcome, previous);
  const observedStatus = live || applied ? bounded(fieldsOf(live?.status)) : undefined;
  return {
    ...feed,
    health,
    message: message.slice(0, LONGEST_MESSAGE) || undefined,
    observedStatus,
    preexisting,
    autoscaler,
    drift,
  };
}

/** Of a status that is too large, the counters and flags. */
function bounded(status: Record<string, unknown>): Record<string, unknown> {
  if (JSON.stringify(status).length <= LARGEST_STATUS) return status;
  return Object.fromEntries(
    Object.entries(status)
      .filter(([, value]) => JSON.stringify(value).length <= 64)
      .slice(0, 32),
  );
}
