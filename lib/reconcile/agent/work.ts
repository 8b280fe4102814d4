import type { State } from "@/lib/engine/delivery/health";
import type { Feed } from "@/lib/model/feed";
import type { AnyObject } from "@/lib/model/object";

export interface WantedObject {
  feed: Feed;
  /** A Secret is open. */
  object: AnyObject;
  /** Changes whenever the object does, and gives away no secret data. */
  hash: string;
}

/** Another work that wants the same object. */
export interface Rival {
  /** The name of its inventory. */
  inventory: string;
  holder: string;
  hash: string;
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
  rivalsFor(feed: Feed): Rival[];
}

export function inventoryName(hubHash: string, work: string): string {
  return `${hubHash}-${work}`;
}

/** What became of one object. */
export interface Outcome extends State {
  feed: Feed;
  /** The member holds the wanted content. */
  applied: boolean;
  live?: AnyObject;
  preexisting?: boolean;
}
