import pLimit from "p-limit";
import { stamp, writtenPart } from "@/lib/engine/authorship";
import { reborn, roundsOf, signerOf, statusAfter } from "@/lib/engine/restore";
import { REQUIRED_MARKER } from "@/lib/kube/admission";
import { KubeClient } from "@/lib/kube/client";
import { isKubeError } from "@/lib/kube/errors";
import { impersonating } from "@/lib/kube/identity";
import { installHub } from "@/lib/kube/install";
import { type Backup, resourceInBackup } from "@/lib/model/backup";
import { remember } from "@/lib/model/collections";
import { configMaps, namespaces, secrets } from "@/lib/model/core-resources";
import { digest, sameJson } from "@/lib/model/digest";
import { messageOf } from "@/lib/model/errors";
import { describe, feedOf } from "@/lib/model/feed";
import { foreignKindsOf, INSTALL_LEVEL, isRestoring } from "@/lib/model/installation";
import { ANNOTATION, HUB_KEY_SECRET, RESERVED_NAMESPACE } from "@/lib/model/labels";
import type { AnyObject, KubeObject, Resource } from "@/lib/model/object";
import {
  activityRecords,
  type Hub,
  HUB_NAME,
  hubKindOf,
  hubKinds,
  hubs,
} from "@/lib/model/resources";
import { refusal } from "./failures";

const PARALLEL_WRITES = 16;
const AT = { name: HUB_NAME };

function hubIn({ objects }: Backup): Hub {
  return objects.find(({ kind }) => kind === hubs.kind) as KubeObject as Hub;
}

/** Whether a restore has anything to do. Throws if it would replace what somebody has stored. */
export async function needsRestore(client: KubeClient, backup: Backup): Promise<boolean> {
  if (backup.installLevel > INSTALL_LEVEL)
    throw refusal("BadRequest", "A later Berth has made this backup. Upgrade this one.");
  const live = await client.get(hubs, AT);
  const isSame = live?.spec.id === hubIn(backup).spec.id;
  if (!live || (isSame && isRestoring(live))) return true;
  const own = hubKinds.filter(
    (kind) => kind.userWritten && !foreignKindsOf(live).includes(kind.kind),
  );
  const lists = await Promise.all(own.map((kind) => client.list(kind)));
  const written = lists.flatMap(({ items }) => items) as AnyObject[];
  if (written.length === 0) return true;
  if (isSame && sameJson(fingerprints(written), fingerprints(backup.objects))) return false;
  throw refusal(
    "BadRequest",
    `${client.server} is ${isSame ? "the backup's hub, and has changed since" : "another hub"}. ` +
      'A backup goes only into a cluster that has no apps or members. To copy objects, use "berth export --written".',
  );
}

function fingerprints(objects: AnyObject[]): string[] {
  return objects
    .filter((object) => hubKindOf(object)?.userWritten)
    .map((object) => digest(writtenPart(object)))
    .sort();
}

/**
 * Rebuilds a hub, as a cluster admin. Until the last write a mark on the Hub object keeps the
 * controllers still, so they never act on half a hub, and a restore that broke off can be run again.
 */
export async function restoreHub(client: KubeClient, backup: Backup): Promise<void> {
  const { spec } = hubIn(backup);
  await installHub(client);
  await takeIdentity(client, spec.id);
  const user = await client.whoAmI();
  const writer = new Writer(client, user);
  try {
    for (const round of roundsOf(backup.objects))
      await pLimit(PARALLEL_WRITES).map(round, (object) => writer.write(object));
    for (const object of backup.objects.filter(({ metadata }) => metadata.deletionTimestamp))
      await writer.resumeDeletion(object);
  } finally {
    await writer.close();
  }
  const annotations = {
    [ANNOTATION.restoring]: null,
    [ANNOTATION.restored]: `${writer.lastCreated} ${user}`,
    ...stamp(user, Date.now()),
  };
  await client.mergePatch(hubs, AT, { metadata: { annotations }, spec });
}

/** The ID and the key cannot be changed, so those that an install has made up are deleted. */
async function takeIdentity(client: KubeClient, id: string): Promise<void> {
  const live = await client.get(hubs, AT);
  if (live?.spec.id !== id) await client.delete(hubs, AT);
  const annotations = { ...live?.metadata.annotations, [ANNOTATION.restoring]: "true" };
  const { apiVersion, kind } = hubs;
  // The policy Required would refuse overrides from before it was set.
  const spec = { id, approvalPolicy: "OnUpdate" } as const;
  await client.apply(hubs, { apiVersion, kind, metadata: { ...AT, annotations }, spec });
  // The log of the hub that this one was would clash with the backup's.
  if (live?.spec.id !== id)
    for (const { metadata } of (await client.list(activityRecords, { metadataOnly: true })).items)
      await client.delete(activityRecords, metadata);
  await client.delete(configMaps, REQUIRED_MARKER);
  await client.delete(secrets, { namespace: RESERVED_NAMESPACE, name: HUB_KEY_SECRET });
}

/** An apply, since a namespace or an earlier try may be there already. */
async function store(
  client: KubeClient,
  resource: Resource,
  object: AnyObject,
): Promise<AnyObject> {
  try {
    return await client.apply(resource, object, { strict: true });
  } catch (error) {
    if (object.kind !== activityRecords.kind || !isKubeError(error, 422)) throw error;
    // Running controllers may log something under this name before they see the mark.
    await client.delete(resource, object.metadata);
    return client.apply(resource, object, { strict: true });
  }
}

class Writer {
  /** By the hub's own clock. */
  lastCreated = "";
  private readonly uids = new Map<string | undefined, string | undefined>();
  private readonly signers = new Map<string, KubeClient>();

  constructor(
    private readonly client: KubeClient,
    private readonly user: string,
  ) {}

  async write(object: AnyObject): Promise<void> {
    const resource = resourceInBackup(object) as Resource;
    const client = this.as(signerOf(object));
    try {
      const stored = await store(client, resource, reborn(object, this.uids));
      this.uids.set(object.metadata.uid, stored.metadata.uid);
      const { creationTimestamp = "" } = stored.metadata;
      if (creationTimestamp > this.lastCreated) this.lastCreated = creationTimestamp;
      if (!object.status || resource === namespaces) return;
      const status = statusAfter(object, stored.metadata.generation);
      await client.replace(resource, { ...stored, status }, { subresource: "status" });
    } catch (cause) {
      const advice = "The controllers wait until the restore has been run to its end.";
      throw new Error(`${describe(feedOf(object))}: ${messageOf(cause)}\n${advice}`, { cause });
    }
  }

  async resumeDeletion(object: AnyObject): Promise<void> {
    if (object.kind === namespaces.kind) return;
    await this.as(signerOf(object)).delete(resourceInBackup(object) as Resource, object.metadata);
  }

  close(): Promise<unknown> {
    return Promise.all([...this.signers.values()].map((client) => client.close()));
  }

  /** Admission lets nobody sign for another, so the admin acts under the signer's name. */
  private as(signer: string | undefined): KubeClient {
    if (!signer || signer === this.user) return this.client;
    return remember(
      this.signers,
      signer,
      () => new KubeClient(impersonating(this.client.connection, signer, ["system:masters"])),
    );
  }
}
