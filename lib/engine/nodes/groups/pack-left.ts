import { PACK_LEFT_PREFIX, PACK_STATES, type PackState } from "@/lib/model/node-marks";
import { compareText } from "@/lib/model/object";
import type { Assignment } from "@/lib/model/resources";
import { labelOf } from "@/lib/model/selector";
import type { GroupNode } from "./node";

export const FULL_PERCENT = 80;

export function packStateOn(
  { labels }: Pick<GroupNode, "labels">,
  group: string,
): PackState | undefined {
  return PACK_STATES.find((state) => state === labelOf(labels, PACK_LEFT_PREFIX + group));
}

/** The state of each of an assignment's nodes that is open and of known fullness. */
export function packLeft({ packLeft }: Assignment, nodes: GroupNode[]): Map<GroupNode, PackState> {
  const { fullPercent = FULL_PERCENT, numAvoid = 1, percentAvoid = 0 } = packLeft ?? {};
  let buffer = Math.max(numAvoid, Math.floor((nodes.length * percentAvoid) / 100), 1);
  const fullest = nodes
    .filter(({ isOpen, fullness }) => isOpen && fullness !== undefined)
    .sort((a, b) => Number(b.fullness) - Number(a.fullness) || compareText(b.name, a.name));
  const states = new Map(
    fullest.map((node, rank): [GroupNode, PackState] => {
      if (rank === 0 || Number(node.fullness) > fullPercent) return [node, "Use"];
      return [node, buffer-- > 0 ? "Avoid" : "Deny"];
    }),
  );
  // Open nodes can be too full for a large pod and still below the threshold. It would wait for ever.
  for (const pod of fullest[0]?.holds?.keys() ?? []) {
    const first = fullest.find(({ holds }) => holds?.[pod]);
    if (first && states.get(first) === "Deny") states.set(first, "Avoid");
  }
  return states;
}

/** Since when each node, by name, has been due to close. */
export type Closing = ReadonlyMap<string, number>;

export interface Patience {
  closing: Closing;
  now: number;
  settleMs: number;
}

/**
 * A node opens at once, since pods may be waiting. It closes only after it has been due to for a
 * while, so the pods of a rolling update cannot make it flap. Gives the time since which it waits.
 */
export function closingSince(
  name: string,
  current: PackState | undefined,
  wanted: PackState,
  { closing, now, settleMs }: Patience,
): number | undefined {
  if (!current || PACK_STATES.indexOf(wanted) <= PACK_STATES.indexOf(current)) return undefined;
  const since = closing.get(name) ?? now;
  return now - since < settleMs ? since : undefined;
}
