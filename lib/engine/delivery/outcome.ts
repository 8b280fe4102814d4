import type { Feed } from "@/lib/model/feed";
import type { Drift } from "@/lib/model/kinds/fields";
import type { AnyObject } from "@/lib/model/object";
import type { AppliedResource, Identifier } from "@/lib/model/resources";
import type { State } from "./health";

/** What became of one object. */
export interface Outcome extends State {
  feed: Feed;
  /** The member holds the wanted content. */
  applied: boolean;
  live?: AnyObject;
  /** Where the member keeps it. Absent if that, and so whether it exists, is unknown. */
  at?: Identifier;
  preexisting?: boolean;
  /** Another work or manager holds it, or the fields to ignore cannot be read. */
  obstacle?: "Conflict" | "IgnoredFields";
  /** The autoscaler to which its replicas are left. */
  autoscaler?: string;
  drift?: Drift[];
  /** It waits on purpose until this time, or for a pause to end, so trying sooner gains nothing. */
  waitsUntil?: number;
}

export interface Report {
  /** In the order of the wanted objects. */
  outcomes: Outcome[];
  /** Ready once everything that is no longer wanted has gone. */
  pruning: State;
  /** The objects that are no longer wanted, and that it has yet to let go. */
  kept?: AppliedResource[];
}

/** Keeps a status within its object's size limit, whatever the member reports. */
export const LONGEST_MESSAGE = 1000;
