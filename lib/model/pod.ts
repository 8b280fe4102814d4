import { type AnyObject, dig, type OwnerReference } from "./object";

export const REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";
export const PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution";

export function isFinalPhase(phase: unknown): boolean {
  return phase === "Succeeded" || phase === "Failed";
}

/** It has ended, or is being deleted. */
export function isOver(pod: AnyObject): boolean {
  return Boolean(pod.metadata.deletionTimestamp) || isFinalPhase(dig(pod, "status", "phase"));
}

export function controllerOf({ metadata }: AnyObject): OwnerReference | undefined {
  return metadata.ownerReferences?.find(({ controller }) => controller);
}

export function isDaemon(pod: AnyObject): boolean {
  return controllerOf(pod)?.kind === "DaemonSet";
}
