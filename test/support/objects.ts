import { builtIn } from "@/lib/model/core-resources";
import { VALET } from "@/lib/model/kinds/define";
import type { AnyObject } from "@/lib/model/object";

/* The objects that tests deliver. */

export function namespace(name: string, annotations?: Record<string, string>): AnyObject {
  return { apiVersion: "v1", kind: "Namespace", metadata: { name, annotations } };
}

export function configMap(namespace: string, name: string, data: object = { from: "feed" }) {
  return { apiVersion: "v1", kind: "ConfigMap", metadata: { namespace, name }, data };
}

export function secret(namespace: string, name: string, fields: object): AnyObject {
  return { apiVersion: "v1", kind: "Secret", metadata: { namespace, name }, ...fields };
}

export const deployments = builtIn("apps/v1", "Deployment", "deployments", true);

export function deployment(namespace: string, name: string, replicas: number, pod: object = {}) {
  const labels = { app: name };
  const containers = [{ name, image: "web:1", resources: { requests: { cpu: "10m" } } }];
  return {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { namespace, name },
    spec: {
      replicas,
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: { containers, ...pod } },
    },
  };
}

export function volumeClaim(namespace: string, name: string, annotations?: Record<string, string>) {
  return {
    apiVersion: "v1",
    kind: "PersistentVolumeClaim",
    metadata: { namespace, name, annotations },
    spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } },
  };
}

/** Defines the kind Widget, in a group that is named after `prefix`. */
export function widgetDefinition(prefix: string, annotations?: Record<string, string>) {
  const group = `${prefix}.example.com`;
  const openAPIV3Schema = { type: "object", "x-kubernetes-preserve-unknown-fields": true };
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `widgets.${group}`, annotations },
    spec: {
      group,
      scope: "Namespaced",
      names: { kind: "Widget", plural: "widgets" },
      versions: [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema } }],
    },
  };
}

export function widget(namespace: string, name: string) {
  return {
    apiVersion: `${namespace}.example.com/v1`,
    kind: "Widget",
    metadata: { namespace, name },
  };
}

/** A cluster rule, unless it is given a namespace. */
export function podRule(
  at: { name: string; namespace?: string },
  targetLabels: object,
  scheduling: object,
) {
  const kind = at.namespace ? "PodAssignmentRule" : "ClusterPodAssignmentRule";
  return { apiVersion: VALET, kind, metadata: at, spec: { targetLabels, scheduling } };
}

export function podIn(namespace: string, labels: object = {}, spec: object = {}) {
  const containers = [{ name: "web", image: "web:1" }];
  return {
    apiVersion: "v1",
    kind: "Pod",
    metadata: { namespace, name: "pod", labels },
    spec: { containers, ...spec },
  };
}

export function autoscaler(
  { apiVersion, kind, metadata }: AnyObject,
  minReplicas: number,
  maxReplicas: number,
) {
  return {
    apiVersion: "autoscaling/v2",
    kind: "HorizontalPodAutoscaler",
    metadata: { ...metadata },
    spec: { scaleTargetRef: { apiVersion, kind, name: metadata.name }, minReplicas, maxReplicas },
  };
}
