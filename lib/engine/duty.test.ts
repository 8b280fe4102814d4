import fc from "fast-check";
import { expect, test } from "vitest";
import type { ManagedCluster } from "@/lib/model/resources";
import { holderOf, isAllowed, isOnDuty, type Side, waitForTurn } from "./duty";

const SIDES: Side[] = ["Push", "Pull"];
const clusterIn = (syncMode: string, appPusher?: boolean) =>
  ({ spec: { syncMode }, status: { appPusher, heartbeatFrequencySeconds: 2 } }) as ManagedCluster;

test("in Dual mode the side that reports delivers, and the other waits for three missed beats", () => {
  const cluster = clusterIn("Dual", true);
  expect(SIDES.map((side) => isOnDuty(cluster, side, 0, 1000))).toEqual([true, false]);
  expect(SIDES.map((side) => waitForTurn(cluster, side, 0, 1000))).toEqual([0, 5000]);
  expect(waitForTurn(cluster, "Pull", 0, 6000)).toBe(0);
});

test("two sides are never on duty at once, however stale their views are", () => {
  const step = fc.oneof(
    fc.record({ pass: fc.integer({ min: 1, max: 4000 }) }),
    fc.record({ mode: fc.constantFrom("Push", "Pull", "Dual") }),
    fc.record({ side: fc.constantFrom(...SIDES), act: fc.constantFrom("look", "write") }),
  );
  const handovers = new Set<string>();
  fc.assert(
    fc.property(fc.array(step, { minLength: 60, maxLength: 120 }), (steps) => {
      let [now, stored] = [0, clusterIn("Dual")];
      let last: Side | undefined;
      const fresh = () => ({ seen: stored, heardAt: 0, beatAt: -Infinity });
      const views = { Push: fresh(), Pull: fresh() };
      for (const each of steps) {
        if ("pass" in each) now += each.pass;
        else if ("mode" in each) stored = { ...stored, spec: clusterIn(each.mode).spec };
        else {
          const { side, act } = each;
          const view = views[side];
          // A write succeeds only over the version that its writer saw.
          if (act === "write" && view.seen === stored) {
            const { syncMode } = stored.spec;
            if (!isAllowed(stored, side)) {
              if (holderOf(stored) === side) stored = clusterIn(syncMode);
            } else if (waitForTurn(stored, side, view.heardAt, now) === 0) {
              stored = clusterIn(syncMode, side === "Push");
              view.beatAt = now;
            }
          } else if (act === "write") continue;
          if (view.seen.status !== stored.status) view.heardAt = now;
          view.seen = stored;
        }
        const onDuty = SIDES.filter((s) => isOnDuty(views[s].seen, s, views[s].beatAt, now));
        expect(onDuty.length).toBeLessThan(2);
        if (onDuty[0] && last && onDuty[0] !== last) handovers.add(onDuty[0]);
        last = onDuty[0] ?? last;
      }
    }),
    { seed: 5, numRuns: 300 },
  );
  expect(handovers.size).toBe(2);
});
