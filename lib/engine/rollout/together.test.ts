import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { sum } from "@/lib/model/collections";
import { feedOf } from "@/lib/model/feed";
import { keyOf } from "@/lib/model/object";
import { imagesOf } from "@/lib/model/workload";
import { countsOf } from "@/test/support/memory-hub";
import { configMap } from "@/test/support/objects";
import { MINUTE, ring, RolloutHub, weighted } from "@/test/support/rollout-hub";
import { forecast } from "../intent/forecast";
import { standingOf } from "../standing";
import { progressOn } from "./drain";
import { liftedGates, stagesAhead } from "./outlook";

const RINGS = { c: "canary", p1: "prod", p2: "prod" };
const gated = { ...ring("prod"), requireApproval: true };
const GATED = { stages: [ring("canary"), gated] };
const SOAKING = { stages: [{ ...ring("canary"), soak: "5m" }, ring("prod")] };
const divided = (policy: object = GATED) =>
  new RolloutHub(RINGS, policy, weighted({ c: 1, p1: 1, p2: 1 }), 12);

describe("drains and failovers in mid-rollout", () => {
  test.each([
    ["a larger total", (hub) => hub.edit("v1", 18)],
    ["other weights", (hub) => hub.subscribe(weighted({ c: 1, p1: 4, p2: 1 }))],
    ["one cluster fewer", (hub) => hub.subscribe(weighted({ p1: 1, p2: 1 }))],
    ["one more", (hub) => hub.subscribe(weighted({ c: 1, p1: 1, p2: 1, p3: 1 }))],
  ])("neither waits for a gate that holds back %s", (_, edit) => {
    for (const lose of ["drain", "failOver"]) {
      const hub = divided();
      hub.join("p3", "prod");
      edit(hub);
      hub.run()[lose]("p2");
      const { p2, ...others } = hub.run().each("replicas");
      expect(sum(Object.values(others)), lose).toBeGreaterThanOrEqual(12);
      expect([p2, hub.status.phase]).toEqual([lose === "drain" ? 0 : 4, "AwaitingApproval"]);
    }
  });

  test("a drain at a gate is previewed without the waiting revision, and is seen to end", () => {
    const hub = divided();
    hub.edit("v2", 18);
    hub.run().drain("p2");
    const [preview] = forecast(hub.state, hub.state.subscriptions.all(), "Fleet").subscriptions;
    const shown = preview.plan.targets.map(({ objects }) => imagesOf(objects![0].object)[0]);
    expect([shown, countsOf(preview.plan)]).toEqual([["v2", "v1", "v1"], { c: 9, p1: 6, p2: 0 }]);
    expect(stagesAhead(hub.state, preview.plan, preview.clusters)).toEqual([]);

    const plan = hub.run().step();
    const standing = standingOf(hub.state, plan);
    expect(progressOn(plan, standing, standing.clusters[2], hub.now)!.state).toBe("Moved");
  });

  test("a canary that is drained while it soaks opens nothing, until it is back or skipped", () => {
    for (const release of [(hub) => hub.drain("c", false), (hub) => hub.order("Skip", "c")]) {
      const hub = divided(SOAKING);
      hub.edit("v2", 12);
      hub.run().drain("c");
      expect(hub.run().run(60).delivered).toMatchObject({
        c: { replicas: 0 },
        p1: { image: "v1" },
      });
      expect(hub.status.message).toMatch(/waits for c .* It is drained/);
      release(hub);
      expect(hub.run().run(5).status.phase).toBe("Completed");
    }
  });

  test("an abort scales down a canary whose extra replicas never started", () => {
    const hub = divided();
    hub.edit("v1", 18);
    hub.step();
    hub.report("c", "Progressing", 4);
    hub.order("Abort");
    hub.step();
    expect(hub.each("replicas")).toEqual({ c: 4, p1: 4, p2: 4 });
  });

  test("a report from before a drain does not count once the drain is taken back", () => {
    const hub = divided();
    hub.drain("p2");
    hub.step();
    for (const name of ["c", "p1"]) hub.report(name);
    hub.step();
    hub.drain("p2", false);
    for (let turn = 0; turn < 3; turn++) hub.step();
    expect(hub.each("replicas")).toEqual({ c: 6, p1: 6, p2: 4 });
  });

  test("a drain waits for replicas that an earlier edit added and that are not ready yet", () => {
    const hub = new RolloutHub(RINGS, undefined, weighted({ c: 1, p1: 1, p2: 1 }), 12);
    hub.edit("v1", 18);
    hub.step();
    hub.edit("v1", 12);
    hub.drain("p2");
    hub.step();
    expect(hub.each("replicas")).toEqual({ c: 6, p1: 6, p2: 6 });
    expect(hub.run().each("replicas")).toEqual({ c: 6, p1: 6, p2: 0 });
  });

  test("replicas that the stable revision cannot place stay until the new one has them", () => {
    const hub = divided({ stages: [ring("canary"), ring("prod")] });
    hub.drain("p2");
    hub.subscribe(weighted({ p2: 1 }));
    hub.run().policy(GATED);
    hub.subscribe(weighted({ p1: 1, p2: 1 }));
    expect(sum(Object.values(hub.run().each("replicas")))).toBeGreaterThanOrEqual(12);
  });

  test("whatever happens, ready replicas never fall below the smallest total", () => {
    const NAMES = ["c", "p1", "p2", "p3"];
    const name = fc.constantFrom(...NAMES);
    const event = (weight: number, type: string, value: fc.Arbitrary<unknown> = name) => ({
      weight,
      arbitrary: fc.tuple(fc.constant(type), value),
    });
    const weights = fc
      .subarray(NAMES, { minLength: 2 })
      .chain((names) =>
        fc.record(Object.fromEntries(names.map((each) => [each, fc.integer({ min: 1, max: 4 })]))),
      );
    const events = fc.oneof(
      event(2, "weigh", weights),
      event(2, "scale", fc.constantFrom(12, 18)),
      event(1, "drain"),
      event(1, "uncordon"),
      event(8, "step", fc.constant(undefined)),
      event(2, "step", fc.nat(6)),
      event(8, "report"),
      event(2, "approve"),
      event(2, "order", fc.constantFrom("Abort", "Resume", "Pause", "Resume")),
    );
    const script = fc.array(events, { minLength: 30, maxLength: 80, size: "max" });
    const property = fc.property(script, (script) => {
      const hub = divided({ stages: [ring("canary"), { ...gated, maxConcurrent: 1 }] });
      hub.join("p3", "prod");
      // Pods stop as soon as they are told to, and start only with a report.
      const ready = hub.each("replicas");
      const step = (survives?: number) => {
        hub.step(survives);
        const told = hub.each("replicas");
        for (const each of NAMES) ready[each] = Math.min(ready[each] ?? 0, told[each] ?? 0);
        expect(sum(Object.values(ready))).toBeGreaterThanOrEqual(12);
      };
      const act = {
        weigh: (value) => hub.subscribe(weighted(value)),
        scale: (total) => hub.edit("v1", total),
        drain: (each) => hub.drain(each),
        uncordon: (each) => hub.drain(each, false),
        step,
        report: (each) => (hub.report(each), (ready[each] = hub.each("replicas")[each])),
        approve: () => (step(), hub.decide("prod")),
        order: (action) => (step(), hub.order(action)),
      };
      for (const [type, value] of script) act[type](value);
    });
    fc.assert(property, { seed: 7421, numRuns: Number(process.env.BERTH_MODEL_RUNS ?? 25) });
  });
});

test("a canary that loses its label opens nothing, and halts the rollout if it stays away", () => {
  const hub = new RolloutHub(RINGS, SOAKING);
  hub.edit("v2");
  hub.run().join("c", "none");
  expect(hub.run().status.message).toMatch(/stage canary, which c has left/);
  hub.join("c", "canary");
  expect([hub.run(1).status.phase, hub.each("image").p1]).toEqual(["Soaking", "v1"]);

  hub.state.clusters.drop("c/c");
  expect(hub.run().run(10).status).toMatchObject({ phase: "Halted", failure: { cluster: "c/c" } });
  expect(hub.each("image")).toEqual({ p1: "v1", p2: "v1" });
  hub.order("Resume");
  expect(hub.run().status.phase).toBe("Completed");
});

test("after a restart, neither a soak nor a deadline ends on reports from before it", () => {
  for (const [image, report, phase] of [
    ["v2", "Failed", "Halted"],
    ["slow", "Ready", "Soaking"],
  ]) {
    const hub = new RolloutHub(RINGS, SOAKING);
    hub.edit(image);
    hub.run().now += 60 * MINUTE;
    hub.keepsTimeFrom = hub.now + 30_000;
    expect(hub.step().rollout!.wakeAt).toBe(hub.keepsTimeFrom);
    hub.report("c", report);
    hub.step();
    expect([hub.status.phase, hub.each("image").p1]).toEqual([phase, "v1"]);
  }
});

describe.each([
  [
    "a missing feed",
    (hub) => ({
      feeds: [...hub.revisions[0].spec.content.feeds, feedOf(configMap("default", "absent"))],
    }),
  ],
  ["an edit that fits no cluster", () => weighted({ nowhere: 1 })],
])("while %s holds the Subscription", (_, flaw) => {
  function held(policy: object) {
    const hub = divided(policy);
    hub.edit("v2", 12);
    hub.run().subscribe(flaw(hub));
    expect(hub.step().held).toBe(true);
    return hub;
  }

  test("its rollout goes no further, but can be aborted", () => {
    const hub = held(SOAKING);
    expect(hub.run(60).each("image")).toEqual({ c: "v2", p1: "v1", p2: "v1" });
    hub.order("Abort", undefined, 2);
    expect([hub.run().status.phase, hub.each("image").c]).toEqual(["Aborted", "v1"]);
  });

  test("RollBack still restores a canary that fails", () => {
    const hub = held({ ...SOAKING, onFailure: "RollBack" });
    hub.report("c", "Failed");
    hub.step();
    expect([hub.status.phase, hub.each("image").c]).toEqual(["RolledBack", "v1"]);
  });
});

test("a preview says which gates an edit or a deletion of the policy lifts", () => {
  const hub = new RolloutHub(RINGS, GATED);
  hub.edit("bad");
  const before = hub.run().state.rolloutPolicies.all()[0];
  const warnings = (stages?: object[]) =>
    liftedGates(hub.state, before, stages && { ...before, spec: { ...before.spec, stages } }).map(
      ({ message }) => message,
    );
  const lifted = expect.stringMatching(/reach p1, p2 without an approval/);
  expect(warnings([ring("canary"), { ...gated, soak: "1m" }])).toEqual([]);
  expect(warnings([ring("canary"), ring("prod")])).toEqual([lifted]);
  expect(warnings([{ name: "canary", clusterAffinity: {} }, gated])).toEqual([lifted]);
  hub.state.rolloutPolicies.drop(keyOf(before.metadata));
  expect(warnings()).toEqual([
    lifted,
    expect.stringMatching(/revision 2 .* although it was stopped/),
  ]);
});
