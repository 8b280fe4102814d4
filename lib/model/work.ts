import { isKubeObject } from "./feed";
import type { ManifestWork } from "./kinds/work";
import type { AnyObject } from "./object";

/** Less those that lack a type or a name. A Secret may be sealed. */
export function manifestsOf({ spec }: ManifestWork): AnyObject[] {
  return spec.workload.manifests.filter(isKubeObject);
}
