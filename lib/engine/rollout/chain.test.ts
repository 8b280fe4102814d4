import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { feedOf } from "@/lib/model/feed";
import { imagesOf } from "@/lib/model/workload";
import { manifest } from "@/test/support/memory-hub";
import { deployment } from "@/test/support/objects";
import { RolloutHub } from "@/test/support/rollout-hub";
import {
  agreedCopies,
  all,
  copiesOf,
  GATED,
  OPEN,
  REVERSED,
  RINGS,
  SINGLE,
  SOAKING,
  takeTurns,
} from "@/test/support/sharing-hub";
import { forecast } from "../intent/forecast";

const workload = (name: string, image = "v1") =>
  deployment("default", name, 1, { containers: [{ name, image }] });
const feed = (name: string) => feedOf(workload(name));
const imageOf = (object) => imagesOf(object)[0];
const CANARY_ONLY = { ...all("v1"), c: "v2" };

/** The Subscriptions a, b and so on, each with the feeds that its letters name. */
function fleet(...members: [letters: string, policy?: object][]) {
  const base = new RolloutHub(RINGS);
  const edit = (letters: string, image: string) =>
    base.put(...[...letters].map((name) => manifest(workload(name, image))));
  for (const [letters] of members) edit(letters, "v1");
  const hubs = members.map(([letters, policy], place) =>
    base.sharer("abcde"[place], policy, { feeds: [...letters].map(feed) }),
  );
  /** The image of each of these feeds, which must be the same, once all have come to rest. */
  const images = (letters: string) => {
    takeTurns(hubs);
    const [first, ...others] = [...letters].map((name) => agreedCopies(hubs, feed(name), imageOf));
    for (const other of others) expect(other).toEqual(first);
    return first;
  };
  const phases = () => hubs.map(({ status }) => status.phase);
  return { hubs, edit, images, phases };
}

describe("a chain of Subscriptions", () => {
  test("holds no change up at a gate of one that does not have the feed", () => {
    const { edit, images, phases } = fleet(["x", OPEN], ["xy", OPEN], ["y", GATED]);
    edit("x", "v2");
    expect(images("x")).toEqual(all("v2"));
    expect(phases()).toEqual(["Completed", "Completed", "Completed"]);
  });

  test("waits as a whole at its far end's gate, and names who is late", () => {
    const { hubs, edit, images } = fleet(["x", OPEN], ["xy", OPEN], ["yz", OPEN], ["z", GATED]);
    const [a, , , d] = hubs;
    edit("xyz", "v2");
    expect(images("xyz")).toEqual(CANARY_ONLY);
    expect(a.run(600).status.phase).toBe("Progressing");
    expect(a.status.message).toMatch(/default\/b delivers .* waits for Subscription default\/d/);
    d.decide("prod");
    expect(images("xyz")).toEqual(all("v2"));
  });

  test("is looked at again by the clock, since only neighbours wake each other", () => {
    const { hubs, edit, images } = fleet(["x", OPEN], ["xy", OPEN], ["y", GATED]);
    const [a, b, c] = hubs;
    edit("xy", "v2");
    images("xy");
    expect([a, b].map((hub) => hub.step().rollout!.wakeAt)).toEqual([30_000, undefined]);
    c.decide("prod");
    images("xy");
    expect(a.step().rollout!.wakeAt).toBeUndefined();
  });

  test("that closes to a ring does not wait for itself", () => {
    const { edit, images } = fleet(["zx", OPEN], ["xy", SINGLE], ["yz", OPEN]);
    edit("xyz", "v2");
    expect(images("xyz")).toEqual(all("v2"));
  });

  test("ends at one without a policy, which follows each side", () => {
    const { edit, images } = fleet(["x", OPEN], ["xy"], ["y", GATED]);
    edit("xy", "v2");
    expect([images("x"), images("y")]).toEqual([all("v2"), CANARY_ONLY]);
  });

  test("takes back only the feeds of the one that aborts", () => {
    const { hubs, edit, images } = fleet(["x", SOAKING], ["xy", SOAKING], ["y", SOAKING]);
    const [a, b, c] = hubs;
    edit("xy", "v2");
    expect(images("xy")).toEqual(all("v2"));
    c.order("Abort");
    expect([images("x"), images("y")]).toEqual([all("v2"), all("v1")]);
    a.order("Abort");
    expect(images("xy")).toEqual(all("v1"));
    for (const hub of [a, c]) hub.order("Resume");
    expect(images("xy")).toEqual(all("v2"));
    b.order("Abort");
    expect(images("xy")).toEqual(all("v1"));
  });

  test("goes no further once its far end has aborted", () => {
    const { hubs, edit, images } = fleet(["x", OPEN], ["xy", SOAKING], ["y", GATED]);
    edit("xy", "v2");
    images("xy");
    hubs[2].order("Abort");
    expect([images("x"), images("y")]).toEqual([CANARY_ONLY, all("v1")]);
  });

  test("agrees on the first cluster, although only its far end has an order", () => {
    const { edit, images } = fleet(["x", SINGLE], ["xy", SINGLE], ["yz", SINGLE], ["z", REVERSED]);
    edit("xyz", "v2");
    expect(images("xyz")).toEqual(all("v2"));
  });

  test("takes no order from one that shares only an unchanged feed", () => {
    const { edit, images } = fleet(["xy", SINGLE], ["xy", SINGLE], ["x", REVERSED], ["y", OPEN]);
    edit("x", "v2");
    expect(images("x")).toEqual(all("v2"));
  });

  test("is warned of opposite orders at its ends, and a skip ends the wait", () => {
    const { hubs, edit, images } = fleet(["x", OPEN], ["xy", SINGLE], ["y", REVERSED]);
    const [a] = hubs;
    edit("xy", "v2");
    const { subscriptions } = forecast(a.state, a.state.subscriptions.all());
    const warnings = subscriptions.flatMap(({ plan }) => plan.warnings.map((w) => w.message));
    expect(warnings).toContainEqual(
      expect.stringMatching(/default\/a and default\/c take c and p1 in opposite orders/),
    );
    expect(images("xy")).toEqual(all("v1"));
    a.order("Skip", "c");
    expect(images("xy")).toEqual(all("v2"));
  });

  test("in any order of turns and crashes, passes no shut gate and does not wait for ever", () => {
    const type = fc.constantFrom("run", "run", "run", "crash", "edit", "decide", "order");
    const event = fc.tuple(type, fc.nat(3), fc.nat(5));
    const script = fc.array(event, { minLength: 20, maxLength: 60, size: "max" });
    const property = fc.property(script, (events) => {
      const { hubs, edit, images } = fleet(
        ["x", GATED],
        ["xy", SINGLE],
        ["yz", SINGLE],
        ["z", GATED],
      );
      const latest = { x: "v1", y: "v1", z: "v1" };
      const gates = [
        { name: "x", keeper: hubs[0], approved: ["v1"] },
        { name: "z", keeper: hubs[3], approved: ["v1"] },
      ];
      for (const [place, [type, who, number]] of events.entries()) {
        const hub = hubs[who];
        if (type === "edit")
          for (const name of ["x", "y", "z", "xy", "yz", "xyz"][number])
            edit(name, (latest[name] = `v${place + 2}`));
        else if (type === "crash") hub.step(number);
        else hub.run();
        if (type === "order") hub.order(["Abort", "Resume", "Pause"][number % 3]);
        for (const { name, keeper, approved } of gates) {
          if (type === "decide" && hub === keeper) {
            hub.decide("prod");
            approved.push(latest[name]);
          }
          for (const each of hubs)
            expect(approved).toContain(copiesOf(each, feed(name), imageOf).p1 ?? "v1");
        }
      }
      for (const hub of hubs) {
        hub.step();
        hub.order("Resume");
        hub.decide("prod");
      }
      for (const [name, image] of Object.entries(latest)) expect(images(name)).toEqual(all(image));
    });
    fc.assert(property, { seed: 3303, numRuns: Number(process.env.BERTH_MODEL_RUNS ?? 10) });
  });
});

describe("a Subscription that is dropping a shared feed", () => {
  test.each([
    ["a policy", OPEN],
    ["no policy", undefined],
  ])("keeps it behind its gate from one with %s", (_, policy) => {
    const { hubs, edit, images } = fleet(["x", policy], ["xy", GATED]);
    const [, b] = hubs;
    b.subscribe({ feeds: [feed("y")] });
    edit("x", "v2");
    expect(images("x")).toEqual(CANARY_ONLY);
    b.decide("prod");
    expect(images("x")).toEqual(all("v2"));
  });

  test("does not wait for one that drops another of their feeds", () => {
    const { hubs, edit, images } = fleet(["xy", OPEN], ["xy", GATED]);
    const [a, b] = hubs;
    a.subscribe({ feeds: [feed("x")] });
    b.subscribe({ feeds: [feed("y")] });
    edit("xy", "v2");
    expect(images("xy")).toEqual(CANARY_ONLY);
    b.decide("prod");
    expect(images("xy")).toEqual(all("v2"));
  });

  test("goes back with the other's abort where it still has the feed", () => {
    const { hubs, edit, images } = fleet(["x", SOAKING], ["xy", GATED]);
    const [a, b] = hubs;
    edit("x", "v2");
    images("x");
    b.decide("prod");
    expect(images("x")).toEqual(all("v2"));
    b.subscribe({ feeds: [feed("y")] });
    images("x");
    expect(b.step().rollout!.wakeAt).toBe(30_000);
    a.order("Abort");
    expect(images("x")).toEqual(all("v1"));
  });
});
