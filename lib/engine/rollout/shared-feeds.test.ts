import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { imagesOf } from "@/lib/model/workload";
import { ring, RolloutHub } from "@/test/support/rollout-hub";
import { forecast } from "../intent/forecast";
import { planSubscription } from "../plan";
import { staged } from "./staged";

const RINGS = { c: "canary", p1: "prod", p2: "prod" };
const gated = { ...ring("prod"), requireApproval: true };
const GATED = { stages: [ring("canary"), gated] };
const OPEN = { stages: [ring("canary"), ring("prod")] };
const REVERSED = { stages: [ring("prod"), ring("canary")] };
const all = (image: string) => ({ c: image, p1: image, p2: image });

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
    const single = { stages: [{ name: "all", clusterAffinity: {}, maxConcurrent: 1 }] };
    const { a, images } = pair(single, REVERSED);
    a.edit("v2");
    expect(images()).toEqual(all("v2"));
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
