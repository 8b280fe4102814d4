import { groupBy } from "@/lib/model/collections";
import { compareClaims } from "../webster";
import {
  byDomain,
  cellKey,
  type Constraint,
  countsOf,
  emptiest,
  type Portion,
  portionsOf,
  type Task,
} from "./task";

interface Cell {
  domains: readonly (string | undefined)[];
  portions: Portion[];
  /** The portion that would take the cell's next replica, and the one that would take a seed. */
  next?: Portion;
  nextSeed?: Portion;
}

/** A constraint, with the replicas in each of its domains so far. */
interface Tally {
  constraint: Constraint;
  totals: Map<string, number>;
  ceiling: number;
}

/** A preference for labelled clusters that no skew outweighs. */
const UNLABELLED = 2 ** 40;

/** What `fillStepwise` costs, in comparisons. */
export function stepsFor({ slots, constraints }: Task, replicas: number): number {
  const cells = [...groupBy(slots, (slot) => cellKey(slot, constraints)).values()];
  return (
    replicas *
    (cells.length * constraints.length +
      cells.reduce((most, { length }) => Math.max(most, length), 0))
  );
}

/**
 * Hands out one replica at a time, each to the best cluster among those that the hard constraints
 * allow. Best goes by tier, then by the soft constraints, then by Webster's method.
 */
export function fillStepwise({ slots, wanted, seeds, constraints }: Task): number[] {
  const portions = portionsOf(slots);
  const groups = groupBy(portions, ({ slot }) =>
    cellKey(slots[slot] ?? { domains: [] }, constraints),
  );
  const cells = [...groups.values()].map((group) =>
    refreshed({ domains: slots[group[0].slot]?.domains ?? [], portions: group }),
  );
  const tallies = constraints.map((constraint) =>
    leveled(
      constraint,
      byDomain(constraint, slots, ({ base }) => base),
    ),
  );

  let unseeded = seeds;
  for (let left = wanted; left > 0; left--) {
    const pick = (unseeded > 0 && best(cells, tallies, "nextSeed")) || best(cells, tallies, "next");
    if (!pick) break;
    if (isSeed(pick.portion)) unseeded--;
    pick.portion.count++;
    refreshed(pick.cell);
    for (const tally of tallies) add(tally, pick.cell);
  }
  return countsOf(slots, portions);
}

function isSeed({ opens, count }: Portion): boolean {
  return opens && count === 0;
}

function leveled(constraint: Constraint, totals: Map<string, number>): Tally {
  return { constraint, totals, ceiling: emptiest(constraint, totals) + constraint.maxSkew };
}

function add(tally: Tally, { domains }: Cell): void {
  const { constraint, totals } = tally;
  const domain = domains[constraint.index];
  if (domain === undefined) return;
  totals.set(domain, (totals.get(domain) ?? 0) + 1);
  tally.ceiling = emptiest(constraint, totals) + constraint.maxSkew;
}

function byStrategy(a: Portion, b: Portion): number {
  const claim = ({ size, count }: Portion): { weight: number; divisor: number } => ({
    weight: size,
    divisor: 2 * count + 1,
  });
  return compareClaims(claim(a), claim(b)) || b.size - a.size || a.slot - b.slot;
}

function refreshed(cell: Cell): Cell {
  const isBetter = (a: Portion, b?: Portion): boolean =>
    !b || (b.level - a.level || byStrategy(a, b)) < 0;
  cell.next = cell.nextSeed = undefined;
  for (const portion of cell.portions) {
    if (portion.count < portion.size && isBetter(portion, cell.next)) cell.next = portion;
    if (isSeed(portion) && isBetter(portion, cell.nextSeed)) cell.nextSeed = portion;
  }
  return cell;
}

/** How far one more replica in a cell would go past the soft constraints; Infinity past a hard one. */
function excessOf({ domains }: Cell, tallies: Tally[]): number {
  let excess = 0;
  for (const { constraint, totals, ceiling } of tallies) {
    const domain = domains[constraint.index];
    // Under a hard constraint, a cluster without the label is here only to keep what it has.
    const over =
      domain === undefined
        ? constraint.hard
          ? 0
          : UNLABELLED
        : (totals.get(domain) ?? 0) + 1 - ceiling;
    if (over > 0) excess += constraint.hard ? Infinity : over;
  }
  return excess;
}

function best(
  cells: Cell[],
  tallies: Tally[],
  which: "next" | "nextSeed",
): { cell: Cell; portion: Portion } | undefined {
  let leader: { cell: Cell; portion: Portion; excess: number } | undefined;
  for (const cell of cells) {
    const portion = cell[which];
    const excess = portion ? excessOf(cell, tallies) : Infinity;
    if (!portion || excess === Infinity) continue;
    const order = leader
      ? leader.portion.level - portion.level ||
        excess - leader.excess ||
        byStrategy(portion, leader.portion)
      : -1;
    if (order < 0) leader = { cell, portion, excess };
  }
  return leader;
}
