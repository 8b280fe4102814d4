import { liveCountOf } from "@/lib/engine/delivery/autoscaling";
import { withBlanksFilled } from "@/lib/engine/delivery/blanks";
import { asApplied, HELM_MANAGER, ownerMarks, releaseOwning } from "@/lib/engine/helm/marks";
import { KubeClient } from "@/lib/kube/client";
import { isKubeError } from "@/lib/kube/errors";
import type { ReleaseAt } from "@/lib/kube/helm/helm";
import { impersonating } from "@/lib/kube/identity";
import { type AnyObject, keyOf } from "@/lib/model/object";
import { withPlainData } from "@/lib/model/secret-data";
import { withReplicas } from "@/lib/model/workload";
import type { Task } from "./actions";
import { objectsOfRelease } from "./records";
import { findLive, type Found, identityOf } from "./safeguards";

/*
 * A release takes objects over before Helm has made it. If it is then undone, the release that it
 * was to replace is still running, and needs them back.
 */

/** Hands a sibling those of the objects that it has too. Resolves to them. */
export async function giveBack(task: Task, objects: AnyObject[]): Promise<AnyObject[]> {
  if (task.siblings.length === 0) return [];
  const own = (await findLive(task, objects)).filter(
    ({ live }) => releaseOwning(live) === keyOf(task.at),
  );
  const given = new Set<Found>();
  for (const sibling of own.length > 0 ? task.siblings : []) {
    const theirs = await objectsOfRelease(task.member.client, sibling);
    for (const found of own.filter((each) => !given.has(each))) {
      const former = versionIn(theirs, sibling, found);
      if (!former) continue;
      await restore(task, found, former).catch((error: unknown) => {
        if (!isKubeError(error, 400, 403, 422)) throw error;
        // The content is refused, but the marks alone keep the object from being deleted.
        const metadata = { annotations: ownerMarks(sibling) };
        return task.member.client.mergePatch(found.resource, found.live.metadata, { metadata });
      });
      given.add(found);
    }
  }
  return [...given].map(({ object }) => object);
}

function versionIn(
  objects: AnyObject[],
  release: ReleaseAt,
  { resource, live }: Found,
): AnyObject | undefined {
  return objects
    .filter(({ kind, metadata }) => kind === live.kind && metadata.name === live.metadata.name)
    .map((object) => withPlainData(asApplied(object, release, resource.namespaced)))
    .findLast((object) => identityOf(object) === identityOf(live));
}

/** A binding, say, may by now name the failed release's account. Nothing repairs a release that is to go. */
async function restore(
  { member, options: { user } }: Task,
  { resource, live }: Found,
  former: AnyObject,
): Promise<void> {
  const count = (await member.autoscalers.ownerOf(former, live)) ? liveCountOf(live) : undefined;
  const filled = withBlanksFilled(former, live, HELM_MANAGER);
  const body = count === undefined ? filled : withReplicas(filled, count);
  // A team can write the records, so what they say is applied with its own rights.
  const guest = user ? new KubeClient(impersonating(member.client.connection, user)) : undefined;
  try {
    await (guest ?? member.client).apply(resource, body, { manager: HELM_MANAGER, force: true });
  } finally {
    await guest?.close();
  }
}
