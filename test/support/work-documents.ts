import { feedOf } from "@/lib/model/feed";
import { WORK } from "@/lib/model/kinds/define";
import { type KubeObject, pluralOf, splitApiVersion } from "@/lib/model/object";

/** A ManifestWork for member-1, as its user writes it. */
export function workOf(name: string, manifests: object[], spec: object = {}) {
  return {
    apiVersion: WORK,
    kind: "ManifestWork",
    metadata: { namespace: "member-1", name },
    spec: { workload: { manifests }, ...spec },
  };
}

export function identifier(object: KubeObject) {
  const { apiVersion, kind, namespace, name } = feedOf(object);
  return { group: splitApiVersion(apiVersion).group, resource: pluralOf(kind), namespace, name };
}

export function config(object: KubeObject, options: object) {
  return { resourceIdentifier: identifier(object), ...options };
}

export function strategy(object: KubeObject, type: string, serverSideApply?: object) {
  return config(object, { updateStrategy: { type, serverSideApply } });
}
