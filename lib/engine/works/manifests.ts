import { oncePerObject } from "@/lib/model/collections";
import { messageOf } from "@/lib/model/errors";
import { type Feed, feedOf } from "@/lib/model/feed";
import { withoutServerFields } from "@/lib/model/input-strip";
import type { AnyObject } from "@/lib/model/object";
import type { Identifier, ManifestWork } from "@/lib/model/resources";
import { checkWork } from "@/lib/model/work-check";
import { ignoredIn, leavingAlone, type Strategy } from "../delivery/strategy";
import { strategyFor } from "./options";

export interface SoundManifest {
  ordinal: number;
  feed: Feed;
  /** A Secret may be sealed. */
  object: AnyObject;
}

export interface Workload {
  manifests: SoundManifest[];
  /** Why each of the others cannot be applied, by ordinal. */
  flaws: Map<number, string>;
}

/** One manifest's flaw stops no other. A flaw of the whole work stops all. */
export const manifestsToApply = oncePerObject((work: ManifestWork): Workload => {
  const issues = checkWork(work);
  const manifests: SoundManifest[] = [];
  const flaws = new Map<number, string>();
  work.spec.workload.manifests.forEach((manifest, ordinal) => {
    const issue = issues.find(({ path }) => (path[3] ?? ordinal) === ordinal);
    if (issue) return void flaws.set(ordinal, issue.message);
    const object = withoutServerFields(manifest as AnyObject);
    manifests.push({ ordinal, feed: feedOf(object), object });
  });
  return { manifests, flaws };
});

export interface Terms {
  strategy: Strategy;
  /** The manifest, less the fields whose change is no change: those that are sent only once. */
  compared: AnyObject;
  flaw?: string;
}

export function termsOf(work: ManifestWork, object: AnyObject, at: Identifier): Terms {
  const strategy = strategyFor(work, at);
  try {
    ignoredIn(object, strategy, "OnSpokeChange");
    const once = ignoredIn(object, strategy, "OnSpokePresent");
    return { strategy, compared: leavingAlone(object, once, undefined) };
  } catch (error) {
    return { strategy, compared: object, flaw: `In ignoreFields, ${messageOf(error)}.` };
  }
}
