import { builtIn } from "@/lib/model/core-resources";
import type { AnyObject, ObjectMeta } from "@/lib/model/object";

const GROUP = "rbac.authorization.k8s.io";

export const accounts = builtIn("v1", "ServiceAccount", "serviceaccounts", true);
export const clusterRoles = builtIn(`${GROUP}/v1`, "ClusterRole", "clusterroles", false);
export const roleBindings = builtIn(`${GROUP}/v1`, "RoleBinding", "rolebindings", true);
export const clusterBindings = builtIn(
  `${GROUP}/v1`,
  "ClusterRoleBinding",
  "clusterrolebindings",
  false,
);

export interface Subject {
  kind: "User" | "Group" | "ServiceAccount";
  name: string;
  namespace?: string;
}

export function clusterRoleOf(metadata: ObjectMeta, rules: object[]): AnyObject {
  return { apiVersion: clusterRoles.apiVersion, kind: clusterRoles.kind, metadata, rules };
}

/** Gives a ClusterRole in the binding's namespace or, without one, everywhere. */
export function bindingOf(metadata: ObjectMeta, role: string, subject: Subject): AnyObject {
  const { apiVersion, kind } = metadata.namespace ? roleBindings : clusterBindings;
  const roleRef = { apiGroup: GROUP, kind: clusterRoles.kind, name: role };
  return { apiVersion, kind, metadata, roleRef, subjects: [subject] };
}
