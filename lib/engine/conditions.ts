import type { Condition } from "@/lib/model/kinds/fields";
import { timestamp } from "@/lib/model/time";

/** Sets one condition. Its time moves only when its status does, so a repeat writes nothing. */
export function withCondition(
  conditions: Condition[] = [],
  next: Omit<Condition, "lastTransitionTime">,
  now: number,
): Condition[] {
  const old = conditions.find(({ type }) => type === next.type);
  const condition = {
    lastTransitionTime: old?.status === next.status ? old.lastTransitionTime : timestamp(now),
    ...next,
  };
  return old
    ? conditions.map((each) => (each === old ? condition : each))
    : [...conditions, condition];
}
