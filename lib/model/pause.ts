import { ANNOTATION } from "./labels";
import type { KubeObject } from "./object";

/** Berth writes nothing to a member for it, and still reports its health and drift. */
export function isPaused(object: Pick<KubeObject, "metadata"> | undefined): boolean {
  return object?.metadata.annotations?.[ANNOTATION.paused] === "true";
}
