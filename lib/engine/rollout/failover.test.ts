import { expect, test } from "vitest";
import { decideFailover, type Watched } from "./failover";

const RULES = { afterMs: 300, limit: 30, settleMs: 30 };

/** Ready clusters fill the fleet up to its size. */
function decide(size: number, unusual: Partial<Watched>[], watch = {}, rules = {}) {
  const clusters = Array.from({ length: size }, (_, index) => ({
    key: `${index}`,
    state: index < unusual.length ? "Silent" : "Ready",
    since: 100,
    tainted: false,
    missed: false,
    ...unusual[index],
  })) as Watched[];
  const clock = { now: 400, listeningSince: 0, crowdedAt: 0, ...watch };
  const { verdicts } = decideFailover(clusters, clock, { ...RULES, ...rules });
  return [...verdicts.values()]
    .slice(0, unusual.length)
    .map(({ tainted, notice, until }) => [tainted, notice?.reason, until]);
}

const FAILED_OVER = [true, "Unreachable", undefined];
const LEFT_ALONE = [false, undefined, undefined];

test("a cluster is tainted once it has been silent for long enough", () => {
  expect(decide(3, [{}], { now: 399 })).toEqual([[false, "Waiting", 400]]);
  expect(decide(3, [{}])).toEqual([FAILED_OVER]);
});

test("a cluster that answers, but not well, is not silent", () => {
  expect(decide(3, [{ state: "Other" }])).toEqual([LEFT_ALONE]);
});

test("time in which the hub was not watched does not count", () => {
  expect(decide(3, [{ missed: true }], { listeningSince: 350 })).toEqual([
    [false, "HubWasAway", 650],
  ]);
});

test.each([
  [3, 2, "ManySilent"],
  [10, 3, "Unreachable"],
  [10, 4, "ManySilent"],
  [2, 1, "Unreachable"],
])("in a fleet of %i with %i silent: %s", (size, silent, reason) => {
  const verdicts = decide(size, Array(silent).fill({}));
  expect(verdicts).toEqual(Array(silent).fill([reason === "Unreachable", reason, undefined]));
});

test("a second silence holds a failover that was about to begin", () => {
  expect(decide(3, [{}, { since: 399 }])[0]).toEqual([false, "ManySilent", undefined]);
});

test("the last of many to return gets the whole wait afresh", () => {
  expect(decide(3, [{}], { crowdedAt: 390 })).toEqual([[false, "Waiting", 690]]);
});

test("a cluster that was lost earlier holds no later failover", () => {
  expect(decide(3, [{ tainted: true }, {}])).toEqual([FAILED_OVER, FAILED_OVER]);
});

test("the taint goes only when the cluster has been ready for a while", () => {
  const back = (since: number) => ({ tainted: true, state: "Ready" as const, since });
  expect(decide(3, [back(380), back(370), { tainted: true, state: "Other" }])).toEqual([
    [true, "Returning", 410],
    LEFT_ALONE,
    FAILED_OVER,
  ]);
});

test("with no wait set, only an operator's taint counts", () => {
  expect(decide(9, [{}, { tainted: true }], {}, { afterMs: 0 })).toEqual([LEFT_ALONE, FAILED_OVER]);
});
