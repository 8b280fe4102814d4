import { maskFeed, maskOverride } from "@/lib/engine/diff/mask";
import { writtenPart } from "@/lib/engine/authorship";
import { RESERVED_NAMESPACE } from "@/lib/model/labels";
import type { AnyObject } from "@/lib/model/object";
import { globalizations, localizations, manifests, type OverrideSpec } from "@/lib/model/resources";
import type { HubState } from "@/lib/model/hub-state";
import { unsealFeed } from "@/lib/model/sealed";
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

/** A hub object, as its user wrote it. */
export function shownSource(state: HubState, stored: AnyObject, before?: AnyObject): string {
  const written = writtenPart(stored);
  if (stored.kind === manifests.kind)
    return shownFeed(state, RESERVED_NAMESPACE, written, before && writtenPart(before));
  if (stored.kind !== globalizations.kind && stored.kind !== localizations.kind)
    return toYaml(written);
  return toYaml({
    ...written,
    spec: maskOverride(written.spec as OverrideSpec, before?.spec as OverrideSpec | undefined),
  });
}
