import { sum } from "@/lib/model/collections";
import type { Replicas } from "../binding";
import type { Capacity } from "../capacity/capacity";
import type { Cluster } from "../cluster";
import { type Division, divisionOf, isBetter, type Share } from "./division";
import { fill, type Filling } from "./fill";
import { byDomain, type Constraint, emptiest, seededBy, type Slot, type Task } from "./task";

/** A cluster that Dynamic dividing may use. */
export interface Site {
  cluster: Cluster;
  /** It may gain replicas. */
  open: boolean;
  wasBound: boolean;
  current: Replicas;
  tier: number;
  domains: Slot["domains"];
}

export function holds({ current }: Site): number {
  return sum(current.values());
}

export interface Rules {
  binpack: boolean;
  minClusters: number;
  maxClusters: number;
  constraints: Constraint[];
  /**
   * Keep: running replicas stay. Repair: they move as far as a newly written rule demands.
   * Rebalance: all are placed afresh.
   */
  mode: "Keep" | "Repair" | "Rebalance";
}

export interface Demand {
  /** By feed key. */
  totals: Map<string, number>;
  running: Map<string, number>;
  capacity: Pick<Capacity, "room">;
}

function costsNoneAReplica({ shares }: Division, before: Division): boolean {
  return [...shares].every(
    ([feed, { unplaced }]) => unplaced <= (before.shares.get(feed)?.unplaced ?? 0),
  );
}

/** Workloads take their room in the order of the feeds. One that comes short is tried at the front too. */
export function divide(sites: Site[], rules: Rules, demand: Demand): Division {
  let order = [...demand.totals.keys()];
  let best = divideInOrder(sites, rules, demand, order);
  for (let latest = best, tries = 1; best.flaws.some(Boolean) && tries < order.length; tries++) {
    const { shares } = latest;
    const short = order.findLast(
      (feed) => shares.get(feed)?.unplaced || shares.get(feed)?.tooNarrow,
    );
    if (!short || short === order[0]) break;
    order = [short, ...order.filter((feed) => feed !== short)];
    latest = divideInOrder(sites, rules, demand, order);
    if (isBetter(latest, best) && costsNoneAReplica(latest, best)) best = latest;
  }
  return best;
}

function divideInOrder(
  sites: Site[],
  rules: Rules,
  { totals, running, capacity }: Demand,
  order: string[],
): Division {
  const shares = new Map<string, Share>();
  // What a workload gives up is not free for the next: it goes only once its successors are ready.
  let taken = sites.map(({ current }) => current);
  for (const feed of order) {
    const own = taken;
    const roomOf = (site: Site, place: number): number =>
      roomAt(site, feed, own[place] ?? site.current, rules, capacity);
    const share = divideFeed({ sites, rules, feed, total: totals.get(feed) ?? 0, own, roomOf });
    shares.set(feed, share);
    if (shares.size === order.length) break;
    taken = own.map((replicas, place) => {
      const count = share.counts[place] ?? 0;
      return count > (replicas.get(feed) ?? 0) ? new Map(replicas).set(feed, count) : replicas;
    });
  }
  return divisionOf(sites, shares, running);
}

/** In a rebalance, the room of the workload's own replicas counts too. */
export function roomAt(
  { cluster, open }: Site,
  feed: string,
  own: Replicas,
  { mode }: Rules,
  capacity: Demand["capacity"],
): number {
  return open
    ? capacity.room(cluster, feed, mode === "Rebalance" ? new Map(own).set(feed, 0) : own)
    : 0;
}

interface Job {
  sites: Site[];
  rules: Rules;
  feed: string;
  total: number;
  own: Replicas[];
  roomOf(site: Site, place: number): number;
}

export function isSkewed(
  constraint: Constraint,
  sites: Pick<Site, "domains">[],
  counts: number[],
): boolean {
  const totals = byDomain(constraint, sites, (_, place) => counts[place] ?? 0);
  const ceiling = emptiest(constraint, totals) + constraint.maxSkew;
  return [...totals.values()].some((total) => total > ceiling);
}

function divideFeed(job: Job): Share {
  const { sites, rules, feed, total } = job;
  const current = sites.map((site) => site.current.get(feed) ?? 0);
  const [running, holders] = [sum(current), current.filter((count) => count > 0).length];
  const narrowest = Math.min(rules.minClusters, total);
  const breaksRule = (): boolean =>
    holders + Math.max(0, total - running) < narrowest ||
    rules.constraints.some((each) => each.hard && isSkewed(each, sites, current));

  if (rules.mode === "Rebalance" || (rules.mode === "Repair" && breaksRule()))
    return rearrange(job, current, narrowest, true);
  if (running > total) return rearrange(job, current, Math.min(narrowest, holders), false);
  if (running === total)
    return { counts: current, unplaced: 0, tooNarrow: false, skewed: false, gaveUp: false };

  const wanted = total - running;
  const slots = sites.map((site, place) =>
    slotFor(job, site, place, current[place] ?? 0, 0, job.roomOf(site, place)),
  );
  const task = taskFor(rules, slots, wanted, Math.min(wanted, narrowest - holders));
  return shareOf(job, task, fill(task));
}

function slotFor(
  { rules, feed, own }: Job,
  site: Site,
  place: number,
  base: number,
  kept: number,
  room: number,
): Slot {
  const { tier, domains, current } = site;
  if (!rules.binpack || rules.mode === "Rebalance")
    return { base, own: kept, room, tier, domains, held: 0 };
  // The app's other workloads only break ties, which brings them all together.
  const inAll = sum(own[place]?.values() ?? []);
  return {
    base,
    own: kept,
    room,
    tier,
    domains,
    held: (current.get(feed) ?? 0) + inAll / (inAll + 1),
  };
}

function taskFor(
  { binpack, constraints }: Rules,
  slots: Slot[],
  wanted: number,
  seeds: number,
): Task {
  return { slots, wanted, seeds: Math.max(0, seeds), binpack, constraints };
}

function shareOf({ total }: Job, task: Task, { counts: added, gaveUp }: Filling): Share {
  const counts = task.slots.map(({ base }, slot) => base + (added[slot] ?? 0));
  const tooNarrow = task.seeds > 0 && seededBy(task, added) < task.seeds;
  return { counts, unplaced: total - sum(counts), tooNarrow, skewed: false, gaveUp };
}

/** Places the total from nothing, on what the clusters have, and on their room if they `mayGain`. */
function rearrange(job: Job, current: number[], seeds: number, mayGain: boolean): Share {
  const { sites, rules, total } = job;
  const slots = sites.map((site, place) => {
    const isAfresh = rules.mode === "Rebalance" && site.open;
    const room = mayGain ? job.roomOf(site, place) : 0;
    return slotFor(job, site, place, 0, isAfresh ? 0 : (current[place] ?? 0), room);
  });
  const task = taskFor(rules, slots, total, seeds);
  const share = shareOf(job, task, fill(task));
  if (share.unplaced === 0) return share;

  // No rule stops a replica that is running and has nowhere else to go.
  const rest = slots.map((slot, place) => {
    const base = share.counts[place] ?? 0;
    return { ...slot, base, own: Math.max(0, (current[place] ?? 0) - base), room: 0 };
  });
  const constraints = rules.constraints.map((constraint) => ({ ...constraint, hard: false }));
  const unseeded = seeds - share.counts.filter((count) => count > 0).length;
  const relaxed = taskFor({ ...rules, constraints }, rest, share.unplaced, unseeded);
  const kept = shareOf(job, relaxed, fill(relaxed));
  const skewed =
    mayGain && rules.constraints.some((each) => each.hard && isSkewed(each, sites, kept.counts));
  return { ...kept, skewed, gaveUp: share.gaveUp };
}
