import type { ApprovalPolicy } from "./resources";

/** `1 cluster`, `3 clusters`. */
export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export const POLICY_MEANINGS: Record<ApprovalPolicy, string> = {
  OnUpdate:
    "An ApplyNow override ships at once. An ApplyLater one ships on approval, with the next " +
    "update of its feed or Subscription, or with a newly placed object.",
  Required:
    "Every edit or deletion of an override, ApplyNow too, waits until somebody other than its " +
    "author approves it. Nothing rides along with an update.",
};

const NAMES_SHOWN = 3;

/** Such as `a, b, c and 4 more`. */
export function listNames(names: string[]): string {
  const more = names.length > NAMES_SHOWN ? ` and ${names.length - NAMES_SHOWN} more` : "";
  return names.slice(0, NAMES_SHOWN).join(", ") + more;
}
