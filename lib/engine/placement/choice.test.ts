import { describe, expect, test } from "vitest";
import { feedOf } from "@/lib/model/feed";
import { cluster, countsOf, manifest, MemoryHub } from "@/test/support/memory-hub";
import { deployment } from "@/test/support/objects";
import { dynamic, sized, WEB } from "@/test/support/placing";

const web = (replicas: number) => deployment("shop", "web", replicas);
const group = (region: string, minClusters?: number, weight?: number) => ({
  clusterAffinity: { matchLabels: { region } },
  subGroupStrategy: minClusters === undefined ? undefined : { minClusters },
  weight,
});

function hubWith(replicas: number, spec: object) {
  const fleet = [
    sized("eu-1", 10, { region: "eu" }),
    sized("eu-2", 90, { region: "eu" }),
    sized("us-1", 30, { region: "us" }),
    sized("us-2", 30, { region: "us" }),
  ];
  const hub = new MemoryHub(manifest(web(replicas)), ...fleet.flat());
  hub.subscribe({ feeds: [feedOf(web(0))], ...spec });
  return hub;
}
const namesOf = (hub: MemoryHub, timing?) => Object.keys(countsOf(hub.plan(timing)));

test("two replicas at weights 2 and 1 go one each, in either order", () => {
  for (const [eu, us] of [
    [2, 1],
    [1, 2],
  ]) {
    const spec = {
      schedulingStrategy: "Dividing",
      schedulingBySubGroup: true,
      subscribers: [group("eu", 1, eu), group("us", 1, us)],
    };
    expect(countsOf(hubWith(2, spec).plan())).toEqual({ "eu-1": 1, "us-1": 1 });
  }
});

describe("subgroups", () => {
  const grouped = (...subscribers: object[]) => ({ schedulingBySubGroup: true, subscribers });

  test.each([
    ["that many", [group("eu", 1), group("us", 2)], ["eu-1", "us-1", "us-2"]],
    ["all of a smaller group", [group("eu", 5)], ["eu-1", "eu-2"]],
    ["all for 0 or no number", [group("eu", 0), group("us")], ["eu-1", "eu-2", "us-1", "us-2"]],
    [
      "a shared cluster once",
      [group("eu", 1), { clusterAffinity: {}, subGroupStrategy: { minClusters: 2 } }],
      ["eu-1", "eu-2"],
    ],
  ])("take %s", (_, subscribers, names) => {
    expect(namesOf(hubWith(1, grouped(...subscribers)))).toEqual(names);
  });

  test.each([
    ["Static", { schedulingStrategy: "Dividing" }, { "eu-1": 6, "us-1": 2 }],
    ["Spread", dynamic(), { "eu-1": 2, "us-1": 6 }],
    ["Binpack", dynamic({ strategy: "Binpack" }), { "us-1": 8 }],
  ])("work with %s", (_, strategy, counts) => {
    expect(
      countsOf(
        hubWith(8, { ...grouped(group("eu", 1, 3), group("us", 1, 1)), ...strategy }).plan(),
      ),
    ).toEqual(counts);
  });

  test("rank by PreferNoSchedule taints, then clusters in use, then name", () => {
    const hub = hubWith(1, grouped(group("eu", 1)));
    hub.settle();
    hub.put(cluster("eu-0", { region: "eu" }));
    expect(namesOf(hub)).toEqual(["eu-1"]);
    hub.put(cluster("eu-1", { region: "eu" }, [{ key: "old", effect: "PreferNoSchedule" }]));
    expect(namesOf(hub)).toEqual(["eu-0"]);
  });

  test("take no replacement for a cluster whose label may come back", () => {
    const hub = hubWith(1, grouped(group("eu", 1), group("us", 1)));
    hub.settle();
    hub.put(cluster("eu-1"));
    hub.settle({ now: 0, graceMs: 1000 });
    expect(namesOf(hub, { now: 999, graceMs: 1000 })).toEqual(["eu-1", "us-1"]);
    expect(namesOf(hub, { now: 1000, graceMs: 1000 })).toEqual(["eu-2", "us-1"]);
  });
});

describe("another scheduler", () => {
  function bound(status: object) {
    const hub = hubWith(5, {
      schedulerName: "mine",
      schedulingStrategy: "Dividing",
      subscribers: [group("eu")],
    });
    hub.put({ ...hub.state.subscriptions.all()[0], status });
    return hub;
  }

  test("is waited for, and nothing is written in its place", () => {
    const hub = bound({});
    expect(hub.settle()).toMatchObject({
      bindingClusters: undefined,
      health: "Progressing",
      conditions: [{ reason: "AwaitingScheduler" }],
    });
    expect(hub.plan()).toMatchObject({ targets: [], problems: [] });
  });

  test("is followed, and its binding is left as it wrote it", () => {
    const binding = {
      bindingClusters: ["us-2/us-2", "eu-1/eu-1"],
      replicas: { [WEB]: [4, 1] },
      specHash: 7,
    };
    const hub = bound(binding);
    expect(countsOf(hub.plan())).toEqual({ "eu-1": 1, "us-2": 4 });
    expect(hub.settle()).toMatchObject(binding);
  });

  test.each([
    ["without counts", { bindingClusters: ["us-2/us-2"] }],
    [
      "with too few counts",
      { bindingClusters: ["us-2/us-2", "eu-1/eu-1"], replicas: { [WEB]: [4] } },
    ],
    ["with no known cluster", { bindingClusters: ["mars/mars"], replicas: { [WEB]: [5] } }],
  ])("holds the app when it binds %s", (_, status) => {
    expect(bound(status).plan()).toMatchObject({
      held: true,
      problems: [{ code: "InvalidBinding" }],
    });
  });
});
