import type { KubeClient } from "@/lib/kube/client";
import { isKubeError } from "@/lib/kube/errors";
import type { KubeObject, Resource } from "@/lib/model/object";

/** Creates an object unless there is one by that name, so that the user's edits outlast restarts. */
export async function createMissing(
  client: KubeClient,
  resource: Resource<KubeObject>,
  body: Pick<KubeObject, "metadata"> & Record<string, unknown>,
): Promise<void> {
  if (await client.get(resource, body.metadata)) return;
  try {
    await client.create(resource, {
      apiVersion: resource.apiVersion,
      kind: resource.kind,
      ...body,
    });
  } catch (error) {
    if (!isKubeError(error, 409)) throw error;
  }
}
