import { RotateCw } from "lucide-react";
import type { ReactNode } from "react";
import { Tag, type Tone } from "@/components/ui/facts";
import type { ClusterImpact, HubChange, ObjectChange } from "@/lib/contract/changes";

type Action = ClusterImpact["change"] | HubChange["action"] | ObjectChange["action"];

const LOOKS: Record<Action, { tone: Tone; mark: string }> = {
  Delete: { tone: "bad", mark: "−" },
  Removed: { tone: "bad", mark: "−" },
  Leave: { tone: "warn", mark: "=" },
  Held: { tone: "warn", mark: "!" },
  Create: { tone: "ok", mark: "+" },
  Added: { tone: "ok", mark: "+" },
  Update: { tone: "busy", mark: "~" },
  Changed: { tone: "busy", mark: "~" },
  Unchanged: { tone: "plain", mark: "=" },
  Skip: { tone: "plain", mark: "=" },
  Absent: { tone: "plain", mark: "=" },
};

export function ActionTag({ action, children }: { action: Action; children?: string }): ReactNode {
  const { tone, mark } = LOOKS[action];
  return (
    <Tag tone={tone} className="min-w-17 shrink-0 font-strong whitespace-nowrap">
      <span aria-hidden className="font-mono">
        {mark}
      </span>
      {children ?? action}
    </Tag>
  );
}

export function RestartTag(): ReactNode {
  return (
    <Tag tone="warn" className="shrink-0 font-strong whitespace-nowrap">
      <RotateCw className="size-3" />
      Pods restart
    </Tag>
  );
}
