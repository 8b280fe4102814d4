import { describe, expect, test } from "vitest";
import { feedOf } from "@/lib/model/feed";
import { ANNOTATION } from "@/lib/model/labels";
import { keyOf } from "@/lib/model/object";
import { HUB_NAME, hubs } from "@/lib/model/resources";
import { imagesOf } from "@/lib/model/workload";
import { manifest } from "@/test/support/memory-hub";
import { autoscaler, deployment } from "@/test/support/objects";
import { ring, RolloutHub, weighted } from "@/test/support/rollout-hub";
import { concurrencyOf } from "./policy";

const RINGS = { c: "canary", p1: "prod", p2: "prod" };
const gated = { ...ring("prod"), requireApproval: true };
const soaking = { ...ring("canary"), soak: "5m" };
const TWO = { stages: [ring("canary"), ring("prod")] };
const GATED = { stages: [ring("canary"), gated] };
const images = (c: string, p1: string, p2 = p1) => ({ c, p1, p2 });

function rolling(image: string, policy: object, rings = RINGS) {
  const hub = new RolloutHub(rings, policy);
  hub.edit(image);
  return hub.run();
}

describe("a stage passes only when its clusters are healthy on this revision", () => {
  test("the last revision's health opens nothing, and the blocking canary is named", () => {
    const hub = new RolloutHub(RINGS, TWO);
    hub.edit("v2");
    for (let turn = 0; turn < 3; turn++) hub.step();
    expect(hub.each("image")).toEqual(images("v2", "v1"));
    expect(hub.status.message).toMatch(/waits for c in the stage canary/);
  });

  test("a revision that never becomes ready fails at the deadline, and not before", () => {
    const hub = rolling("slow", TWO);
    expect(hub.run(9).status.phase).toBe("Progressing");
    expect(hub.run(1).status).toMatchObject({ phase: "Halted", failure: { cluster: "c/c" } });
    expect(hub.each("image")).toEqual(images("slow", "v1"));
  });

  test("a canary that was healthy on it and fell silent does not count", () => {
    const hub = rolling("v2", { stages: [soaking, ring("prod")] });
    hub.silence("c");
    expect(hub.run(6).each("image")).toEqual(images("v2", "v1"));
    hub.silence("c", false);
    expect(hub.run().run(4).status.phase).toBe("Soaking");
    expect(hub.run(1).status.phase).toBe("Completed");
  });

  test("a canary that fails after passing still stops the rest", () => {
    const hub = rolling("v2", GATED);
    hub.report("c", "Failed");
    hub.decide("prod");
    hub.step();
    expect([hub.status.phase, hub.each("image")]).toEqual(["Halted", images("v2", "v1")]);
  });

  test("a paused canary holds the stage, with no deadline", () => {
    const hub = new RolloutHub(RINGS, TWO);
    const canary = hub.state.clusters.get("c/c")!;
    hub.put({
      ...canary,
      metadata: { ...canary.metadata, annotations: { [ANNOTATION.paused]: "true" } },
    });
    hub.edit("v2");
    expect(hub.run().run(60).status.message).toMatch(/waits for c .* paused/);
    expect(hub.each("image")).toEqual(images("v1", "v1"));
  });

  test("a revision that changes nothing for the canary does not cut its soak short", () => {
    const hub = rolling("v2", { stages: [soaking, ring("prod")] }).run(4);
    hub.subscribe({ priority: 1 });
    expect(hub.run().run(4).each("image")).toEqual(images("v2", "v1"));
    expect(hub.run(1).each("image")).toEqual(images("v2", "v2"));
  });
});

test("clusters that no stage picks go last, and a stage goes a few at a time", () => {
  const stages = [ring("canary"), { ...ring("prod"), maxConcurrent: "50%" }];
  const hub = new RolloutHub({ a: "other", ...RINGS }, { stages });
  hub.edit("v2");
  const order = [];
  for (const name of ["c", "p1", "p2", "a"]) {
    hub.step();
    order.push(Object.entries(hub.delivered).flatMap(([each, { health }]) => (health ? [] : each)));
    hub.report(name);
  }
  expect(order).toEqual([["c"], ["p1"], ["p2"], ["a"]]);
  const share = (maxConcurrent) => concurrencyOf({ ...ring("x"), maxConcurrent }, 10);
  expect(["25%", "1%", "100%", 3, undefined].map(share)).toEqual([2, 1, 10, 3, Infinity]);
});

describe("gates", () => {
  test("an approval holds for one revision and one stage", () => {
    const hub = rolling("v2", GATED);
    hub.decide("canary");
    expect(hub.run().status.phase).toBe("AwaitingApproval");
    hub.decide("prod");
    hub.edit("v3");
    expect(hub.run().each("image")).toEqual(images("v3", "v1"));
    hub.decide("prod");
    expect(hub.run().status.phase).toBe("Completed");
  });

  test("a rejection withdraws the revision, whatever is ordered later", () => {
    const hub = rolling("v2", GATED);
    hub.decide("prod", "Rejected");
    hub.run().order("Resume");
    expect([hub.run().status.phase, hub.each("image")]).toEqual(["Aborted", images("v1", "v1")]);
  });

  test("under Required the author's approval does not count, nor once that is lifted", () => {
    const hub = rolling("v2", GATED);
    const setPolicy = (approvalPolicy) =>
      hub.put({ ...hubs, metadata: { name: HUB_NAME }, spec: { approvalPolicy } });
    const latest = hub.revisions.at(-1)!;
    hub.put({ ...latest, spec: { ...latest.spec, author: "bo" } });
    setPolicy("Required");
    hub.decide("prod");
    expect(hub.run().status.phase).toBe("AwaitingApproval");
    setPolicy("OnUpdate");
    expect(hub.run().status.phase).toBe("AwaitingApproval");
  });

  test("nobody is asked when nothing is left to change", () => {
    const hub = new RolloutHub(RINGS, GATED);
    hub.override("v2", "c");
    expect([hub.run().status.phase, hub.each("image")]).toEqual(["Completed", images("v2", "v1")]);
  });
});

describe("failures and orders", () => {
  test("RollBack restores the canary once, and makes no revision", () => {
    const hub = rolling("bad", { ...TWO, onFailure: "RollBack" }).run(60);
    expect(hub.status).toMatchObject({ phase: "RolledBack", revision: 2, stable: 1 });
    expect(hub.each("revision")).toEqual({ c: 1, p1: 1, p2: 1 });
    expect([hub.each("image"), hub.revisions.length]).toEqual([images("v1", "v1"), 2]);
    hub.edit("v3");
    expect(hub.run().each("image")).toEqual(images("v3", "v3"));
  });

  test("it returns to the last revision that finished, overrides and all, however old", () => {
    const hub = new RolloutHub(RINGS, { ...GATED, onFailure: "RollBack" });
    hub.override("kept", "c");
    hub.run();
    for (let turn = 0; turn < 15; turn++) {
      hub.edit(`v${turn + 2}`);
      hub.override(`canary-${turn}`, "c");
      hub.run();
    }
    hub.override("bad", "c");
    expect(hub.run().each("image")).toEqual(images("kept", "v1"));
    expect(hub.revisions).toHaveLength(11);
  });

  test("a halt lasts until it is resumed, and the failing cluster then has time to recover", () => {
    const hub = new RolloutHub(RINGS, TWO);
    hub.edit("v2");
    hub.step();
    hub.report("c", "Failed");
    hub.step();
    hub.order("Resume");
    hub.step();
    hub.step();
    expect(hub.status.phase).toBe("Progressing");
    expect(hub.run().status.phase).toBe("Completed");

    hub.edit("v3");
    hub.step();
    hub.report("c", "Failed");
    expect(hub.run().run(60).each("image")).toEqual(images("v3", "v2"));
  });

  test("a skipped cluster is not waited for", () => {
    const hub = rolling("bad", GATED);
    hub.order("Skip", "c");
    expect(hub.run().status).toMatchObject({ phase: "AwaitingApproval", failure: undefined });
  });

  test("a pause lets no further cluster in; an abort returns all; a resume starts again", () => {
    const hub = rolling("v2", { stages: [soaking, ring("prod")] });
    hub.order("Pause");
    expect(hub.run(60).each("image")).toEqual(images("v2", "v1"));
    hub.order("Abort");
    expect(hub.run().each("image")).toEqual(images("v1", "v1"));
    hub.order("Resume");
    expect([hub.run().status.phase, hub.each("image")]).toEqual(["Soaking", images("v2", "v1")]);
  });

  test("a first revision takes the stages too, and has nothing to return to", () => {
    const hub = new RolloutHub({}, { ...TWO, onFailure: "RollBack" });
    hub.state.subscriptionRevisions.drop(keyOf(hub.revisions[0].metadata));
    hub.edit("bad");
    for (const [name, label] of Object.entries(RINGS)) hub.join(name, label);
    expect([hub.run().status.phase, hub.each("image")]).toEqual(["Halted", { c: "bad" }]);
  });
});

test("a cluster that joins gets the revision that its stage is on", () => {
  const stages = [ring("canary"), { ...ring("mid"), requireApproval: true }, gated];
  const hub = rolling("v2", { stages }, { ...RINGS, m: "mid" });
  hub.decide("mid");
  hub.run().edit("v3");
  hub.run();
  for (const label of ["canary", "mid", "prod"]) hub.join(`new-${label}`, label);
  expect(hub.run().each("image")).toMatchObject({
    "new-canary": "v3",
    "new-mid": "v2",
    "new-prod": "v1",
  });
});

describe("policies that change", () => {
  test("an edit keeps the progress of the stages before it, and a deletion ships the rest", () => {
    const hub = rolling("v2", { stages: [soaking, gated] }).run(5);
    hub.policy({ stages: [soaking, { ...gated, soak: "1m" }] });
    expect(hub.run().status.phase).toBe("AwaitingApproval");
    hub.policy({ stages: [{ ...soaking, soak: "6m" }, gated] });
    expect([hub.run().status.phase, hub.each("image")]).toEqual(["Soaking", images("v2", "v1")]);
    hub.state.rolloutPolicies.drop("default/app");
    expect(hub.run().each("image")).toEqual(images("v2", "v2"));
  });

  test("a second policy has no say, and one that has lost its status skips no gate", () => {
    const hub = rolling("v2", GATED);
    hub.policy(TWO, "another");
    hub.put({ ...hub.state.rolloutPolicies.get("default/app"), status: undefined });
    expect(hub.run().status).toMatchObject({ phase: "AwaitingApproval", stable: 1 });
    expect(hub.each("image")).toEqual(images("v2", "v1"));
  });

  test("a policy that comes with a change stages it", () => {
    const hub = new RolloutHub(RINGS);
    hub.policy({ ...TWO, onFailure: "RollBack" });
    hub.edit("bad");
    expect([hub.run().status.phase, hub.each("image")]).toEqual(["RolledBack", images("v1", "v1")]);
  });
});

describe("placement", () => {
  const divided = () => new RolloutHub(RINGS, GATED, weighted({ c: 1, p1: 1, p2: 1 }), 12);

  test("a smaller total reaches a cluster with its stage, and an abort takes it back", () => {
    const hub = divided();
    hub.edit("v1", 3);
    expect(hub.run().each("replicas")).toEqual({ c: 1, p1: 4, p2: 4 });
    hub.order("Abort");
    expect(hub.run().each("replicas")).toEqual({ c: 4, p1: 4, p2: 4 });
  });

  test("the canary keeps replicas that a later stage is yet to take over", () => {
    const hub = divided();
    hub.subscribe(weighted({ c: 1, p1: 4, p2: 1 }));
    expect(hub.run().each("replicas")).toEqual({ c: 4, p1: 4, p2: 4 });
    hub.decide("prod");
    expect(hub.run().each("replicas")).toEqual({ c: 2, p1: 8, p2: 2 });
  });

  test("a lost cluster is made up for on the old revision while the rollout is halted", () => {
    const hub = divided();
    hub.edit("bad", 12);
    hub.run().state.clusters.drop("p2/p2");
    expect(hub.run().delivered).toMatchObject({
      c: { replicas: 6 },
      p1: { image: "v1", replicas: 6 },
    });
  });

  test("a drain at a gate moves replicas on the old revision, with a floor for their autoscaler", () => {
    const hub = new RolloutHub(RINGS, GATED, weighted({ p1: 1, p2: 1 }), 12);
    const scaler = autoscaler(deployment("default", "web", 0), 1, 20);
    const { feeds } = hub.revisions[0].spec.content;
    hub.put(manifest(scaler));
    hub.subscribe({ feeds: [...feeds, feedOf(scaler)] });
    hub.run().decide("prod");
    hub.run().edit("v2", 12);
    hub.run().drain("p2");

    const [workload, floor] = hub.step().targets[0].objects!.map(({ object }) => object);
    expect([imagesOf(workload), workload.spec.replicas, floor.spec.minReplicas]).toEqual([
      ["v1"],
      12,
      12,
    ]);
    expect(hub.each("replicas")).toEqual({ p1: 12, p2: 6 });
    expect(hub.run().each("replicas")).toEqual({ p1: 12, p2: 0 });
    expect(hub.status.phase).toBe("AwaitingApproval");
  });

  test("an edit that drops or adds a cluster waits for that cluster's stage", () => {
    const only = (...names) => ({
      subscribers: weighted(Object.fromEntries(names.map((name) => [name, 1]))).subscribers,
    });
    const hub = new RolloutHub(RINGS, GATED, only("c", "p1"));
    hub.subscribe(only("c", "p2"));
    expect(Object.keys(hub.run().run(60).delivered)).toEqual(["c", "p1"]);
    hub.decide("prod");
    expect(Object.keys(hub.run().delivered)).toEqual(["c", "p2"]);
  });
});

describe("revisions", () => {
  test("a released override is one, and leaves the Descriptions of other clusters alone", () => {
    const hub = new RolloutHub(RINGS);
    for (let turn = 0; turn < 15; turn++) hub.run().override(`v${turn + 2}`, "c");
    expect(hub.run().each("revision")).toEqual({ c: 16, p1: 1, p2: 1 });
    expect(hub.revisions.map(({ spec }) => spec.cause)).toEqual(Array(10).fill("OverrideUpdate"));
  });

  test("one from before overrides were recorded gets a successor, and no Description changes", () => {
    const hub = new RolloutHub(RINGS);
    hub.override("v2");
    hub.edit("v3");
    const {
      spec: { overrides, ...spec },
      ...old
    } = hub.run().revisions.at(-1)!;
    hub.put({ ...old, spec });
    const before = hub.delivered;
    expect(hub.run().delivered).toEqual(before);
    expect(hub.revisions.at(-1)!.spec).toMatchObject({ sequence: 3, cause: "Upgrade", overrides });
  });
});
