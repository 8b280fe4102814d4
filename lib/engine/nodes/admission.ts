import { sameJson } from "@/lib/model/digest";
import type { LabelSelector } from "@/lib/model/kinds/fields";
import type { AnyObject } from "@/lib/model/object";
import { matches } from "@/lib/model/selector";
import { fieldsOf } from "@/lib/model/workload";

export const NAMESPACE_NAME = "kubernetes.io/metadata.name";
export const SYSTEM_NAMESPACES = ["kube-system", "kube-public", "kube-node-lease", "berth-system"];

/** Berth's own pods carry this, and must start whatever the rules say. */
export const OWN_POD = { key: "app.kubernetes.io/name", value: "berth" };
export const OTHERS_PODS: LabelSelector = {
  matchExpressions: [{ key: OWN_POD.key, operator: "NotIn", values: [OWN_POD.value] }],
};

export function isSystemNamespace(namespace: string): boolean {
  return namespace.startsWith("kube-") || SYSTEM_NAMESPACES.includes(namespace);
}

/** Whether the webhook leaves a pod alone, whatever the policies. */
export function isExempt({ metadata: { namespace = "", labels } }: AnyObject): boolean {
  return isSystemNamespace(namespace) || !matches(OTHERS_PODS, labels);
}

export type PatchStep =
  { op: "add"; path: string; value: unknown } | { op: "remove"; path: string };

/** The JSON Patch from one pod to another. `add` serves for a field that exists and one that does not. */
export function podPatch(before: AnyObject, after: AnyObject): PatchStep[] {
  return (["metadata", "spec"] as const).flatMap((part) => {
    const [was, now] = [fieldsOf(before[part]), fieldsOf(after[part])];
    return Object.keys({ ...was, ...now })
      .filter((field) => !sameJson(was[field], now[field]))
      .map((field): PatchStep => {
        const [path, value] = [`/${part}/${field}`, now[field]];
        return value === undefined ? { op: "remove", path } : { op: "add", path, value };
      });
  });
}
