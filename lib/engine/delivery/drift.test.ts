import fc from "fast-check";
import { expect, test } from "vitest";
import type { Drift } from "@/lib/model/kinds/fields";
import { allRepaired, type Change, DELETED, driftBetween, noticing, repairIsDueAt } from "./drift";

const WEB = 'k:{"name":"web"}';
const ours = { "f:spec": { "f:containers": { [WEB]: { ".": {}, "f:name": {}, "f:image": {} } } } };

function pod(containers: object[], managers: Record<string, object>) {
  const managedFields = Object.entries(managers).map(([manager, fieldsV1]) => ({
    manager,
    operation: manager === "berth" ? "Apply" : "Update",
    fieldsV1,
  }));
  return {
    apiVersion: "v1",
    kind: "Pod",
    metadata: { name: "p", managedFields },
    spec: { containers },
  };
}

const web = { name: "web", image: "web:1" };
const repaired = pod([web], { berth: ours });

test("a changed field is named with its manager, wherever its item has moved", () => {
  const theirs = { "f:spec": { "f:containers": { [WEB]: { "f:image": {} } } } };
  const live = pod([{ name: "proxy" }, { ...web, image: "web:2" }], { edit: theirs });
  expect(driftBetween(live, repaired, "berth")).toEqual({
    fields: ["spec.containers[name=web].image"],
    manager: "edit",
  });
});

test("an item that is gone counts once, and an added one not at all", () => {
  expect(driftBetween(pod([], {}), repaired, "berth")?.fields).toEqual([
    "spec.containers[name=web]",
  ]);
  expect(driftBetween(pod([web, { name: "proxy" }], {}), repaired, "berth")).toBeUndefined();
});

const change = fc.constantFrom<Change>(DELETED, { fields: ["a"], manager: "x" }, { fields: ["a"] });
const steps = fc.array(fc.record({ change, waitMs: fc.nat(900_000), isRepaired: fc.boolean() }), {
  maxLength: 40,
});

test("the record stays short, seeing a change again adds nothing, and no repair waits over five minutes", () => {
  fc.assert(
    fc.property(steps, (all) => {
      let [history, now] = [undefined as Drift[] | undefined, 0];
      for (const { change, waitMs, isRepaired } of all) {
        now += waitMs;
        const next = noticing(history, change, now);
        expect(next.length).toBeLessThanOrEqual(3);
        expect(next[0]).toMatchObject({ ...change, repaired: false });
        expect(noticing(next, change, now + 5000)).toEqual(next);
        expect(repairIsDueAt(next[0])).toBeLessThanOrEqual(now + 300_000);
        history = isRepaired ? allRepaired(next) : next;
      }
    }),
    { seed: 1, numRuns: 200 },
  );
});

test("five repairs in a row are prompt, and then the wait doubles", () => {
  let history: Drift[] | undefined;
  const waits = Array.from({ length: 8 }, () => {
    const next = noticing(history, DELETED, 0);
    history = allRepaired(next);
    return repairIsDueAt(next[0]);
  });
  expect(waits).toEqual([0, 0, 0, 0, 0, 2000, 4000, 8000]);
});
