import { sha256 } from "@/lib/model/digest";
import { ANNOTATION, LABEL } from "@/lib/model/labels";
import { type AnyObject, isRecord, type Resource } from "@/lib/model/object";
import type { KubeClient } from "./client";
import { isKubeError } from "./errors";

/** An object that an install creates, and keeps up to date from then on. */
export interface Owned {
  resource: Resource;
  object: AnyObject;
}

export interface Installed {
  kind: string;
  name: string;
  action: "Created" | "Updated" | "Unchanged";
}

const OWNER = "berth";
const ATTEMPTS = 5;

/** The cluster holds another system's definitions under names that Berth needs. */
export class ForeignInstallError extends Error {
  override readonly name = "ForeignInstallError";

  constructor(server: string, foreign: AnyObject[]) {
    const names = foreign.map(({ kind, metadata }) => `  ${kind} ${metadata.name}`);
    super(
      [`Berth never takes over what it did not install, and ${server} already has:`, ...names].join(
        "\n",
      ),
    );
  }
}

function isForeign(live: AnyObject | undefined): live is AnyObject {
  return live !== undefined && live.metadata.labels?.[LABEL.managedBy] !== OWNER;
}

export async function isTaken(client: KubeClient, { resource, object }: Owned): Promise<boolean> {
  return isForeign(await client.get(resource, object.metadata));
}

export async function refuseForeign(client: KubeClient, wanted: Owned[]): Promise<void> {
  const live = await Promise.all(
    wanted.map(({ resource, object }) => client.get(resource, object.metadata)),
  );
  const foreign = live.filter(isForeign);
  if (foreign.length > 0) throw new ForeignInstallError(client.server, foreign);
}

/** Creates or updates one object. It sends no write if the object is already as wanted. */
export async function ensureOwned(client: KubeClient, owned: Owned): Promise<Installed> {
  const wanted = stamped(owned.object);
  for (let attempt = 1; ; attempt++) {
    try {
      const action = await write(client, owned.resource, wanted);
      return { kind: wanted.kind, name: wanted.metadata.name, action };
    } catch (error) {
      // Another install, or the server's own status update, got there first.
      if (!isKubeError(error, 409) || attempt === ATTEMPTS) throw error;
    }
  }
}

/** Create and replace both fail on a race, where an apply would take a foreign object over. */
async function write(
  client: KubeClient,
  resource: Resource,
  wanted: AnyObject,
): Promise<Installed["action"]> {
  const live = await client.get(resource, wanted.metadata);
  if (!live) {
    await client.create(resource, wanted, { strict: true });
    return "Created";
  }
  if (contains(live, wanted)) return "Unchanged";
  const { metadata } = live;
  if (isForeign(live)) throw new ForeignInstallError(client.server, [live]);
  if (metadata.deletionTimestamp) throw new Error(`${metadata.name} is still being deleted.`);
  const annotations = { ...metadata.annotations, ...wanted.metadata.annotations };
  await client.replace(resource, {
    ...wanted,
    metadata: { ...metadata, ...wanted.metadata, labels: metadata.labels, annotations },
  });
  return "Updated";
}

/** The hash shows that a newer Berth has dropped a field, which `contains` alone cannot see. */
function stamped(object: AnyObject): AnyObject {
  const hash = sha256(JSON.stringify(object)).slice(0, 32);
  const labels = { [LABEL.managedBy]: OWNER };
  const annotations = { [ANNOTATION.appliedHash]: hash };
  return { ...object, metadata: { ...object.metadata, labels, annotations } };
}

/** Whether `live` says everything that `wanted` does. A server adds defaults of its own. */
function contains(live: unknown, wanted: unknown): boolean {
  if (Array.isArray(wanted)) {
    return (
      Array.isArray(live) &&
      live.length === wanted.length &&
      wanted.every((item, index) => contains(live[index], item))
    );
  }
  if (!isRecord(wanted)) return live === wanted;
  return isRecord(live) && Object.entries(wanted).every(([key, at]) => contains(live[key], at));
}
