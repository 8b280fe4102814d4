import type { State } from "@/lib/engine/delivery/health";
import type { Strategy } from "@/lib/engine/delivery/strategy";
import type { Listing } from "@/lib/engine/helm/listing";
import type { AppliedResource, Identifier } from "@/lib/model/resources";
import type { Feed } from "@/lib/model/feed";
import type { AnyObject } from "@/lib/model/object";

export interface WantedObject {
  feed: Feed;
  /** A Secret is open. */
  object: AnyObject;
  /** Changes whenever the object does, and gives away no secret data. */
  hash: string;
  strategy: Strategy;
  /** Why its options cannot be used. */
  flaw?: string;
  /** Its outcome needs all of the live object, `data` too. */
  isReadWhole?: boolean;
}

/** Another work that wants the same object. */
export interface Rival {
  /** The name of its inventory. */
  inventory: string;
  holder: string;
  hash: string;
  /** Whether it wants this very Secret, whatever the hashes say. */
  wantsSecret(secret: AnyObject): boolean;
  strategy: Strategy;
  /** It is rendered from the same version of the feed, so a difference will last. */
  isInStep: boolean;
  /** For messages. */
  title: string;
}

/** A set of objects that the applier keeps on a member, whatever kind on the hub asked for them. */
export interface Work {
  hubHash: string;
  name: string;
  /** What its objects' owned-by annotation says. */
  holder: string;
  wanted: WantedObject[];
  /** It is ending: its inventory goes too. */
  ending: boolean;
  /** Nothing may be written to its objects. They are still watched. */
  paused: boolean;
  /** Some of what it wants cannot be read, so nothing may be pruned. */
  isIncomplete?: boolean;
  rivalsFor(feed: Feed, at: Identifier): Rival[];
  /** The Helm release that Berth delivers a live object with, if any. */
  listingOf(live: AnyObject): Listing | undefined;
  /** Asked before anything is let go. Ready if nothing on the hub may be about to claim it. */
  clearance(): Promise<State>;
  /** True in a rush of new works, and this one will get another run after them. */
  putOff?(): boolean;
  /** Brings in the options that go by an object's plural, which only the member knows. */
  tailor?(wanted: WantedObject, at: Identifier): WantedObject;
  /** Whether an object is to stay when the work lets go of it. */
  orphans?(at: Identifier): boolean;
  /** Whether an object that is no longer wanted must stay a little longer. */
  holdsPruning?(entry: AppliedResource): boolean;
}

export function inventoryName(hubHash: string, work: string): string {
  return `${hubHash}-${work}`;
}
