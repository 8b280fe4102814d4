import { splitApiVersion } from "./object";

export type Scope = "Namespaced" | "Cluster";

/** The kinds that Kubernetes itself stores, by API group. */
const BUILT_IN: Record<string, Partial<Record<Scope, string>>> = {
  "": {
    Namespaced:
      "ConfigMap Endpoints Event LimitRange PersistentVolumeClaim Pod PodTemplate " +
      "ReplicationController ResourceQuota Secret Service ServiceAccount",
    Cluster: "ComponentStatus Namespace Node PersistentVolume",
  },
  apps: { Namespaced: "ControllerRevision DaemonSet Deployment ReplicaSet StatefulSet" },
  autoscaling: { Namespaced: "HorizontalPodAutoscaler" },
  batch: { Namespaced: "CronJob Job" },
  policy: { Namespaced: "PodDisruptionBudget" },
  "admissionregistration.k8s.io": {
    Cluster:
      "MutatingAdmissionPolicy MutatingAdmissionPolicyBinding MutatingWebhookConfiguration " +
      "ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration",
  },
  "apiextensions.k8s.io": { Cluster: "CustomResourceDefinition" },
  "apiregistration.k8s.io": { Cluster: "APIService" },
  "certificates.k8s.io": { Cluster: "CertificateSigningRequest ClusterTrustBundle" },
  "coordination.k8s.io": { Namespaced: "Lease LeaseCandidate" },
  "discovery.k8s.io": { Namespaced: "EndpointSlice" },
  "events.k8s.io": { Namespaced: "Event" },
  "flowcontrol.apiserver.k8s.io": { Cluster: "FlowSchema PriorityLevelConfiguration" },
  "networking.k8s.io": {
    Namespaced: "Ingress NetworkPolicy",
    Cluster: "IngressClass IPAddress ServiceCIDR",
  },
  "node.k8s.io": { Cluster: "RuntimeClass" },
  "rbac.authorization.k8s.io": {
    Namespaced: "Role RoleBinding",
    Cluster: "ClusterRole ClusterRoleBinding",
  },
  "resource.k8s.io": {
    Namespaced: "ResourceClaim ResourceClaimTemplate",
    Cluster: "DeviceClass ResourceSlice",
  },
  "scheduling.k8s.io": { Cluster: "PriorityClass" },
  "storage.k8s.io": {
    Namespaced: "CSIStorageCapacity",
    Cluster: "CSIDriver CSINode StorageClass VolumeAttachment VolumeAttributesClass",
  },
};

export interface BuiltInKind {
  group: string;
  kind: string;
  scope: Scope;
}

export const builtInKinds: BuiltInKind[] = Object.entries(BUILT_IN).flatMap(([group, scopes]) =>
  Object.entries(scopes).flatMap(([scope, kinds]) =>
    kinds.split(" ").map((kind) => ({ group, kind, scope: scope as Scope })),
  ),
);

const scopes = new Map(builtInKinds.map(({ group, kind, scope }) => [`${group}/${kind}`, scope]));

/** Undefined for a kind that is not built into Kubernetes. */
export function scopeOf(apiVersion: string, kind: string): Scope | undefined {
  return scopes.get(`${splitApiVersion(apiVersion).group}/${kind}`);
}
