import { useState } from "react";
import { useKeys } from "@/components/ui/keys";
import type { InboxRow } from "@/lib/contract/overrides";
import { toggled } from "@/lib/model/collections";

export type Intent = "approve" | "reject";

export interface Selection {
  /** Only rows that are in view: nothing is decided unseen. */
  revisions: string[];
  set(revisions: string[]): void;
  toggle(revision: string): void;
}

/** Rows are read from the page, which holds their order while the focus is among them. */
function focusRow(step: number): void {
  const rows = [...document.querySelectorAll("main tbody tr")];
  const at = rows.findIndex((row) => row.contains(document.activeElement));
  rows[at < 0 ? 0 : at + step]?.querySelector("a")?.focus();
}

function focusedRevision(): string | undefined {
  return document.activeElement?.closest("tr")?.querySelector("input")?.value;
}

/** The inbox's selection, and its keys. Without a selection, `a` and `r` take the row in focus. */
export function useSelection(
  rows: InboxRow[],
  open: (intent: Intent, revisions: string[]) => void,
): Selection {
  const [picked, set] = useState<string[]>([]);
  const revisions = rows.map((row) => row.revision).filter((name) => picked.includes(name));
  const toggle = (revision: string): void => set((now) => toggled(now, revision));

  function decide(intent: Intent): void {
    const focused = focusedRevision();
    if (revisions.length > 0) open(intent, revisions);
    else if (focused) open(intent, [focused]);
  }

  useKeys({
    j: () => focusRow(1),
    k: () => focusRow(-1),
    x: () => {
      const focused = focusedRevision();
      if (focused) toggle(focused);
    },
    a: () => decide("approve"),
    r: () => decide("reject"),
  });
  return { revisions, set, toggle };
}
