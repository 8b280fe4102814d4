import type { KubeClient } from "@/lib/kube/client";
import type { Informer } from "@/lib/kube/informer";
import { dig, keyOf } from "@/lib/model/object";
import { createMissing } from "@/lib/kube/create-missing";
import { type Claim, claims, storageClasses, volumes } from "./objects";

const DRIVER = "simulated.berth.dev";
const CLASS = "standard";

export function createStorageClass(client: KubeClient): Promise<boolean> {
  const annotations = { "storageclass.kubernetes.io/is-default-class": "true" };
  return createMissing(client, storageClasses, {
    metadata: { name: CLASS, annotations },
    provisioner: DRIVER,
  });
}

/** Gives a claim of the default class a volume, without which its pods would never be scheduled. */
export async function bindClaim(client: KubeClient, claim: Claim | undefined): Promise<void> {
  if (!claim || claim.metadata.deletionTimestamp || claim.status?.phase === "Bound") return;
  const { name, namespace, uid } = claim.metadata;
  const { storageClassName, accessModes, volumeMode, resources } = claim.spec;
  const volumeName = `pvc-${uid}`;
  if (storageClassName !== CLASS || (claim.spec.volumeName ?? volumeName) !== volumeName) return;

  const capacity = { storage: resources?.requests?.storage };
  await createMissing(client, volumes, {
    metadata: { name: volumeName },
    spec: {
      storageClassName,
      accessModes,
      volumeMode,
      capacity,
      persistentVolumeReclaimPolicy: "Delete",
      claimRef: { apiVersion: "v1", kind: claims.kind, name, namespace, uid },
      csi: { driver: DRIVER, volumeHandle: volumeName },
    },
  });
  const onStatus = { subresource: "status" };
  await client.mergePatch(volumes, { name: volumeName }, { status: { phase: "Bound" } }, onStatus);
  // The scheduler takes a claim as bound only with this annotation.
  const annotations = { "pv.kubernetes.io/bind-completed": "yes" };
  const binding = { metadata: { uid, annotations }, spec: { volumeName } };
  await client.mergePatch(claims, claim.metadata, binding);
  const bound = { metadata: { uid }, status: { phase: "Bound", accessModes, capacity } };
  await client.mergePatch(claims, claim.metadata, bound, onStatus);
}

/** Removes a simulated volume once its claim is gone. */
export async function reclaimVolume(known: Informer<Claim>, name: string): Promise<void> {
  const { client } = known;
  const volume = await client.get(volumes, { name });
  if (dig(volume, "spec", "csi", "driver") !== DRIVER) return;
  const owner = dig(volume, "spec", "claimRef") as Claim["metadata"] | undefined;
  if (!owner || known.get(keyOf(owner))?.metadata.uid === owner.uid) return;
  // A volume that still counts as bound is protected from deletion.
  const released = { status: { phase: "Released" } };
  await client.mergePatch(volumes, { name }, released, { subresource: "status" });
  if (dig(volume, "spec", "persistentVolumeReclaimPolicy") === "Delete") {
    await client.delete(volumes, { name });
  }
}
