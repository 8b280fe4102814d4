import { describe, expect, test } from "vitest";
import { feedOf } from "@/lib/model/feed";
import { cluster, countsOf, manifest, MemoryHub } from "@/test/support/memory-hub";
import { configMap } from "@/test/support/objects";
import {
  dynamic,
  DynamicApp,
  inventory,
  needing,
  node,
  prefer,
  sized,
  spread,
  WEB,
} from "@/test/support/placing";

const abc = (...sizes: number[]) => sizes.map((size, index) => sized("abcdef"[index], size));
const messagesOf = (app: MemoryHub) =>
  app.plan().problems.map(({ code, message }) => `${code}: ${message}`);
const reasonsOf = (app: MemoryHub) =>
  Object.fromEntries(app.plan().excluded.map(({ cluster, reason }) => [cluster.name, reason.code]));

describe("Spread", () => {
  test("divides by free room, and keeps a cluster with none bound", () => {
    expect(new DynamicApp(abc(17, 11, 6, 0), 7).place()).toEqual({ a: 4, b: 2, c: 1, d: 0 });
  });

  test("divides only what is added, and scales down by the counts", () => {
    const app = new DynamicApp(abc(13), 3);
    app.place();
    app.put(...sized("b", 20), ...sized("c", 30));
    expect(app.place()).toEqual({ a: 3, b: 0, c: 0 });
    expect(app.scale(9).place()).toEqual({ a: 4, b: 2, c: 3 });
    expect(app.scale(4).place()).toEqual({ a: 2, b: 1, c: 1 });
  });

  test("moves to a new cluster only in a rebalance, and only once for each request", () => {
    const app = new DynamicApp(abc(10), 8);
    app.place();
    app.put(...sized("b", 30));
    expect(app.rebalance().place()).toEqual({ a: 2, b: 6 });
    app.put(...sized("a", 90));
    expect(app.place()).toEqual({ a: 2, b: 6 });
  });

  test("reports what fits nowhere with the resource, and places it when room appears", () => {
    const app = new DynamicApp(abc(2, 3), 9);
    expect(app.place()).toEqual({ a: 2, b: 3 });
    expect(messagesOf(app)).toEqual([
      "Unplaced: 4 of the 9 replicas of Deployment shop/web are unplaced: pod slots ran out on a, b.",
    ]);
    app.put(...sized("a", 7));
    expect([app.place(), messagesOf(app)]).toEqual([{ a: 6, b: 3 }, []]);
  });

  test("a cluster of unknown capacity keeps its replicas and gains none", () => {
    const app = new DynamicApp(abc(10, 10), 4);
    app.place();
    app.state.inventories.drop("a/a");
    expect(app.scale(8).place()).toEqual({ a: 2, b: 6 });
  });
});

describe("Binpack", () => {
  const BINPACK = { strategy: "Binpack" };

  test("fills the largest first, then those that hold the most, and empties the smallest", () => {
    const app = new DynamicApp(abc(4, 8, 6, 0), 10, BINPACK);
    expect([app.place(), reasonsOf(app)]).toEqual([
      { b: 8, c: 2 },
      { a: "NotNeeded", d: "NoRoom" },
    ]);
    app.put(...sized("a", 100));
    expect(app.scale(15).place()).toEqual({ a: 1, b: 8, c: 6 });
    expect(app.scale(9).place()).toEqual({ b: 8, c: 1 });
  });

  test("keeps its clusters when scaled to zero", () => {
    const app = new DynamicApp(abc(4, 8), 2, BINPACK);
    app.place();
    expect(app.scale(0).place()).toEqual({ b: 0 });
  });

  test("says that topology constraints have no effect on it", () => {
    const app = new DynamicApp(abc(4, 8), 2, {
      ...BINPACK,
      topologySpreadConstraints: [spread("region")],
    });
    expect([app.place(), app.plan().warnings]).toMatchObject([
      { b: 2 },
      [{ message: expect.stringContaining("conflict with the strategy Binpack") }],
    ]);
  });
});

test("preferred clusters fill by falling weight, and empty in reverse", () => {
  const fleet = [sized("a", 100), sized("b", 4, { cost: "low" }), sized("c", 2, { cost: "free" })];
  const byName = {
    weight: 5,
    preference: { matchFields: [{ key: "metadata.name", operator: "In", values: ["c"] }] },
  };
  const app = new DynamicApp(fleet, 9, {
    preferredClusters: [prefer("cost", "low", 10), prefer("cost", "free", 50), byName],
  });
  expect(app.place()).toEqual({ a: 3, b: 4, c: 2 });
  expect(app.scale(3).place()).toEqual({ a: 0, b: 1, c: 2 });
});

describe("topology", () => {
  const regions = (...sizes: number[]) => [
    sized("a", sizes[0], { region: "eu" }),
    sized("b", sizes[1], { region: "eu" }),
    sized("c", sizes[2], { region: "us" }),
  ];
  const over = (...topologySpreadConstraints: object[]) => ({ topologySpreadConstraints });

  test("keeps domains within the skew, and divides by room inside each", () => {
    expect(new DynamicApp(regions(60, 30, 10), 12, over(spread("region"))).place()).toEqual({
      a: 4,
      b: 2,
      c: 6,
    });
    expect(new DynamicApp(regions(60, 30, 10), 12, over(spread("region", 6))).place()).toEqual({
      a: 6,
      b: 3,
      c: 3,
    });
  });

  test("DoNotSchedule leaves the excess unplaced and unlabelled clusters out; ScheduleAnyway uses both", () => {
    const fleet = [...regions(4, 2, 2), sized("d", 50)];
    const strict = new DynamicApp(fleet, 10, over(spread("region")));
    expect([strict.place(), reasonsOf(strict)]).toEqual([
      { a: 2, b: 1, c: 2 },
      { d: "MissingTopologyLabel" },
    ]);
    expect(messagesOf(strict)[0]).toMatch(
      /5 of the 10 .* topologySpreadConstraints\[0\] \(region, maxSkew 1\), whose emptiest domain us holds 2.*ran out on c/,
    );
    const lenient = over(spread("region", 1, { whenUnsatisfiable: "ScheduleAnyway" }));
    expect(new DynamicApp(fleet, 10, lenient).place()).toEqual({ a: 4, b: 2, c: 2, d: 2 });
  });

  test("with fewer domains than minDomains, the emptiest counts as 0", () => {
    const app = new DynamicApp(regions(9, 0, 9), 9, over(spread("region", 2, { minDomains: 3 })));
    expect([app.place(), messagesOf(app)]).toEqual([
      { a: 2, b: 0, c: 2 },
      [expect.stringContaining("minDomains")],
    ]);
  });

  test("finds the placement that going one by one misses where two constraints cross", () => {
    const fleet = [
      sized("a", 99, { region: "eu", cloud: "x" }),
      sized("b", 9, { region: "eu", cloud: "y" }),
      sized("c", 9, { region: "us", cloud: "x" }),
    ];
    expect(new DynamicApp(fleet, 8, over(spread("region"), spread("cloud"))).place()).toEqual({
      a: 0,
      b: 4,
      c: 4,
    });
  });

  test("a new constraint moves as few as it must; a new domain moves nothing, and is reported", () => {
    const app = new DynamicApp(regions(60, 30, 10), 10);
    expect(app.place()).toEqual({ a: 6, b: 3, c: 1 });
    expect(app.edit(over(spread("region", 2))).place()).toEqual({ a: 4, b: 2, c: 4 });
    app.put(...sized("d", 10, { region: "ap" }));
    expect([app.place(), app.plan().warnings]).toMatchObject([
      { a: 4, b: 2, c: 4, d: 0 },
      [{ code: "Unbalanced" }],
    ]);
    expect(app.scale(12).place()).toEqual({ a: 4, b: 2, c: 4, d: 2 });
  });

  test("a new constraint that cannot be met stops no running replica", () => {
    const app = new DynamicApp(regions(10, 0, 0), 6);
    app.place();
    expect(app.edit(over(spread("region"))).place()).toEqual({ a: 6, b: 0, c: 0 });
  });

  test("takes the largest total", () => {
    const most = 2 ** 31 - 1;
    const fleet = ["eu", "us"].map((region) => [
      {
        ...cluster(region, { region }),
        status: { ...cluster("").status, allocatable: { cpu: "100M" } },
      },
    ]);
    expect(
      Object.values(new DynamicApp(fleet, most, over(spread("region"))).place()).sort(),
    ).toEqual([2 ** 30 - 1, 2 ** 30]);
  });
});

describe("bounds on the number of clusters", () => {
  test("minClusters gives one replica each, as far as they last, and outranks preference and Binpack", () => {
    expect(new DynamicApp(abc(100, 2, 1), 5, { minClusters: 3 }).place()).toEqual({
      a: 3,
      b: 1,
      c: 1,
    });
    expect(new DynamicApp(abc(100, 2, 1), 2, { minClusters: 3 }).place()).toEqual({
      a: 1,
      b: 1,
      c: 0,
    });
    expect(
      new DynamicApp(abc(100, 2, 1), 5, { minClusters: 2, strategy: "Binpack" }).place(),
    ).toEqual({ a: 4, b: 1 });
  });

  test("too few clusters, or too few with room, hold the app", () => {
    const app = new DynamicApp(abc(9, 0), 4);
    app.place();
    expect([app.edit({ minClusters: 3 }).scale(6).place(), messagesOf(app)]).toEqual([
      { a: 4, b: 0 },
      ["TooFewClusters: minClusters is 3, but only 2 clusters are feasible."],
    ]);
    expect([app.edit({ minClusters: 2 }).place(), messagesOf(app)]).toEqual([
      { a: 4, b: 0 },
      [expect.stringMatching(/TooFewClusters.*ran out on b/)],
    ]);
  });

  test("maxClusters goes by preference, unless the replicas would not fit", () => {
    const fleet = [
      sized("a", 2, { cost: "low" }),
      sized("b", 3, { cost: "low" }),
      sized("c", 6),
      sized("d", 5),
    ];
    const rules = { maxClusters: 2, preferredClusters: [prefer("cost", "low", 1)] };
    expect(new DynamicApp(fleet, 5, rules).place()).toEqual({ a: 2, b: 3 });
    expect(new DynamicApp(fleet, 8, rules).place()).toEqual({ b: 3, c: 5 });
    expect(new DynamicApp(fleet, 11, rules).place()).toEqual({ c: 6, d: 5 });
  });

  test("lowering maxClusters keeps the clusters that hold the most", () => {
    const app = new DynamicApp(abc(10, 30, 20), 6);
    app.place();
    expect(app.edit({ maxClusters: 2 }).place()).toEqual({ b: 4, c: 2 });
  });

  test.each([
    [{ maxClusters: 0 }, /InvalidPlacement: maxClusters is 0/],
    [{ minClusters: 3, maxClusters: 2 }, /maxClusters \(2\) conflicts with minClusters \(3\)/],
    [
      { maxClusters: 2, topologySpreadConstraints: [spread("region")] },
      /conflict: topologySpreadConstraints\[0\].*; and maxClusters \(2\)/,
    ],
    [
      { topologySpreadConstraints: [spread("rack")] },
      /subscribers conflict with topologySpreadConstraints.*rack/,
    ],
  ])("rules that conflict name each other: %j", (rules, message) => {
    const fleet = ["eu", "us", "ap"].map((region) => sized(region, 10, { region }));
    expect(messagesOf(new DynamicApp(fleet, 6, rules))).toEqual([expect.stringMatching(message)]);
  });

  const large = (sizeOf: (index: number) => number) =>
    Array.from({ length: 60 }, (_, index) =>
      sized(`c${100 + index}`, sizeOf(index), {
        region: `r${Math.floor(index / 20)}`,
        cloud: `x${index % 2}`,
      }),
    );

  test("in a large fleet it finds a cluster in each domain, and knows when there is too little room", () => {
    const app = new DynamicApp(
      large((index) => 70 - index),
      30,
      { maxClusters: 3, topologySpreadConstraints: [spread("region")] },
    );
    expect(app.place()).toEqual({ c100: 10, c120: 10, c140: 10 });
    expect(
      messagesOf(
        new DynamicApp(
          large(() => 5),
          30,
          { maxClusters: 5 },
        ),
      ),
    ).toEqual([expect.stringMatching(/^Unplaced.*maxClusters \(5\)/)]);
  });

  test("a search that gives up says so, and claims nothing", () => {
    const app = new DynamicApp(
      large(() => 5),
      30,
      { maxClusters: 5, topologySpreadConstraints: [spread("region"), spread("cloud")] },
    );
    expect(messagesOf(app)).toEqual([expect.stringMatching(/^SearchGaveUp.*a place may exist/)]);
  });
});

describe("several workloads", () => {
  function hubWith(workloads: object[], fleet: object[], rules = {}) {
    const hub = new MemoryHub(...fleet, ...workloads.map(manifest));
    hub.subscribe({
      feeds: workloads.map(feedOf),
      subscribers: [{ clusterAffinity: {} }],
      ...dynamic(rules),
    });
    return hub;
  }
  const cores = (name: string, cpu: string, labels = {}) => [
    cluster(name),
    inventory(name, [node(name, { cpu }, { labels })]),
  ];
  const tableOf = (hub: MemoryHub) =>
    hub.plan().targets.map(({ replicas }) => [...replicas].sort().map(([, count]) => count));

  test("share the room, and other feeds go whole", () => {
    const hub = hubWith(
      [needing("api", 3, { cpu: 2 }), needing("web", 9, { cpu: 1 }), configMap("shop", "settings")],
      cores("a", "10"),
    );
    expect([
      tableOf(hub),
      hub.plan().unplaced.get(WEB),
      hub.plan().targets[0].objects.length,
    ]).toEqual([[[3, 4]], 5, 3]);
  });

  test("one that fits in few places is not crowded out by one that fits anywhere", () => {
    const picky = needing("web", 4, { cpu: 1 }, { nodeSelector: { disk: "ssd" } });
    const hub = hubWith(
      [needing("api", 4, { cpu: 1 }), picky],
      [...cores("a", "4", { disk: "ssd" }), ...cores("b", "4")],
    );
    expect(tableOf(hub)).toEqual([
      [0, 4],
      [4, 0],
    ]);
  });

  test.each(["StatefulSet", "ReplicaSet"])("a %s is divided too", (kind) => {
    const hub = hubWith(
      [{ ...needing("db", 6, { cpu: 1 }), kind }],
      [...cores("a", "4"), ...cores("b", "8")],
    );
    expect(countsOf(hub.plan())).toEqual({ a: 2, b: 4 });
  });
});
