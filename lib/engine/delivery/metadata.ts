import { oncePerObject } from "@/lib/model/collections";
import { LABEL } from "@/lib/model/labels";
import { validLabels } from "@/lib/model/names";
import type { KubeObject, OwnerReference } from "@/lib/model/object";
import type { Subscription } from "@/lib/model/resources";
import type { Cluster } from "../placement/cluster";

export function ownedBy({
  apiVersion,
  kind,
  metadata: { name, uid = "" },
}: KubeObject): OwnerReference[] {
  return [{ apiVersion, kind, name, uid, controller: true }];
}

export const subscriptionLabels = oncePerObject(({ metadata }: Subscription) =>
  validLabels({
    [LABEL.createdBy]: "berth",
    [LABEL.subscriptionName]: metadata.name,
    [LABEL.subscriptionNamespace]: metadata.namespace,
    [LABEL.subscriptionUid]: metadata.uid,
  }),
);

/** The labels of a Base, whose parent is its Subscription, or of a Description, whose is its Base. */
export function deliveryLabels(
  subscription: Subscription,
  cluster: Cluster,
  parent: KubeObject,
): Record<string, string> {
  const own = validLabels({
    [LABEL.clusterId]: cluster.id,
    [LABEL.clusterName]: cluster.name,
    [LABEL.configKind]: parent.kind,
    [LABEL.configName]: parent.metadata.name,
    [LABEL.configNamespace]: parent.metadata.namespace,
    [LABEL.configUid]: parent.metadata.uid,
  });
  return Object.assign(own, subscriptionLabels(subscription));
}
