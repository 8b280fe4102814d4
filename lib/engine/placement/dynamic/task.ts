import { sum } from "@/lib/model/collections";

/** One cluster, for one workload. */
export interface Slot {
  /** Replicas that stay, whatever is decided. */
  base: number;
  /** Replicas that it has and may keep. These are used before any room. */
  own: number;
  room: number;
  /** From `preferredClusters`. Higher fills first. */
  tier: number;
  /** Binpack fills those that hold the most first. */
  held: number;
  /** Its value of each constraint's label. */
  domains: readonly (string | undefined)[];
}

export interface Constraint {
  /** Its place in `topologySpreadConstraints`, and in each slot's `domains`. */
  index: number;
  key: string;
  maxSkew: number;
  hard: boolean;
  /** The domains of all feasible clusters, among which the emptiest is sought. */
  eligible: string[];
  /** There are fewer than `minDomains`, so the emptiest counts as 0. */
  tooFew: boolean;
}

/** Replicas to hand out. The slots are in the order of their names, which settles ties. */
export interface Task {
  slots: Slot[];
  wanted: number;
  /** So many slots without a base must each get at least one. */
  seeds: number;
  binpack: boolean;
  constraints: Constraint[];
}

/** Part of a slot's size that fills as one: what it has, or its room. */
export interface Portion {
  slot: number;
  size: number;
  /** Higher fills first. */
  level: number;
  held: number;
  /** Filling it puts the workload into one more cluster. */
  opens: boolean;
  /** How much of it is used. */
  count: number;
}

/** Above any tier: keeping a replica where it is beats every preference. */
const KEEPING = 2 ** 33;

export function portionsOf(slots: Slot[]): Portion[] {
  const portions: Portion[] = [];
  slots.forEach(({ base, own, room, tier, held }, slot) => {
    if (own > 0)
      portions.push({ slot, size: own, level: KEEPING + tier, held, opens: base === 0, count: 0 });
    if (room > 0)
      portions.push({ slot, size: room, level: tier, held, opens: base + own === 0, count: 0 });
  });
  return portions;
}

/** For each slot, the replicas beyond its base. */
export function countsOf(slots: Slot[], portions: Portion[]): number[] {
  const counts = slots.map(() => 0);
  for (const { slot, count } of portions) counts[slot] = (counts[slot] ?? 0) + count;
  return counts;
}

export function seededBy({ slots }: Task, counts: number[]): number {
  return slots.filter(({ base }, slot) => base === 0 && counts[slot]).length;
}

/** Sums a figure of the slots by domain. Every eligible domain is there, if only with 0. */
export function byDomain<T extends Pick<Slot, "domains">>(
  { index, eligible }: Constraint,
  slots: T[],
  figure: (slot: T, place: number) => number,
): Map<string, number> {
  const totals = new Map(eligible.map((domain) => [domain, 0]));
  slots.forEach((slot, place) => {
    const domain = slot.domains[index];
    if (domain !== undefined) totals.set(domain, (totals.get(domain) ?? 0) + figure(slot, place));
  });
  return totals;
}

export function emptiest({ eligible, tooFew }: Constraint, totals: Map<string, number>): number {
  return tooFew
    ? 0
    : eligible.reduce((least, domain) => Math.min(least, totals.get(domain) ?? 0), Infinity);
}

/** No placement hands out more. With at most one hard constraint, some placement hands out this many. */
export function mostPlaceable({ slots, wanted, constraints }: Task): number {
  const sizeOf = ({ own, room }: Slot): number => own + room;
  const bounds = constraints
    .filter(({ hard }) => hard)
    .map((constraint) => {
      const bases = byDomain(constraint, slots, ({ base }) => base);
      const full = byDomain(constraint, slots, (slot) => slot.base + sizeOf(slot));
      const ceiling = emptiest(constraint, full) + constraint.maxSkew;
      const inDomains = [...full].map(([domain, most]) =>
        Math.max(0, Math.min(most, ceiling) - (bases.get(domain) ?? 0)),
      );
      return (
        sum(inDomains) +
        sum(slots.filter(({ domains }) => domains[constraint.index] === undefined).map(sizeOf))
      );
    });
  return Math.min(wanted, sum(slots.map(sizeOf)), ...bounds);
}

/** Slots that lie in the same domain of every constraint are alike to the constraints. */
export function cellKey({ domains }: Pick<Slot, "domains">, constraints: Constraint[]): string {
  return JSON.stringify(constraints.map(({ index }) => domains[index]));
}
