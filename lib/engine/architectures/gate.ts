import type { PlacementConfigSpec } from "@/lib/model/kinds/pod-placement";
import { GATE, POD_LABEL } from "@/lib/model/multiarch";
import type { AnyObject } from "@/lib/model/object";
import { isDaemon } from "@/lib/model/pod";
import { matches } from "@/lib/model/selector";
import { fieldsOf, itemsOf } from "@/lib/model/workload";
import { isExempt } from "../nodes/admission";
import { choosesArchitecture, isGated, prefersArchitecture } from "./pod";

const CONTROL_PLANE = ["node-role.kubernetes.io/master", "node-role.kubernetes.io/control-plane"];

export type Config = Partial<PlacementConfigSpec>;

export const ALREADY_CHOSEN = "it already constrains the architecture";

export function preferencesOf({ plugins }: Config): { architecture: string; weight: number }[] {
  return plugins?.nodeAffinityScoring?.enabled ? plugins.nodeAffinityScoring.platforms : [];
}

/** Why a pod in a selected namespace is left as it is. */
export function reasonToSkip(object: AnyObject, config: Config): string | undefined {
  const pod = fieldsOf(object.spec);
  if (isExempt(object)) return "it is in a system namespace, or is Berth's own";
  if (pod.nodeName) return "it names its node";
  if (isDaemon(object)) return "it belongs to a DaemonSet";
  if (CONTROL_PLANE.some((key) => key in fieldsOf(pod.nodeSelector)))
    return "it asks for the control plane";
  const gainsPreferences = preferencesOf(config).length > 0 && !prefersArchitecture(pod);
  return choosesArchitecture(pod) && !gainsPreferences ? ALREADY_CHOSEN : undefined;
}

export function selects(
  { namespaceSelector }: Pick<Config, "namespaceSelector">,
  labels: Record<string, string>,
): boolean {
  return !namespaceSelector || matches(namespaceSelector, labels);
}

/** A new pod of a selected namespace, as it is to be stored. */
export function gatePod(pod: AnyObject, config: Config): AnyObject {
  const isSkipped = reasonToSkip(pod, config) !== undefined;
  const spec = fieldsOf(pod.spec);
  const labels = {
    ...pod.metadata.labels,
    [POD_LABEL.gate]: isSkipped ? "not-set" : "gated",
    [POD_LABEL.affinity]: "not-set",
    [POD_LABEL.preferred]: "not-set",
  };
  const schedulingGates = [...itemsOf(spec.schedulingGates), { name: GATE }];
  return {
    ...pod,
    metadata: { ...pod.metadata, labels },
    spec: isSkipped || isGated(pod) ? spec : { ...spec, schedulingGates },
  };
}
