import pLimit from "p-limit";
import { takesAlong } from "@/lib/engine/delivery/lifecycle";
import { listableKinds } from "@/lib/kube/browse";
import { isKubeError } from "@/lib/kube/errors";
import { LABEL } from "@/lib/model/labels";
import type { AnyObject, Resource } from "@/lib/model/object";
import type { Member } from "./member";

const PARALLEL_LISTS = 8;

/** The bindings under which helm runs for a Grant are the agent's own, and hold nothing back. */
const NOT_OF_A_GRANT = `!${LABEL.grant}`;

/**
 * Whether a Namespace or a CRD holds something that must outlive it. This asks the member, since no
 * inventory lists the objects of a release, or what was left behind earlier. Throws if it cannot tell.
 */
export async function hasTenants(
  member: Member,
  holder: AnyObject,
  mustOutliveIt: (object: AnyObject, resource: Resource) => boolean,
): Promise<boolean> {
  if (holder.kind === "PersistentVolumeClaim") return false;
  const namespace = holder.kind === "Namespace" ? holder.metadata.name : undefined;
  const kinds = (await listableKinds(member.client)).filter(({ apiVersion, kind, namespaced }) =>
    takesAlong(holder, {
      apiVersion,
      kind,
      name: "",
      namespace: namespaced ? namespace : undefined,
    }),
  );
  const found = await pLimit(PARALLEL_LISTS).map(kinds, async (resource) =>
    (await objectsOf(member, resource, namespace)).some((object) =>
      mustOutliveIt(object, resource),
    ),
  );
  return found.includes(true);
}

/** Less those that are on their way out. */
async function objectsOf(
  { client }: Member,
  resource: Resource,
  namespace: string | undefined,
): Promise<AnyObject[]> {
  try {
    const { items } = await client.list(resource, {
      namespace,
      labelSelector: NOT_OF_A_GRANT,
      metadataOnly: true,
    });
    return items.filter(({ metadata }) => !metadata.deletionTimestamp);
  } catch (error) {
    // An agent with a narrow role cannot deliver a kind that it may not list.
    if (isKubeError(error, 403, 404)) return [];
    throw error;
  }
}
