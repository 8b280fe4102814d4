import { sameJson } from "@/lib/model/digest";
import type { KubeObject } from "@/lib/model/object";

function edited({ metadata }: KubeObject): unknown {
  const { uid, generation, labels, annotations, deletionTimestamp } = metadata;
  return [uid, generation, labels, annotations, deletionTimestamp];
}

/** Whether a change is only to what controllers keep, such as the status or the finalizers. Most are. */
export function isBookkeeping(now?: KubeObject, before?: KubeObject): boolean {
  return now !== undefined && before !== undefined && sameJson(edited(now), edited(before));
}
