import type { AnyObject, KubeObject, Resource } from "./object";

export interface Secret extends KubeObject {
  type?: string;
  immutable?: boolean;
  data?: Record<string, string>;
}

export function builtIn<T extends KubeObject = AnyObject>(
  apiVersion: string,
  kind: string,
  plural: string,
  namespaced: boolean,
): Resource<T> {
  return { apiVersion, kind, plural, namespaced };
}

export const namespaces = builtIn("v1", "Namespace", "namespaces", false);
export const nodes = builtIn("v1", "Node", "nodes", false);
export const pods = builtIn("v1", "Pod", "pods", true);
export const events = builtIn("v1", "Event", "events", true);
export const configMaps = builtIn("v1", "ConfigMap", "configmaps", true);
export const secrets = builtIn<Secret>("v1", "Secret", "secrets", true);
export const customResourceDefinitions = builtIn(
  "apiextensions.k8s.io/v1",
  "CustomResourceDefinition",
  "customresourcedefinitions",
  false,
);
