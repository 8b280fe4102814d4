import { expect } from "vitest";
import { deliveriesFor } from "@/lib/engine/plan";
import { type Feed, feedKey } from "@/lib/model/feed";
import { type AnyObject, parseKey } from "@/lib/model/object";
import { ring, type RolloutHub } from "./rollout-hub";

export const RINGS = { c: "canary", p1: "prod", p2: "prod" };
export const OPEN = { stages: [ring("canary"), ring("prod")] };
export const GATED = { stages: [ring("canary"), { ...ring("prod"), requireApproval: true }] };
export const REVERSED = { stages: [ring("prod"), ring("canary")] };
export const SOAKING = { stages: [{ name: "all", clusterAffinity: {}, soak: "1h" }] };
export const SINGLE = { stages: [{ name: "all", clusterAffinity: {}, maxConcurrent: 1 }] };

export const all = (value: string) => ({ c: value, p1: value, p2: value });

/** Lets the controllers take turns, often enough for a change to pass down a chain on each cluster. */
export function takeTurns(hubs: RolloutHub[]) {
  for (let turn = 0; turn < 4 * hubs.length; turn++) for (const hub of hubs) hub.run();
}

/** What one Subscription has given each cluster of a feed. */
export function copiesOf(hub: RolloutHub, feed: Feed, read: (object: AnyObject) => unknown) {
  const copies = [...deliveriesFor(hub.state, `default/${hub.name}`).values()].flatMap(
    ({ cluster, objects }) => {
      const copy = objects.get(feedKey(feed));
      return copy ? [[parseKey(cluster).name, read(copy.object)] as const] : [];
    },
  );
  return Object.fromEntries(copies);
}

/** The one copy that each cluster has. While two Subscriptions disagree, one of them is not Ready there. */
export function agreedCopies(hubs: RolloutHub[], feed: Feed, read: (object: AnyObject) => unknown) {
  const each = hubs.map((hub) => copiesOf(hub, feed, read));
  const agreed = Object.assign({}, ...each);
  for (const copies of each) expect(agreed).toMatchObject(copies);
  return agreed;
}
