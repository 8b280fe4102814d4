import { describe, feedKey, feedOf, objectIdentity } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { keyOf } from "@/lib/model/object";
import type { ManifestWork } from "@/lib/model/resources";
import { manifestsOf } from "@/lib/model/work";
import { successorsFor } from "../rollout/succession";
import { clusterFor, feedOfStatus } from "./standing";
import { type Finding, finding } from "./status";

/* Objects that move from a work to another holder. */

function identitiesIn(work: ManifestWork | undefined): Set<string> {
  return new Set((work ? manifestsOf(work) : []).map((each) => objectIdentity(feedOf(each))));
}

/** Whether an edit adds objects to a work, and whether it drops some. */
export function movesOf(
  before: ManifestWork | undefined,
  after: ManifestWork | undefined,
): { gains: boolean; drops: boolean } {
  const [old, next] = [identitiesIn(before), identitiesIn(after)];
  return {
    gains: [...next].some((identity) => !old.has(identity)),
    drops: [...old].some((identity) => !next.has(identity)),
  };
}

/** The hub's consent to a work's removals, or why not yet, with the keys of the feeds that hold it up. */
export function answerFor(
  state: HubState,
  work: ManifestWork,
  consent: Finding,
): { said: Finding; feeds: Set<string> } {
  const cluster = clusterFor(state, work);
  const going = [
    ...(work.metadata.deletionTimestamp ? manifestsOf(work).map(feedOf) : []),
    ...(work.status?.waitingRemovals ?? []).map((resourceMeta) => feedOfStatus({ resourceMeta })),
  ];
  const waits = going.flatMap((feed) =>
    (cluster ? successorsFor(state, feed, keyOf(cluster.metadata)) : []).map((heir) => ({
      feed,
      message: `Waiting for ${describe(feedOf(heir))} to take ${describe(feed)} over.`,
    })),
  );
  const [first] = waits;
  return {
    said: first ? finding(consent.type, "Unknown", "InTransit", first.message) : consent,
    feeds: new Set(waits.map(({ feed }) => feedKey(feed))),
  };
}
