import { groupBy, sum } from "@/lib/model/collections";
import { skim } from "../skim";
import { fillFreely } from "./strategy";
import { cellKey, type Constraint, type Slot, type Task } from "./task";

/** Slots that lie in the same domain of every constraint. */
export interface Cell {
  domains: Slot["domains"];
  slots: Slot[];
  /** The most that it can be given. */
  size: number;
  /** Its slots that a seed could go to. */
  openings: number;
}

export function cellsOf({ slots, constraints }: Task): Cell[] {
  return [...groupBy(slots, (slot) => cellKey(slot, constraints)).values()].map((alike) => ({
    domains: alike[0].domains,
    slots: alike,
    size: sum(alike.map(({ own, room }) => own + room)),
    openings: alike.filter(({ base, own, room }) => base === 0 && own + room > 0).length,
  }));
}

/** Hands each cell's total out among its slots. The counts follow the task's slots. */
export function fillCells(task: Task, cells: Cell[], totals: number[]): number[] {
  const counts = new Map<Slot, number>();
  let unseeded = task.seeds;
  cells.forEach(({ slots, openings }, cell) => {
    const wanted = totals[cell] ?? 0;
    const seeds = Math.min(unseeded, wanted, openings);
    unseeded -= seeds;
    fillFreely({ ...task, slots, wanted, seeds }).forEach((count, slot) =>
      counts.set(slots[slot] as Slot, count),
    );
  });
  return task.slots.map((slot) => counts.get(slot) ?? 0);
}

/** Further from the rest than any count, so that clusters without the label come last. */
const UNLABELLED = 2 ** 40;

/** Raises the emptiest domains of one constraint until `replicas` are out. No placement is more even. */
export function fillLevel(task: Task, constraint: Constraint, replicas: number): number[] {
  const single = { ...task, constraints: [constraint] };
  const cells = cellsOf(single);
  // What a domain lacks of the top is a pile, and the highest piles go first.
  const lacks = cells.map(
    ({ domains, slots }) =>
      2 * UNLABELLED -
      (domains[constraint.index] === undefined ? UNLABELLED : sum(slots.map(({ base }) => base))),
  );
  return fillCells(
    single,
    cells,
    skim(
      lacks,
      replicas,
      cells.map(({ size }) => size),
    ),
  );
}
