import fc from "fast-check";
import { expect, test } from "vitest";
import { sum } from "@/lib/model/collections";
import { countsOf } from "@/test/support/memory-hub";
import { DynamicApp, prefer, sized, WEB } from "@/test/support/placing";

const KEYS = ["region", "cloud", "tier"];
const check = (property, numRuns = 400) => fc.assert(property, { seed: 3, numRuns });
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });

const fleets = (most: number, largest: number) =>
  fc
    .array(
      fc.record({
        size: fc.nat(largest),
        labels: fc.record(
          Object.fromEntries(KEYS.map((key) => [key, fc.constantFrom("x", "y", "z")])),
        ),
      }),
      { minLength: 1, maxLength: most, size: "max" },
    )
    .map((clusters) => clusters.map((each, index) => ({ ...each, name: `c${index}` })));

const constraint = fc.record({
  topologyKey: fc.constantFrom(...KEYS),
  maxSkew: fc.integer({ min: 1, max: 3 }),
  whenUnsatisfiable: fc.constantFrom("DoNotSchedule", "DoNotSchedule", "ScheduleAnyway"),
  minDomains: fc.constantFrom(undefined, undefined, undefined, 2, 3),
});

const rulebooks = fc
  .record({
    strategy: fc.constantFrom("Spread", "Spread", "Spread", "Binpack"),
    topologySpreadConstraints: fc.array(constraint, { maxLength: 3 }),
    preferredClusters: fc.array(
      fc
        .tuple(fc.constantFrom(...KEYS), fc.constantFrom("x", "y"), fc.integer({ min: 1, max: 3 }))
        .map((term) => prefer(...term)),
      { maxLength: 2 },
    ),
    minClusters: maybe(fc.integer({ min: 1, max: 4 })),
    maxClusters: maybe(fc.integer({ min: 1, max: 5 })),
  })
  .filter(({ minClusters = 0, maxClusters = Infinity }) => minClusters <= maxClusters);

const appOn = (fleet, replicas, rules) =>
  new DynamicApp(
    fleet.map(({ name, size, labels }) => sized(name, size, labels)),
    replicas,
    rules,
  );
const listed = (fleet, counts) => fleet.map(({ name }) => counts[name] ?? 0);

/** The hard rules, as the manual states them. Domains count over the whole fleet. */
function isValid(fleet, counts: number[], replicas: number, rules) {
  const used = counts.filter((count) => count > 0).length;
  const hard =
    rules.strategy === "Spread"
      ? rules.topologySpreadConstraints.filter((each) => each.whenUnsatisfiable === "DoNotSchedule")
      : [];
  return (
    counts.every((count, index) => count <= fleet[index].size) &&
    used <= (rules.maxClusters ?? Infinity) &&
    used >= Math.min(rules.minClusters ?? 0, replicas) &&
    hard.every(({ topologyKey, maxSkew, minDomains = 1 }) => {
      const domains = [...new Set(fleet.map(({ labels }) => labels[topologyKey]))];
      const totals = domains.map((domain) =>
        sum(counts.filter((_, index) => fleet[index].labels[topologyKey] === domain)),
      );
      return (
        Math.max(...totals) - (domains.length < minDomains ? 0 : Math.min(...totals)) <= maxSkew
      );
    })
  );
}

function* everyPlacement(sizes: number[], most: number): Generator<number[]> {
  if (sizes.length === 0) return yield [];
  for (let count = 0; count <= Math.min(sizes[0], most); count++) {
    for (const rest of everyPlacement(sizes.slice(1), most - count)) yield [count, ...rest];
  }
}

test("on small fleets, brute force places no more than Berth, and Berth breaks no hard rule", () => {
  const seen = { whole: 0, partial: 0, held: 0 };
  check(
    fc.property(fleets(5, 4), fc.nat(10), rulebooks, (fleet, replicas, rules) => {
      const plan = appOn(fleet, replicas, rules).plan();
      const valid = [
        ...everyPlacement(
          fleet.map(({ size }) => size),
          replicas,
        ),
      ].filter((counts) => isValid(fleet, counts, replicas, rules));
      if (plan.held) {
        seen.held++;
        return void expect(fleet.length < rules.minClusters ? [] : valid).toEqual([]);
      }
      const counts = listed(fleet, countsOf(plan));
      seen[sum(counts) === replicas ? "whole" : "partial"]++;
      expect(valid).toContainEqual(counts);
      expect(sum(counts)).toBe(Math.max(...valid.map(sum)));
    }),
    2500,
  );
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(200);
});

const scenarios = [fleets(9, 30), fc.nat(60), rulebooks] as const;

test("replicas are conserved, within room and rules, and a shortfall is always reported", () => {
  check(
    fc.property(...scenarios, (fleet, replicas, rules) => {
      const plan = appOn(fleet, replicas, rules).plan();
      fc.pre(!plan.held);
      const counts = listed(fleet, countsOf(plan));
      expect(sum(counts) + plan.unplaced.get(WEB)).toBe(replicas);
      expect(isValid(fleet, counts, replicas, rules)).toBe(true);
      expect(plan.targets.length).toBeLessThanOrEqual(rules.maxClusters ?? Infinity);
      expect(plan.problems.map(({ code }) => code)).toEqual(
        sum(counts) < replicas ? ["Unplaced"] : [],
      );
      expect(plan.targets.length + plan.excluded.length).toBe(fleet.length);
    }),
  );
});

test("the order of the input changes nothing, and neither does planning again", () => {
  check(
    fc.property(...scenarios, (fleet, replicas, rules) => {
      const app = appOn(fleet, replicas, rules);
      const counts = app.place();
      expect(appOn(fleet.toReversed(), replicas, rules).place()).toEqual(counts);
      expect(app.place()).toEqual(counts);
    }),
  );
});

test("a wobble in capacity, or a new cluster, moves nothing", () => {
  check(
    fc.property(...scenarios, fleets(10, 30), (fleet, replicas, rules, other) => {
      const app = appOn(fleet, replicas, rules);
      const counts = listed(other.concat(fleet), app.place());
      fc.pre(sum(listed(fleet, countsOf(app.plan()))) === replicas);
      for (const [index, { name, size, labels }] of other.entries())
        app.put(...sized(name, size, fleet[index]?.labels ?? labels));
      expect(listed(other.concat(fleet), app.place())).toEqual(counts);
    }),
  );
});

test("scaling up takes no replica away, scaling down adds none, and both keep to the rules", () => {
  check(
    fc.property(...scenarios, fc.nat(60), (fleet, replicas, rules, next) => {
      const app = appOn(fleet, replicas, rules);
      const before = listed(fleet, app.place());
      const plan = app.scale(next).plan();
      const after = listed(fleet, countsOf(plan));
      const direction = Math.sign(next - sum(before));
      expect(
        after.filter(
          (count, index) =>
            Math.sign(count - before[index]) * direction < 0 ||
            (!direction && count !== before[index]),
        ),
      ).toEqual([]);
      if (plan.held) return;
      expect(sum(after) + plan.unplaced.get(WEB)).toBe(next);
      if (direction > 0) expect(isValid(fleet, after, next, rules)).toBe(true);
      else expect(sum(after)).toBe(next);
    }),
  );
});

test("a rebalance gives what a first placement would, if that places everything", () => {
  check(
    fc.property(...scenarios, fc.nat(60), (fleet, replicas, rules, earlier) => {
      const fresh = appOn(fleet, replicas, rules).plan();
      fc.pre(!fresh.held && fresh.problems.length === 0);
      const app = appOn(fleet, earlier, rules);
      app.place();
      app.scale(replicas).place();
      expect(listed(fleet, app.rebalance().place())).toEqual(listed(fleet, countsOf(fresh)));
    }),
    200,
  );
});

test("an edit of the rules or a rebalance stops no replica that maxClusters has room for, and then settles", () => {
  check(
    fc.property(
      ...scenarios,
      rulebooks,
      fc.boolean(),
      (fleet, replicas, rules, edited, rebalances) => {
        const app = appOn(fleet, replicas, rules);
        const running = sum(listed(fleet, app.place()));
        app.edit({ ...edited, maxClusters: rules.maxClusters, minClusters: undefined });
        const counts = (rebalances ? app.rebalance() : app).place();
        expect(sum(listed(fleet, counts))).toBeGreaterThanOrEqual(running);
        const again = app.place();
        expect(
          listed(fleet, again).filter((count, index) => count < listed(fleet, counts)[index]),
        ).toEqual([]);
        expect(app.place()).toEqual(again);
      },
    ),
  );
});
