import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import { More } from "@/components/ui/pager";
import type { Problem, Some } from "@/lib/contract/common";
import { parseKey } from "@/lib/model/object";
import { counted } from "@/lib/model/wording";

type Listing = Problem[] | Some<Problem>;

export function Problems({ of }: { of: Listing }): ReactNode {
  return <Findings of={of} tone="bad" noun="problem" />;
}

export function Warnings({ of }: { of: Listing }): ReactNode {
  return <Findings of={of} tone="warn" noun="warning" />;
}

function Findings(props: { of: Listing; tone: "bad" | "warn"; noun: string }): ReactNode {
  const some = Array.isArray(props.of) ? { items: props.of, total: props.of.length } : props.of;
  if (some.total === 0) return null;
  const groups = byMessage(some.items);
  const cutShort = some.total > some.items.length;
  return (
    <Notice tone={props.tone} title={counted(cutShort ? some.total : groups.size, props.noun)}>
      <ul className="space-y-1">
        {[...groups].map(([message, clusters]) => (
          <li key={message}>
            {clusters.length > 0 && <span className="font-strong">{clusters.join(", ")}: </span>}
            {message}
          </li>
        ))}
      </ul>
      <More of={some} />
    </Notice>
  );
}

/** One cause on many clusters is said once. */
function byMessage(problems: Problem[]): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const { message, cluster } of problems) {
    const known = groups.get(message) ?? [];
    groups.set(message, cluster ? [...known, parseKey(cluster).name] : known);
  }
  return groups;
}
