import fc from "fast-check";
import { expect, test } from "vitest";
import { keyOf } from "@/lib/model/object";
import { HUB_NAME, hubs } from "@/lib/model/resources";
import { cluster } from "@/test/support/memory-hub";
import { configMap } from "@/test/support/objects";
import { CLUSTERS, merge, OverrideHub } from "@/test/support/override-hub";
import { approvalFor } from "./intent/draft";
import { stateOf } from "./overrides/inbox";
import { expiredHistories, expiredOverrideRevisions, KEPT_REVISIONS } from "./retention";

const NAME = { kind: "Globalization", name: "patch" } as const;
const LATER = { overridePolicy: "ApplyLater" } as const;
const from = (value: unknown) => [merge({ data: { from: `${value}` } })];
const DECISIONS = {
  all: { decision: "Approved" },
  a: { decision: "Approved", clusters: ["a/a"] },
  b: { decision: "Approved", clusters: ["b/b"] },
  rejected: { decision: "Rejected" },
} as const;

/** What each cluster gets, with one that joins now and the feed on `b` placed afresh. */
function outcome(decisions, trims: boolean) {
  const hub = new OverrideHub(configMap("shop", "c"));
  hub.settle();
  // The last is rejected, so that a new cluster falls back on what was released.
  [...decisions, ...Array(KEPT_REVISIONS.override).fill("rejected")].forEach((decision, turn) => {
    const revision = hub.override(NAME.name, from(turn), LATER);
    if (decision) hub.put(approvalFor(revision, { approver: "ada", ...DECISIONS[decision] }));
    if (decision !== "rejected") hub.settle();
    for (const { metadata } of trims ? expiredOverrideRevisions(hub.state, NAME) : [])
      hub.state.overrideRevisions.drop(keyOf(metadata));
  });
  hub.put(cluster("new"));
  for (const { metadata } of hub.state.descriptions.by("cluster", "b/b"))
    hub.state.descriptions.drop(keyOf(metadata));
  const objects = hub.plan().targets.map((target) => target.objects[0].object);
  return { objects, kept: hub.state.overrideRevisions.all().length };
}

test("history is bounded, and trimming it changes nothing for any cluster, old or new", () => {
  const decision = fc.constantFrom(undefined, ...Object.keys(DECISIONS));
  const holds = fc.property(fc.array(decision, { minLength: 5, maxLength: 12 }), (decisions) => {
    const trimmed = outcome(decisions, true);
    expect(trimmed.objects).toEqual(outcome(decisions, false).objects);
    expect(trimmed.kept).toBeLessThanOrEqual(
      KEPT_REVISIONS.override + KEPT_REVISIONS.subscription + CLUSTERS.length,
    );
  });
  fc.assert(holds, { seed: 4, numRuns: 40 });
});

test("a revision that only came with a placement is kept while it runs", () => {
  const hub = new OverrideHub(configMap("shop", "c"));
  hub.settle();
  hub.override(NAME.name, from("first"), LATER);
  hub.put(cluster("new"));
  hub.settle();
  for (let turn = 0; turn <= KEPT_REVISIONS.override; turn++)
    hub.override(NAME.name, from(turn), LATER);
  expect(expiredOverrideRevisions(hub.state, NAME).map(({ spec }) => spec.sequence)).toEqual([2]);
});

test.each([
  ["OnUpdate", "Released", "feed"],
  ["Required", "Waiting", "runs"],
])(
  "under %s, a deletion that touches nothing yet is %s, as a new object shows",
  (approvalPolicy, state, value) => {
    const hub = new OverrideHub(configMap("shop", "c"));
    hub.put(
      approvalFor(hub.override(NAME.name, from("runs"), LATER), {
        approver: "ada",
        ...DECISIONS.all,
      }),
    );
    const { apiVersion, kind } = hubs;
    hub.put({ apiVersion, kind, metadata: { name: HUB_NAME }, spec: { id: "1", approvalPolicy } });
    expect(stateOf(hub.state, hub.deleteGlobalization(NAME.name))).toBe(state);
    expect(hub.on("a").object.data).toEqual({ from: value });
  },
);

test("the histories of deleted overrides are bounded, but for one whose deletion still waits", () => {
  const hub = new OverrideHub(configMap("shop", "c"));
  hub.override("waiting", from("runs"), LATER);
  hub.settle();
  hub.deleteGlobalization("waiting");
  for (let turn = 0; turn <= KEPT_REVISIONS.deletedOverrides; turn++) {
    hub.override(`gone-${turn}`, from(turn));
    const { metadata, ...deletion } = hub.deleteGlobalization(`gone-${turn}`);
    hub.put({ ...deletion, metadata: { ...metadata, resourceVersion: `${turn + 1}` } });
  }
  expect(expiredHistories(hub.state).map(({ spec }) => [spec.override.name, spec.deleted])).toEqual(
    [
      ["gone-0", undefined],
      ["gone-0", true],
    ],
  );
});
