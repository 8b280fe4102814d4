import { objectIdentity } from "@/lib/model/feed";
import { ANNOTATION } from "@/lib/model/labels";
import { type AnyObject, dig } from "@/lib/model/object";
import type { Path } from "@/lib/model/source";
import { fieldsOf } from "@/lib/model/workload";
import { tracesOf } from "./managed-fields";

export const REPLICAS: Path = ["spec", "replicas"];

/** The count of any kind that can be scaled, a custom one too. */
export function liveCountOf(live: AnyObject): number | undefined {
  const count = dig(live, "spec", "replicas");
  return typeof count === "number" ? count : undefined;
}

/** The object identity of what a HorizontalPodAutoscaler scales. */
export function targetOf(autoscaler: AnyObject): string {
  const {
    apiVersion = "apps/v1",
    kind,
    name,
  } = fieldsOf(dig(autoscaler, "spec", "scaleTargetRef"));
  const { namespace } = autoscaler.metadata;
  return objectIdentity({
    apiVersion: String(apiVersion),
    kind: String(kind),
    name: String(name),
    namespace,
  });
}

/** All that shows of an autoscaler to an agent that may not list them. */
export function wasAutoscaled(live: AnyObject): boolean {
  return tracesOf(live.metadata).scaledBy === "kube-controller-manager";
}

/**
 * An autoscaler leaves a workload with no replicas alone. So a count of 0 is always written, and so
 * is the count that follows it.
 */
export function yieldsToAutoscaler(wanted: AnyObject, live: AnyObject): boolean {
  const isStoppedByUs = dig(live, "spec", "replicas") === 0 && !tracesOf(live.metadata).scaledBy;
  return dig(wanted, "spec", "replicas") !== 0 && !isStoppedByUs;
}

/** The count that a workload must reach, autoscaler or not, to take over from other clusters. */
export function floorOf({ metadata }: AnyObject): number | undefined {
  return Number(metadata.annotations?.[ANNOTATION.floor]) || undefined;
}
