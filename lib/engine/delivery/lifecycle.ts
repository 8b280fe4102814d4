import { type Feed, objectIdentity } from "@/lib/model/feed";
import { ANNOTATION } from "@/lib/model/labels";
import { dig, type KubeObject, splitApiVersion } from "@/lib/model/object";
import type { AppliedResource } from "@/lib/model/resources";

/** What other objects need comes first. Kinds that are not listed come last. */
const STAGES = [
  ["Namespace", "CustomResourceDefinition", "PriorityClass", "StorageClass", "PersistentVolume"],
  ["ClusterRole", "Role"],
  [
    "ClusterRoleBinding",
    "RoleBinding",
    "ServiceAccount",
    "NetworkPolicy",
    "ResourceQuota",
    "LimitRange",
    "PodDisruptionBudget",
  ],
  ["Secret", "ConfigMap", "PersistentVolumeClaim"],
  ["Service"],
  [
    "NodeAssignmentGroup",
    "PodAssignmentRule",
    "ClusterPodAssignmentRule",
    "ClusterPodPlacementConfig",
  ],
  [
    "Pod",
    "ReplicationController",
    "ReplicaSet",
    "Deployment",
    "StatefulSet",
    "DaemonSet",
    "Job",
    "CronJob",
    "HorizontalPodAutoscaler",
  ],
  [
    "APIService",
    "MutatingWebhookConfiguration",
    "ValidatingWebhookConfiguration",
    "ValidatingAdmissionPolicy",
    "ValidatingAdmissionPolicyBinding",
  ],
];

export function stageOf(kind: string): number {
  const stage = STAGES.findIndex((kinds) => kinds.includes(kind));
  return stage < 0 ? STAGES.length : stage;
}

/** The objects of one stage do not depend on each other. */
export function inStages<T>(items: T[], kindOf: (item: T) => string): T[][] {
  const stages = [...STAGES, []].map((_, stage) =>
    items.filter((item) => stageOf(kindOf(item)) === stage),
  );
  return stages.filter((stage) => stage.length > 0);
}

/** Deleting one of these destroys more than the object itself. */
const HOLDS_MORE = [
  "/Namespace/",
  "apiextensions.k8s.io/CustomResourceDefinition/",
  "/PersistentVolumeClaim/",
];

export function holdsMore({ apiVersion, kind }: Pick<Feed, "apiVersion" | "kind">): boolean {
  return HOLDS_MORE.includes(objectIdentity({ apiVersion, kind, name: "" }));
}

export function isLeftBehind(object: KubeObject): boolean {
  return holdsMore(object) && object.metadata.annotations?.[ANNOTATION.prune] !== "true";
}

/** Like `takesAlong`, for the entries of an inventory. A CRD is named after its plural and group. */
export function encloses(outer: AppliedResource, inner: AppliedResource): boolean {
  const kind = `${outer.group}/${outer.resource}`;
  if (kind === "/namespaces") return outer.name === inner.namespace;
  return (
    kind === "apiextensions.k8s.io/customresourcedefinitions" &&
    outer.name === `${inner.resource}.${inner.group}`
  );
}

/** Whether deleting `doomed` would take `other` with it. */
export function takesAlong(doomed: KubeObject, other: Feed): boolean {
  if (!holdsMore(doomed)) return false;
  if (doomed.kind === "Namespace") return other.namespace === doomed.metadata.name;
  const { group } = splitApiVersion(other.apiVersion);
  return (
    dig(doomed, "spec", "group") === group && dig(doomed, "spec", "names", "kind") === other.kind
  );
}
