import { maskFeed, maskOverride } from "@/lib/engine/diff/mask";
import { writtenPart } from "@/lib/engine/authorship";
import { counterpart, withManifests } from "@/lib/engine/works/secrets";
import { isKubeObject, isSecret } from "@/lib/model/feed";
import { checkType } from "@/lib/model/input-metadata";
import { MASK } from "@/lib/model/mask";
import { RESERVED_NAMESPACE } from "@/lib/model/labels";
import { type AnyObject, dig, type KubeObject } from "@/lib/model/object";
import {
  globalizations,
  localizations,
  manifests,
  type ManifestWork,
  manifestWorks,
  type OverrideSpec,
} from "@/lib/model/resources";
import type { HubState } from "@/lib/model/hub-state";
import { holdsCopy, unsealFeed } from "@/lib/model/sealed";
import { toYaml } from "@/lib/model/yaml-write";

/*
 * Every object that leaves the service as text passes through this file, which masks Secrets.
 * Given the object before it, each function shows which of the hidden values differ.
 */

/** A Secret that cannot be opened is shown sealed: its reference still tells whether it changed. */
function opened({ secrets }: HubState, namespace: string, feed: AnyObject): AnyObject {
  try {
    return unsealFeed(secrets, namespace, feed);
  } catch (error) {
    if (error instanceof Error && error.name === "SealError") return feed;
    throw error;
  }
}

/** `namespace` is where its sealed Secret is, if it has one. */
export function maskedFeed(
  state: HubState,
  namespace: string,
  feed: AnyObject,
  before?: AnyObject,
): AnyObject {
  return maskFeed(opened(state, namespace, feed), before && opened(state, namespace, before));
}

export function shownFeed(
  state: HubState,
  namespace: string,
  feed: AnyObject,
  before?: AnyObject,
): string {
  return toYaml(maskedFeed(state, namespace, feed, before));
}

export function shownOverride(spec: OverrideSpec, before?: OverrideSpec): string {
  return toYaml({ spec: maskOverride(spec, before) });
}

/** kubectl lets through what the reader refuses: a List, or a Secret with a slip in its type or name. */
export function maskedManifest(
  state: HubState,
  namespace: string,
  manifest: Record<string, unknown>,
  before?: AnyObject,
): Record<string, unknown> {
  if (isKubeObject(manifest) && isSecret(manifest))
    return maskedFeed(state, namespace, manifest, before);
  const { apiVersion, kind } = manifest;
  const isSuspect =
    (String(kind).endsWith("List") && "items" in manifest) ||
    checkType(manifest).length > 0 ||
    (kind === "Secret" && apiVersion === "v1");
  if (!isSuspect) return manifest;
  const [name, space] = ["name", "namespace"].map((field) => dig(manifest, "metadata", field));
  const hidden = Object.keys(manifest).map((field) => [field, MASK]);
  return { ...Object.fromEntries(hidden), apiVersion, kind, metadata: { name, namespace: space } };
}

export function shownManifest(...manifest: Parameters<typeof maskedManifest>): string {
  return toYaml(maskedManifest(...manifest));
}

function maskedWork(state: HubState, work: ManifestWork, before?: ManifestWork): ManifestWork {
  const { namespace = "", annotations = {} } = work.metadata;
  const masked = work.spec.workload.manifests.map((manifest) => {
    const old =
      isKubeObject(manifest) && isSecret(manifest) ? counterpart(before, manifest) : undefined;
    return maskedManifest(state, namespace, manifest, old);
  });
  const own = Object.entries(annotations).filter(([key, value]) => !holdsCopy(key, value));
  const metadata = {
    ...work.metadata,
    annotations: own.length > 0 ? Object.fromEntries(own) : undefined,
  };
  return withManifests({ ...work, metadata }, masked);
}

/** A hub object, as its user wrote it. */
export function shownSource(state: HubState, stored: AnyObject, before?: AnyObject): string {
  const written = writtenPart(stored);
  if (stored.kind === manifests.kind)
    return shownFeed(state, RESERVED_NAMESPACE, written, before && writtenPart(before));
  if (stored.kind === manifestWorks.kind) {
    const [work, old] = [written, before] as KubeObject[] as [ManifestWork, ManifestWork?];
    return toYaml(maskedWork(state, work, old));
  }
  if (stored.kind !== globalizations.kind && stored.kind !== localizations.kind)
    return toYaml(written);
  return toYaml({
    ...written,
    spec: maskOverride(written.spec as OverrideSpec, before?.spec as OverrideSpec | undefined),
  });
}
