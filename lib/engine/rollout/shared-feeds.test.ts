import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { imagesOf } from "@/lib/model/workload";
import { ring, RolloutHub } from "@/test/support/rollout-hub";
import { all, GATED, OPEN, REVERSED, RINGS, SINGLE, SOAKING } from "@/test/support/sharing-hub";
import { forecast } from "../intent/forecast";
import { planSubscription } from "../plan";
import { offersIn, staged } from "./staged";

const gated = { ...ring("prod"), requireApproval: true };

/** A Subscription that has its policy from the start, and so never follows the first. */
function arrive(first: RolloutHub, name: string, policy: object): RolloutHub {
  Object.assign(Object.create(first), { name }).policy(policy);
  return first.sharer(name);
}

test("a Subscription without a policy takes no shared feed past another's gate or abort", () => {
  const hub = new RolloutHub({ ...RINGS, own: "none" }, GATED, {
    subscribers: [ring("canary"), ring("prod")].map(({ clusterAffinity }) => ({ clusterAffinity })),
  });
  const [{ status, ...app }] = hub.state.subscriptions.all();
  const spec = { ...app.spec, subscribers: [{ clusterAffinity: {} }] };
  const sharer = { ...app, metadata: { namespace: "default", name: "sharer" }, spec };
  hub.put(sharer);
  const images = () =>
    Object.fromEntries(
      staged(hub.state, planSubscription(hub.state, sharer)).targets.map(({ cluster, objects }) => [
        cluster.name,
        imagesOf(objects![0].object)[0],
      ]),
    );

  hub.edit("v2");
  const [{ plan }] = forecast(hub.state, [sharer]).subscriptions;
  expect(plan.warnings[0].message).toMatch(
    /default\/app delivers .* with that Subscription's stages/,
  );
  expect(images()).toEqual({ c: "v1", p1: "v1", p2: "v1", own: "v2" });
  hub.run();
  expect(images()).toEqual({ c: "v2", p1: "v1", p2: "v1", own: "v2" });
  hub.order("Abort");
  hub.run();
  expect(images()).toEqual({ c: "v1", p1: "v1", p2: "v1", own: "v2" });
});

describe("two Subscriptions with policies", () => {
  function pair(first: object, second: object) {
    const a = new RolloutHub(RINGS, first);
    const b = a.sharer("other", second);
    /** The one image that each cluster has been given by both, once they have come to rest. */
    const images = () => {
      for (let turn = 0; turn < 6; turn++) [a, b].forEach((each) => each.run());
      expect(a.each("image")).toEqual(b.each("image"));
      return a.each("image");
    };
    return { a, b, images };
  }
  const warning = (hub: RolloutHub) =>
    forecast(hub.state, hub.state.subscriptions.all()).subscriptions[0].plan.warnings[0].message;

  test.each([
    ["an edit of the feed", (hub) => hub.edit("v2")],
    ["an override", (hub) => hub.override("v2")],
  ])("take %s past neither's gate", (_, change) => {
    const { a, b, images } = pair(OPEN, GATED);
    change(a);
    expect(warning(a)).toMatch(/default\/other delivers .* once both rollouts have come/);
    expect(a.run().each("image")).toEqual(all("v1"));
    expect(images()).toEqual({ ...all("v1"), c: "v2" });
    expect(a.status.message).toMatch(/waits for p1, p2 .* default\/other delivers Deployment/);

    expect(a.run(600).status.phase).toBe("Progressing");
    b.decide("prod");
    expect(images()).toEqual(all("v2"));
    for (const { status } of [a, b])
      expect([status.phase, status.offers]).toEqual(["Completed", undefined]);
  });

  test("an abort of one takes the object back, and a new try takes its stages again", () => {
    const soaking = { stages: [ring("canary"), { ...gated, soak: "1h" }] };
    const { a, b, images } = pair(OPEN, soaking);
    a.edit("v2");
    images();
    b.decide("prod");
    expect([images(), a.status.phase]).toEqual([all("v2"), "Completed"]);
    b.order("Abort");
    expect(images()).toEqual(all("v1"));

    b.order("Resume");
    b.step();
    expect(a.run().each("image")).toMatchObject({ p1: "v1", p2: "v1" });
    expect(images()).toEqual(all("v2"));
  });

  test("a stage does not pass on the version that the other has gone back to", () => {
    const { a, b, images } = pair({ stages: [{ ...ring("canary"), soak: "5m" }] }, GATED);
    a.edit("v2");
    images();
    b.order("Abort");
    expect(images()).toEqual(all("v1"));
    expect(a.run(60).status).toMatchObject({ phase: "Progressing", stage: "canary" });
    expect(a.status.message).toMatch(/has taken its change back/);
  });

  test("if both go back, it is to the older stable revision", () => {
    const soak = (time: string) => ({ stages: [{ name: "all", clusterAffinity: {}, soak: time }] });
    const { a, b, images } = pair(soak("1m"), soak("1h"));
    a.edit("v2");
    images();
    expect(a.run(2).status.phase).toBe("Completed");
    a.edit("v3");
    expect(images()).toEqual(all("v3"));
    for (const each of [a, b]) each.order("Abort");
    expect(images()).toEqual(all("v1"));
  });

  test("opposite orders are warned of, and a skip ends the wait", () => {
    const { a, b, images } = pair(OPEN, REVERSED);
    a.edit("v2");
    expect(warning(a)).toMatch(/take c and p1 in opposite orders/);
    expect(images()).toEqual(all("v1"));
    a.order("Skip", "c");
    expect(images()).toEqual(all("v2"));
    expect([a.status.phase, b.status.phase]).toEqual(["Completed", "Completed"]);
  });

  test("one that takes a cluster at a time picks those that the other has come to", () => {
    const { a, images } = pair(SINGLE, REVERSED);
    a.edit("v2");
    expect(images()).toEqual(all("v2"));
  });

  test("three that take a cluster at a time agree on which comes first", () => {
    const { a, b } = pair(SINGLE, SINGLE);
    const hubs = [a, b, a.sharer("third", REVERSED)];
    a.edit("v2");
    for (let turn = 0; turn < 8; turn++) hubs.forEach((each) => each.run());
    for (const hub of hubs) expect(hub.each("image")).toEqual(all("v2"));
  });

  test("an abort that 0.3.0 recorded takes nothing back", () => {
    const { a, b, images } = pair(OPEN, {
      stages: [ring("canary"), { ...ring("prod"), soak: "1h" }],
    });
    a.edit("v2");
    images();
    b.order("Abort");
    const { takesBack, ...status } = b.run().status;
    b.put({ ...b.state.rolloutPolicies.get("default/other"), status });
    for (const hub of [a, b, a]) hub.run();
    expect([a.each("image"), b.each("image")]).toEqual([all("v2"), all("v1")]);
  });

  describe("one that comes late to a cluster behind the other's gate", () => {
    function late() {
      const first = new RolloutHub(RINGS, GATED);
      first.edit("v2");
      return { first: first.run(), second: arrive(first, "late", SOAKING).run(60) };
    }

    test("opens nothing by aborting its first revision", () => {
      const first = new RolloutHub(RINGS, GATED);
      first.edit("v2");
      const second = arrive(first.run(), "late", SOAKING);
      second.order("Abort");
      expect(second.run().status).toMatchObject({ phase: "Aborted", stable: undefined });
      expect(first.run().each("image")).toEqual({ ...all("v1"), c: "v2" });
    });

    test.each([
      ["still waits", "v3", false],
      ["was replaced by an approved one", "v3", true],
      ["was reverted", "v1", false],
    ])("opens nothing by going back to a version that %s", (_, image, isApproved) => {
      const { first, second } = late();
      first.edit(image);
      first.run();
      if (isApproved) first.decide("prod");
      for (let turn = 0; turn < 4; turn++) [second, first].forEach((each) => each.run());
      second.order("Abort");
      expect(second.run().each("image").p1).toBe("v2");
      expect(first.run().each("image").p1).toBe(isApproved ? "v3" : "v1");
    });
  });

  test("one that came in mid-rollout goes back to a version from before its time", () => {
    const first = new RolloutHub(RINGS, {
      stages: [{ name: "all", clusterAffinity: {}, soak: "1h" }],
    });
    first.edit("v2");
    const second = arrive(first.run(), "late", OPEN);
    first.order("Abort");
    first.run();
    expect(second.run().each("image")).toEqual(all("v1"));
  });

  test("in any order of turns and crashes, no version passes a gate that is shut for it", () => {
    const event = fc.tuple(
      fc.constantFrom(
        "step",
        "step",
        "step",
        "crash",
        "report",
        "report",
        "edit",
        "decide",
        "order",
      ),
      fc.nat(1),
      fc.nat(5),
    );
    const script = fc.array(event, { minLength: 30, maxLength: 80, size: "max" });
    const property = fc.property(script, (events) => {
      const { a, b, images } = pair(GATED, GATED);
      const approved = [new Set(["v1"]), new Set(["v1"])];
      let version = 1;
      for (const [type, who, number] of events) {
        const hub = [a, b][who];
        if (type === "edit") hub.edit(`v${++version}`);
        else if (type === "report") Object.keys(RINGS).forEach((name) => hub.report(name));
        else hub.step(type === "crash" ? number : Infinity);
        if (type === "order") hub.order(["Abort", "Resume", "Pause"][number % 3]);
        if (type === "decide") hub.decide("prod");
        if (type === "decide") approved[who].add(`v${version}`);
        for (const { p1, p2 } of [a.each("image"), b.each("image")])
          for (const each of approved) expect([...each]).toEqual(expect.arrayContaining([p1, p2]));
      }

      // Nor does either wait for ever, once everybody has said yes.
      for (const hub of [a, b]) {
        hub.step();
        hub.order("Resume");
        hub.decide("prod");
      }
      expect(images()).toEqual(all(`v${version}`));
    });
    fc.assert(property, { seed: 3301, numRuns: Number(process.env.BERTH_MODEL_RUNS ?? 15) });
  });
});

test("whenever others arrive and whatever they abort, a gate lets through only what was approved", () => {
  const type = fc.constantFrom("run", "run", "edit", "arrive", "decide", "Abort", "Resume");
  const script = fc.array(fc.tuple(type, fc.nat(2)), { minLength: 15, maxLength: 30 });
  const property = fc.property(script, (events) => {
    const first = new RolloutHub(RINGS, GATED);
    first.edit("v2");
    const hubs = [
      first.run(),
      arrive(first, "late", { stages: [{ ...ring("prod"), soak: "1h" }] }).run(60),
    ];
    const approved = ["v1"];
    let image = "v2";
    for (const [type, number] of events) {
      const hub = hubs[number % hubs.length];
      if (type === "edit") first.edit((image = `v${number + 1}`));
      if (type === "arrive" && hubs.length < 3) hubs.push(arrive(first, "later", OPEN));
      hub.run();
      if (type === "decide") hub.decide("prod");
      if (type === "decide" && hub === first) approved.push(image);
      if (type === "Abort" || type === "Resume") hub.order(type);
      hub.run();
      expect(approved).toContain(first.run().each("image").p1);
    }
  });
  fc.assert(property, { seed: 3302, numRuns: Number(process.env.BERTH_MODEL_RUNS ?? 15) });
});

test("offers stay small on a large fleet, and name the clusters that all take first", () => {
  const shares = Array.from({ length: 100 }, (_, index) => `${index}`.padStart(10, "0"));
  const due = Array.from({ length: 1200 }, (_, index) => ({
    key: `fleet/cluster-${index}`,
    shares,
    rank: index === 999 ? 0 : 1,
  }));
  const offers = offersIn({ due })!;
  expect(JSON.stringify(offers).length).toBeLessThan(300_000);
  expect(offers[0]).toEqual({ cluster: "fleet/cluster-999", objects: shares });
  expect(offersIn({ due: due.toReversed() })).toEqual(offers);
});
