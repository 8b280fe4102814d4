import { type AnyObject, keyOf, type KubeObject, type ObjectName } from "@/lib/model/object";

/* How Helm marks an object as a release's. */

export const HELM_MANAGER = "helm";

export const HELM_LABEL = { "app.kubernetes.io/managed-by": "Helm" };

/** With the value `keep` on the live object, an upgrade or a rollback does not delete it. */
export const RESOURCE_POLICY = "helm.sh/resource-policy";

const NAME = "meta.helm.sh/release-name";
const NAMESPACE = "meta.helm.sh/release-namespace";

export function ownerMarks({ name, namespace = "" }: ObjectName): Record<string, string> {
  return { [NAME]: name, [NAMESPACE]: namespace };
}

/** As `namespace/name`. */
export function releaseOwning({ metadata: { annotations = {} } }: KubeObject): string | undefined {
  const name = annotations[NAME];
  return name && keyOf({ name, namespace: annotations[NAMESPACE] });
}

/** An object of a manifest, as Helm applies it. */
export function asApplied(object: AnyObject, release: ObjectName, namespaced: boolean): AnyObject {
  const { namespace, labels, annotations } = object.metadata;
  const metadata = {
    ...object.metadata,
    namespace: namespaced ? namespace || release.namespace : undefined,
    labels: { ...labels, ...HELM_LABEL },
    annotations: { ...annotations, ...ownerMarks(release) },
  };
  return { ...object, metadata };
}
