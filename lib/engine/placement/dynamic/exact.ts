import { type Constraint as Bound, solve } from "yalps";
import { sum } from "@/lib/model/collections";
import { type Cell, cellsOf, fillCells } from "./cells";
import { byDomain, type Constraint, emptiest, type Slot, type Task } from "./task";

const MOST_CELLS = 200;
const MOST_BRANCHES = 4000;

/** A linear program in whole numbers, written row by row. */
class Program {
  readonly rows = new Map<string, Bound>();
  readonly variables = new Map<string, Map<string, number>>();

  require(
    bound: Bound,
    terms: [variable: string, factor: number][],
    row = `${this.rows.size}`,
  ): void {
    this.rows.set(row, bound);
    for (const [variable, factor] of terms) {
      this.variables.set(
        variable,
        (this.variables.get(variable) ?? new Map<string, number>()).set(row, factor),
      );
    }
  }
}

/**
 * Hands out as many replicas as all the task's constraints allow together. Going one at a time can
 * get stuck where two constraints cross; this cannot, but among cells it knows no preference.
 * "Impossible" means that the seeds cannot be placed.
 */
export function fillExactly(task: Task): number[] | "Impossible" | "GaveUp" {
  const cells = cellsOf(task);
  if (cells.length > MOST_CELLS) return "GaveUp";

  const { rows, variables } = programFor(task, cells);
  const model = {
    direction: "maximize",
    objective: "placed",
    constraints: rows,
    variables,
    integers: true,
  } as const;
  const solution = solve(model, { maxIterations: MOST_BRANCHES });
  if (solution.status === "infeasible") return "Impossible";
  if (solution.status !== "optimal") return "GaveUp";

  const totals = new Map(solution.variables);
  const result = fillCells(
    task,
    cells,
    cells.map((_, cell) => Math.round(totals.get(`replicas ${cell}`) ?? 0)),
  );
  // The solver works in floating point, which the largest totals can defeat.
  return sum(result) <= task.wanted &&
    task.constraints.every((each) => keepsTo(each, task.slots, result))
    ? result
    : "GaveUp";
}

function programFor(task: Task, cells: Cell[]): Program {
  const program = new Program();
  program.require(
    { max: task.wanted },
    cells.map((_, cell) => [`replicas ${cell}`, 1]),
    "placed",
  );
  cells.forEach(({ size, openings }, cell) => {
    program.require({ max: Math.min(task.wanted, size) }, [[`replicas ${cell}`, 1]]);
    if (task.seeds === 0) return;
    program.require({ max: openings }, [[`seeds ${cell}`, 1]]);
    program.require({ min: 0 }, [
      [`replicas ${cell}`, 1],
      [`seeds ${cell}`, -1],
    ]);
  });
  if (task.seeds > 0)
    program.require(
      { min: task.seeds },
      cells.map((_, cell) => [`seeds ${cell}`, 1]),
    );
  for (const constraint of task.constraints) addConstraint(program, constraint, task, cells);
  return program;
}

/** No eligible domain ends below the floor, and none that gains ends more than `maxSkew` above it. */
function addConstraint(
  program: Program,
  constraint: Constraint,
  { slots, wanted }: Task,
  cells: Cell[],
): void {
  const { index, maxSkew, eligible, tooFew } = constraint;
  const floor = `floor ${index}`;
  const bases = byDomain(constraint, slots, ({ base }) => base);
  const ceiling = emptiest(constraint, bases) + maxSkew;
  if (tooFew) program.require({ max: 0 }, [[floor, 1]]);

  for (const [domain, base] of bases) {
    const gain = cells.flatMap(({ domains }, cell): [string, number][] =>
      domains[index] === domain ? [[`replicas ${cell}`, 1]] : [],
    );
    if (eligible.includes(domain)) program.require({ min: -base }, [...gain, [floor, -1]]);
    if (base <= ceiling) {
      program.require({ max: maxSkew - base }, [...gain, [floor, -1]]);
      continue;
    }
    // It is too full already, which is allowed for as long as it gains nothing.
    const gains = `gains ${index} ${domain}`;
    program.require({ max: 1 }, [[gains, 1]]);
    program.require({ max: 0 }, [...gain, [gains, -wanted]]);
    program.require({ max: 0 }, [...gain, [floor, -1], [gains, base - maxSkew]]);
  }
}

function keepsTo(constraint: Constraint, slots: Slot[], counts: number[]): boolean {
  const gains = byDomain(constraint, slots, (_, slot) => counts[slot] ?? 0);
  const totals = byDomain(constraint, slots, ({ base }, slot) => base + (counts[slot] ?? 0));
  const ceiling = emptiest(constraint, totals) + constraint.maxSkew;
  return [...totals].every(([domain, total]) => total <= ceiling || gains.get(domain) === 0);
}
