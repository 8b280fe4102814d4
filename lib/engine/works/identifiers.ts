import { type Feed, objectIdentity } from "@/lib/model/feed";
import type { Identifier, ManifestWork } from "@/lib/model/resources";
import type { Strategy } from "../delivery/strategy";
import { identifierOf, strategyFor } from "./options";
import { reportsOf } from "./standing";

/** On the hub, only the work's status knows a kind's plural for certain. */
export function identifierIn(work: ManifestWork, feed: Feed): Identifier {
  const reported = reportsOf(work).get(objectIdentity(feed))?.resourceMeta.resource;
  return identifierOf(feed, reported || undefined);
}

export function strategyIn(work: ManifestWork, feed: Feed): Strategy {
  return strategyFor(work, identifierIn(work, feed));
}
