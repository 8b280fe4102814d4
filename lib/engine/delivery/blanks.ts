import { findAll, parseJsonPath } from "@/lib/model/json-path";
import { type AnyObject, splitApiVersion } from "@/lib/model/object";
import type { Path } from "@/lib/model/source";
import { fieldsAppliedBy, holdsPath } from "./managed-fields";
import { leavingAlone } from "./strategy";

const WEBHOOKS = [".webhooks[*].clientConfig.caBundle"];

/** Fields that a cluster fills in, and that generated manifests often have with no value. */
const FILLED_IN: Record<string, string[]> = {
  "/Pod": [
    ".spec.nodeName",
    ".spec.nodeSelector",
    ".spec.priorityClassName",
    ".spec.serviceAccountName",
    ".spec.tolerations",
  ],
  "/PersistentVolumeClaim": [".spec.volumeName"],
  "/Service": [".spec.clusterIP", ".spec.healthCheckNodePort", ".spec.ports[*].nodePort"],
  "/ServiceAccount": [".imagePullSecrets", ".secrets"],
  "admissionregistration.k8s.io/MutatingWebhookConfiguration": WEBHOOKS,
  "admissionregistration.k8s.io/ValidatingWebhookConfiguration": WEBHOOKS,
  "apiextensions.k8s.io/CustomResourceDefinition": [
    ".spec.conversion.webhook.clientConfig.caBundle",
  ],
  "apiregistration.k8s.io/APIService": [".spec.caBundle"],
};

/** `Cg==` is a line break, which generators write for a certificate that is injected later. */
const BLANKS = ['""', "0", "[]", "{}", "null", '"Cg=="'];

function blanksIn(object: AnyObject): Path[] {
  const type = `${splitApiVersion(object.apiVersion).group}/${object.kind}`;
  // The controller overwrites an aggregated role's rules, whatever they are.
  if (type === "rbac.authorization.k8s.io/ClusterRole")
    return object.aggregationRule ? [["rules"]] : [];
  return (FILLED_IN[type] ?? [])
    .flatMap((path) => findAll(object, parseJsonPath(path)))
    .filter(({ value }) => BLANKS.includes(JSON.stringify(value)))
    .map(({ path }) => path);
}

/** To send a blank is to claim it, and then to wipe, or be refused, what the cluster has put there. */
export function withoutBlanks(object: AnyObject): AnyObject {
  return leavingAlone(object, blanksIn(object), undefined);
}

/** For an object that `manager` has written with its blanks. One that it still holds would go if it were left out. */
export function withBlanksFilled(object: AnyObject, live: AnyObject, manager: string): AnyObject {
  const held = fieldsAppliedBy(live.metadata, manager);
  return leavingAlone(object, blanksIn(object), live, (path) => !holdsPath(held, live, path));
}
