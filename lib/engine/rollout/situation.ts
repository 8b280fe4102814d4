import { compareText } from "@/lib/model/object";
import type { RolloutPhase, RolloutPolicy, RolloutStatus } from "@/lib/model/resources";
import type { State } from "../delivery/health";
import type { Orders } from "./orders";

/** A cluster, as a rollout sees it. Its health is that of what it has now. */
export interface Member extends State {
  key: string;
  /** The place of its stage. */
  stage: number;
  /** It has been given this revision, or content equal to it. */
  has: boolean;
  /** It is new to the app by its own doing, not by this revision's. */
  joins?: boolean;
  /** The revision takes the app off it. */
  leaves?: boolean;
  /** A drain has taken all its replicas, so its health says nothing about the revision. */
  drained?: boolean;
  /** Nothing may be written to it for now. */
  paused?: boolean;
  /** The versions that the revision gives to objects that other rollouts deliver there too. */
  shares?: string[];
  /** Why it cannot get the revision until one of those rollouts moves. */
  awaits?: string;
  /** Its place in an order that those rollouts have in common. */
  rank?: number;
  /** Why the revision cannot be rendered for it. */
  broken?: string;
  /** It fails in objects that the revision leaves as they are, and so may need time to recover. */
  failsAlready?: boolean;
}

export interface Situation {
  spec: RolloutPolicy["spec"];
  revision: number;
  /** By name. */
  members: Member[];
  orders: Orders;
  now: number;
  /**
   * Only the controller's clock ends a soak or a deadline, and not before this time. Reports from
   * before it was away need a moment to be renewed.
   */
  keepsTimeFrom?: number;
}

export interface Step {
  status: RolloutStatus;
  /** The clusters that follow the revision. The others keep what they have, or go back. */
  admitted: Set<string>;
  /** Those whose turn has come, and that wait only for another rollout. */
  due: Member[];
  /** When time alone will change something. */
  wakeAt?: number;
}

/** Every cluster returns to the stable revision. */
export function isWithdrawn(phase: RolloutPhase): boolean {
  return phase === "RolledBack" || phase === "Aborted";
}

/** Rollouts that can wait at only some clusters must pick the same ones, or they would never meet. */
export function bySharedOrder(a: Member, b: Member): number {
  return (a.rank ?? 0) - (b.rank ?? 0) || compareText(a.key, b.key);
}

export const iso = (time: number): string => new Date(time).toISOString();

/** The stage waits for this cluster, and heeds its health. */
export function counts({ key, leaves }: Member, { skipped }: Orders): boolean {
  return !leaves && !skipped.has(key);
}

/** A stage that is all drained would pass without a pod, and open the way for later ones. */
export function isDrained(place: number, members: Member[], orders: Orders): boolean {
  const own = members.filter((each) => each.stage === place && counts(each, orders));
  return own.length > 0 && own.every(({ drained }) => drained) && isLeftAfter(place, members);
}

/** Some cluster of a later stage has yet to get the revision. */
export function isLeftAfter(place: number, members: Member[]): boolean {
  return members.some(({ stage, has }) => stage > place && !has);
}
