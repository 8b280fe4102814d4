import fc from "fast-check";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { planSubscription } from "@/lib/engine/plan";
import { standingOf } from "@/lib/engine/standing";
import { feedOf } from "@/lib/model/feed";
import { draftOf, type HubState } from "@/lib/model/hub-state";
import { keyOf } from "@/lib/model/object";
import { MemoryFleet } from "@/test/support/memory-fleet";
import { cluster, manifest } from "@/test/support/memory-hub";
import { judge } from "./standings";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const web = (replicas: number, name = "web") => ({
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { namespace: "default", name },
  spec: { replicas },
});

function runningFleet() {
  const prod = ["a", "b"].map((name) => cluster(name, { env: "prod" }));
  const fleet = new MemoryFleet(...prod, manifest(web(4)));
  fleet.subscribe({
    feeds: [feedOf(web(4))],
    subscribers: [{ clusterAffinity: { matchLabels: { env: "prod" } }, weight: 1 }],
    schedulingStrategy: "Dividing",
    dividingScheduling: { type: "Static" },
  });
  vi.setSystemTime(fleet.now);
  fleet.reconcile();
  return fleet;
}

const judgeApp = ({ state }: MemoryFleet) => judge(state, state.subscriptions.all()[0]);

test("a heartbeat and another app's feed do not make an app be planned again", () => {
  const fleet = runningFleet();
  const first = judgeApp(fleet);
  const beating = cluster("a", { env: "prod" });
  fleet.put({
    ...beating,
    status: { ...beating.status, lastObservedTime: "2030-01-01T00:00:00Z" },
  });
  fleet.put(manifest(web(1, "other")));
  expect(judgeApp(fleet)).toBe(first);
});

test("one user's result is not handed to another who sees fewer clusters, or not the feed", () => {
  const fleet = runningFleet();
  const [app] = fleet.state.subscriptions.all();
  const [fewer, feedless] = [draftOf(fleet.state), draftOf(fleet.state)];
  fewer.clusters.drop(keyOf(cluster("b").metadata));
  feedless.manifests.drop(keyOf(manifest(web(4)).metadata));
  const afterAdmin = (view: HubState) => {
    expect(judgeApp(fleet).plan).toMatchObject({ targets: { length: 2 }, found: { length: 1 } });
    return judge(view, app).plan;
  };
  expect(afterAdmin(fewer).targets.map(({ cluster }) => cluster.name)).toEqual(["a"]);
  expect(afterAdmin(feedless).found).toEqual([]);
});

const name = fc.constantFrom("a", "b", "c");
const steps = fc.oneof(
  fc.integer({ min: 0, max: 6 }).map((count) => (fleet) => fleet.put(manifest(web(count)))),
  fc
    .tuple(name, fc.constantFrom("prod", "test"), fc.constantFrom("True", "Unknown"))
    .map(([name, env, ready]) => (fleet) => {
      fleet.put(cluster(name, { env }, [], ready));
      // Until the controller has noted it, a grace period counts from whenever someone looks.
      if (env === "test") fleet.reconcile();
    }),
  name.map((name) => (fleet) => fleet.start(name)),
  fc.constant((fleet) => fleet.reconcile()),
  fc.constant((fleet) => vi.setSystemTime((fleet.now += 20_000))),
);

test("whatever changes, time included, an app is judged as a fresh plan would judge it", () => {
  fc.assert(
    fc.property(fc.array(steps, { maxLength: 12 }), (script) => {
      const fleet = runningFleet();
      for (const step of script) {
        step(fleet);
        const plan = planSubscription(
          fleet.state,
          fleet.state.subscriptions.all()[0],
          fleet.timing,
        );
        expect(judgeApp(fleet).standing).toEqual(standingOf(fleet.state, plan));
      }
    }),
    { seed: 1, numRuns: 150 },
  );
});
