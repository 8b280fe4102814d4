import type { Secret } from "@/lib/model/core-resources";
import { describe, feedOf, isKubeObject, isSecret, objectIdentity } from "@/lib/model/feed";
import { formatPath } from "@/lib/model/field-path";
import { ANNOTATION } from "@/lib/model/labels";
import type { AnyObject, KubeObject } from "@/lib/model/object";
import type { ManifestWork } from "@/lib/model/resources";
import { sealFeed, unsealFeed, type Vault } from "@/lib/model/sealed";
import { manifestsOf } from "@/lib/model/work";
import { MANIFESTS } from "@/lib/model/work-check";
import { type Complain, unmaskFeed } from "../diff/mask";
import type { Problem } from "../problem";

export function withManifests<T extends KubeObject>(work: T, manifests: unknown[]): T {
  const { spec } = work as KubeObject as ManifestWork;
  return { ...work, spec: { ...spec, workload: { manifests } } };
}

/** The manifest of another version of a work that stands for the same object. */
export function counterpart(work: ManifestWork | undefined, of: KubeObject): AnyObject | undefined {
  const identity = objectIdentity(feedOf(of));
  return work && manifestsOf(work).find((each) => objectIdentity(feedOf(each)) === identity);
}

/** A user's work as it is stored: its Secrets' data is sealed, in the work's own namespace. */
export function sealWork(
  vault: Vault,
  written: ManifestWork,
  before: ManifestWork | undefined,
  complain: Complain,
): { work: ManifestWork; secrets: Secret[] } {
  const { namespace = "" } = written.metadata;
  const open = (manifest: AnyObject): AnyObject => unsealFeed(vault, namespace, manifest);
  const sealed = manifestsOf(written).map((manifest, ordinal) => {
    const at = [...MANIFESTS, ordinal];
    const stored = (): AnyObject | undefined => {
      const old = counterpart(before, manifest);
      return old && open(old);
    };
    const unmasked = unmaskFeed(open(manifest), stored, (path, message) =>
      complain([...at, ...path], `${formatPath(at)}: ${message}`),
    );
    return sealFeed(vault, namespace, unmasked);
  });
  return {
    work: withManifests(
      written,
      sealed.map(({ object }) => object),
    ),
    secrets: sealed.flatMap(({ secret }) => secret ?? []),
  };
}

/** Secret data that reached the hub inside a work, as with kubectl. */
export function exposuresIn({ metadata, spec }: ManifestWork): Problem[] {
  const exposed = (what: string): Problem => ({
    code: "ExposedSecret",
    message: `${what} that anyone who reads ManifestWorks can see. Store the work with berth apply or the editor, which seal it.`,
  });
  const plain = spec.workload.manifests.filter(holdsSecretData);
  if (plain.length > 0) {
    const names = plain.map((each) => (isKubeObject(each) ? describe(feedOf(each)) : "A Secret"));
    return names.map((name) => exposed(`${name} holds data`));
  }
  return copyHoldsSecretData(metadata.annotations?.[ANNOTATION.lastApplied])
    ? [exposed(`The annotation ${ANNOTATION.lastApplied} holds Secret data`)]
    : [];
}

function holdsSecretData(value: unknown): boolean {
  const object = value as AnyObject | undefined;
  return isSecret(object) && Boolean(object?.data ?? object?.stringData);
}

function copyHoldsSecretData(copy = "{}"): boolean {
  try {
    return (JSON.parse(copy) as ManifestWork).spec.workload.manifests.some(holdsSecretData);
  } catch {
    return false;
  }
}
