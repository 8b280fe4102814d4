import clsx from "clsx";
import {
  Ban,
  Check,
  CircleDashed,
  Clock,
  Contrast,
  CornerDownRight,
  Minus,
  Pause,
  TriangleAlert,
  X,
} from "lucide-react";
import type { ReactNode } from "react";
import type { Health } from "@/lib/contract/common";
import type { RevisionState } from "@/lib/contract/overrides";
import type { Verdict } from "@/lib/contract/placement";

export type State =
  Health | RevisionState | Verdict["outcome"] | "Missing" | "Unmet" | "Drifted" | "Paused";

/** Good states colour only their shape, so that the eye goes to the others. */
const LOOKS = {
  Ready: { icon: Check, shape: "text-ok", word: "" },
  Progressing: { icon: Contrast, shape: "text-busy [&>path]:fill-current", word: "text-busy" },
  Unknown: { icon: CircleDashed, shape: "text-muted", word: "text-muted" },
  Failed: { icon: X, shape: "text-bad", word: "text-bad" },
  Missing: { icon: X, shape: "text-bad", word: "text-bad" },
  Released: { icon: Check, shape: "text-ok", word: "" },
  Waiting: { icon: Clock, shape: "text-warn", word: "text-warn" },
  Rejected: { icon: Ban, shape: "text-muted", word: "text-muted" },
  Superseded: { icon: CornerDownRight, shape: "text-muted", word: "text-muted" },
  Chosen: { icon: Check, shape: "text-ok", word: "" },
  Idle: { icon: Minus, shape: "text-muted", word: "text-muted" },
  Excluded: { icon: Ban, shape: "text-muted", word: "text-muted" },
  Drifted: { icon: TriangleAlert, shape: "text-warn", word: "text-warn" },
  Paused: { icon: Pause, shape: "text-warn", word: "text-warn" },
  Unmet: { icon: TriangleAlert, shape: "text-warn", word: "text-warn" },
} satisfies Record<State, unknown>;

/** Shape, word and colour, always together. `children` words the state another way. */
export function Status({ state, children }: { state: State; children?: ReactNode }): ReactNode {
  const { icon: Icon, shape, word } = LOOKS[state];
  return (
    <span className={clsx("inline-flex items-baseline gap-1.5 whitespace-nowrap", word)}>
      <Icon strokeWidth={2.5} className={clsx("size-3.5 shrink-0 self-center", shape)} />
      {children ?? state}
    </span>
  );
}

/** The same, beside a page's title. */
export function StatusBadge({
  state,
  children,
}: {
  state: State;
  children?: ReactNode;
}): ReactNode {
  return (
    <Badge>
      <Status state={state}>{children}</Status>
    </Badge>
  );
}

export interface Marks {
  health: Health;
  drifted?: boolean;
  paused?: unknown;
}

/** Drift that lasts takes the place of Ready, and stands beside any other health. */
function statesOf({ health, drifted, paused }: Marks): State[] {
  const own: State[] = drifted ? [...(health === "Ready" ? [] : [health]), "Drifted"] : [health];
  return paused ? [...own, "Paused"] : own;
}

export function Standing({ of }: { of: Marks }): ReactNode {
  return (
    <span className="inline-flex gap-x-3">
      {statesOf(of).map((state) => (
        <Status key={state} state={state} />
      ))}
    </span>
  );
}

export function StandingBadge({ of }: { of: Marks }): ReactNode {
  return (
    <Badge>
      <Standing of={of} />
    </Badge>
  );
}

function Badge({ children }: { children: ReactNode }): ReactNode {
  return (
    <span role="status" aria-label="Status" className="flex rounded-full border py-0.5 pr-2.5 pl-2">
      {children}
    </span>
  );
}
