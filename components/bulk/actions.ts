import type { Rule } from "@/lib/contract/access";
import type { Matching } from "@/lib/contract/changes";

export const BULK_LABELS = {
  mark: "Label or taint…",
  cordon: "Cordon…",
  drain: "Drain…",
  uncordon: "Uncordon…",
  pause: "Pause…",
  resume: "Resume…",
  abort: "Abort…",
  delete: "Delete…",
};
export type BulkAction = keyof typeof BULK_LABELS;

/** What each list offers. Clusters leave one at a time, since each must say what becomes of its apps. */
export const BULK: Record<Matching["list"], { rule: Rule; actions: BulkAction[] }> = {
  clusters: {
    rule: "manageClusters",
    actions: ["mark", "cordon", "drain", "uncordon", "pause", "resume"],
  },
  subscriptions: { rule: "edit", actions: ["pause", "resume", "delete"] },
  works: { rule: "editWorks", actions: ["pause", "resume", "delete"] },
  feeds: { rule: "edit", actions: ["delete"] },
  rollouts: { rule: "edit", actions: ["pause", "resume", "abort", "delete"] },
  overrides: { rule: "edit", actions: ["delete"] },
};
