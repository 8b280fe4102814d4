import type { KubeClient } from "./client";
import { isKubeError } from "./errors";
import type { KubeObject, Resource } from "@/lib/model/object";

/** Creates an object unless there is one by that name, so that a user's edits outlast restarts. False if there is. */
export async function createMissing(
  client: KubeClient,
  resource: Resource<KubeObject>,
  body: Pick<KubeObject, "metadata"> & Record<string, unknown>,
): Promise<boolean> {
  if (await client.get(resource, body.metadata)) return false;
  try {
    await client.create(resource, {
      apiVersion: resource.apiVersion,
      kind: resource.kind,
      ...body,
    });
    return true;
  } catch (error) {
    if (isKubeError(error, 409)) return false;
    throw error;
  }
}
