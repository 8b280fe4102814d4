import type { Condition } from "./kinds/fields";
import { type AnyObject, dig } from "./object";
import { itemsOf } from "./workload";

export function conditionOf(
  status: { conditions?: Condition[] } | undefined,
  type: string,
): Condition | undefined {
  return status?.conditions?.find((each) => each.type === type);
}

/** Of an object of any kind, whose shape is not trusted. */
export function liveConditions(object: AnyObject): Record<string, unknown>[] {
  return itemsOf(dig(object, "status", "conditions"));
}

export function liveCondition(
  object: AnyObject,
  type: string,
): Record<string, unknown> | undefined {
  return liveConditions(object).find((each) => each.type === type);
}
