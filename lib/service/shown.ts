import { writtenPart } from "@/lib/engine/authorship";
import { maskFeed, maskOverride } from "@/lib/engine/diff/mask";
import { counterpart, withManifests } from "@/lib/engine/works/secrets";
import { isKubeObject, isSecret } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { checkType } from "@/lib/model/input-metadata";
import { RESERVED_NAMESPACE } from "@/lib/model/labels";
import { MASK } from "@/lib/model/mask";
import { type AnyObject, dig, type KubeObject } from "@/lib/model/object";
import {
  globalizations,
  localizations,
  manifests,
  type ManifestWork,
  manifestWorks,
  type OverrideSpec,
} from "@/lib/model/resources";
import { holdsCopy, unlessSealed, unsealFeed } from "@/lib/model/sealed";
import { toYaml } from "@/lib/model/yaml-write";

/*
 * Every object that leaves the service as text passes through this file, which masks Secrets.
 * Given the object before it, each function shows which of the hidden values differ.
 */

/** A Secret that cannot be opened is shown sealed: its reference still tells whether it changed. */
function opened({ secrets }: HubState, namespace: string, feed: AnyObject): AnyObject {
  return unlessSealed(() => unsealFeed(secrets, namespace, feed)) ?? feed;
}

/** `namespace` is where its sealed Secret is, if it has one. */
export function maskedFeed<T extends Record<string, unknown>>(
  state: HubState,
  namespace: string,
  feed: T,
  before?: AnyObject,
): T {
  if (isKubeObject(feed) && isSecret(feed))
    return maskFeed(
      opened(state, namespace, feed),
      before && opened(state, namespace, before),
    ) as T;
  return mayHoldSecret(feed) ? (outlineOf(feed) as T) : feed;
}

/** kubectl lets through what the reader refuses: a List, or a Secret with a slip in its type or name. */
function mayHoldSecret(feed: Record<string, unknown>): boolean {
  const { apiVersion, kind } = feed;
  return (
    (String(kind).endsWith("List") && "items" in feed) ||
    checkType(feed).length > 0 ||
    (kind === "Secret" && apiVersion === "v1")
  );
}

function outlineOf(feed: Record<string, unknown>): Record<string, unknown> {
  const { apiVersion, kind } = feed;
  const [name, namespace] = ["name", "namespace"].map((field) => dig(feed, "metadata", field));
  const hidden = Object.keys(feed).map((field) => [field, MASK]);
  return { ...Object.fromEntries(hidden), apiVersion, kind, metadata: { name, namespace } };
}

export function shownFeed(
  state: HubState,
  namespace: string,
  feed: Record<string, unknown>,
  before?: AnyObject,
): string {
  return toYaml(maskedFeed(state, namespace, feed, before));
}

export function shownOverride(spec: OverrideSpec, before?: OverrideSpec): string {
  return toYaml({ spec: maskOverride(spec, before) });
}

/** Whichever tool applied an object may have left a copy of it there, with its Secret data. */
function withoutCopies<T extends KubeObject>(object: T): T {
  const own = Object.entries(object.metadata.annotations ?? {}).filter(
    ([key, value]) => !holdsCopy(key, value),
  );
  const annotations = own.length > 0 ? Object.fromEntries(own) : undefined;
  return { ...object, metadata: { ...object.metadata, annotations } };
}

function maskedWork(state: HubState, work: ManifestWork, before?: ManifestWork): ManifestWork {
  const { namespace = "" } = work.metadata;
  const masked = work.spec.workload.manifests.map((manifest) => {
    const old =
      isKubeObject(manifest) && isSecret(manifest) ? counterpart(before, manifest) : undefined;
    return maskedFeed(state, namespace, manifest, old);
  });
  return withManifests(withoutCopies(work), masked);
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
  const [spec, old] = [written.spec, before?.spec] as [OverrideSpec, OverrideSpec?];
  if (!isSecret(spec.feed)) return toYaml(written);
  return toYaml({ ...withoutCopies(written), spec: maskOverride(spec, old) });
}
