import { helmReleasesFor } from "@/lib/engine/helm/releases";
import { put, remove } from "@/lib/kube/cached-writes";
import { readPart } from "@/lib/model/description";
import { keyOf } from "@/lib/model/object";
import type { Description, HelmRelease } from "@/lib/model/resources";
import { queueFor, type Runtime, whenFresh } from "../runtime";

/** Keeps a HelmRelease for each chart of each Description. */
export function startHelmReleases(runtime: Runtime): void {
  const { fleet } = runtime;
  const { descriptions, releases } = fleet.state;

  const reconcile = async (key: string): Promise<void> => {
    if (!fleet.fresh) return;
    const description = descriptions.get(key);
    const part = description && readPart(description);
    if (description && !part) return;
    const wanted = part ? helmReleasesFor(part) : [];
    for (const release of wanted) await put(releases, release);
    for (const release of releases.by("description", key))
      if (!wanted.some(({ metadata }) => metadata.name === release.metadata.name))
        await remove(releases, release);
  };
  const queue = queueFor(runtime, "helm releases", reconcile, { concurrency: 8 });

  const ofDescription = (description?: Description): void => {
    if (description?.spec.deployer === "Helm") queue.add(keyOf(description.metadata));
  };
  const ofRelease = (release?: HelmRelease): void => {
    const { namespace, ownerReferences = [] } = release?.metadata ?? {};
    for (const { name } of ownerReferences) queue.add(keyOf({ namespace, name }));
  };
  descriptions.onChange((now, before) => ofDescription(now ?? before));
  releases.onChange((now, before) => ofRelease(now ?? before));
  whenFresh(runtime, () => {
    descriptions.all().forEach(ofDescription);
    releases.all().forEach(ofRelease);
  });
}
