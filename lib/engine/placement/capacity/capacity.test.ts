import { expect, test } from "vitest";
import { afterWrites } from "@/lib/engine/intent/draft";
import { forecast } from "@/lib/engine/intent/forecast";
import { writesToApply } from "@/lib/engine/intent/writes";
import { Explainer } from "@/lib/engine/placement/explain";
import { planHandover } from "@/lib/engine/rollout/handover";
import { feedOf } from "@/lib/model/feed";
import { readInput } from "@/lib/model/input";
import { change, overrideOf, subscription } from "@/test/support/changes";
import { cluster, countsOf, manifest, MemoryHub } from "@/test/support/memory-hub";
import { dynamic, inventory, needing, node, WEB } from "@/test/support/placing";

const nodes = (count: number, allocatable: object, fields?: object) =>
  Array.from({ length: count }, (_, index) => node(`n${index}`, allocatable, fields));

function hubWith(web: object, ...fleet: object[]) {
  const hub = new MemoryHub(manifest(web), ...fleet);
  hub.subscribe({ feeds: [feedOf(web)], subscribers: [{ clusterAffinity: {} }], ...dynamic() });
  return hub;
}

function roomFor(pod: object, ...all: object[]) {
  return countsOf(
    hubWith(needing("web", 1000, { cpu: 1 }, pod), cluster("a"), inventory("a", all)).plan(),
  ).a;
}

test("one large pod goes where a node holds it, not where the total is larger", () => {
  const fleet = [
    cluster("a"),
    inventory("a", nodes(10, { cpu: "8" })),
    cluster("b"),
    inventory("b", nodes(2, { cpu: "16" })),
  ];
  const hub = hubWith(needing("web", 1, { cpu: 12 }), ...fleet);
  const plan = hub.plan();
  expect(countsOf(plan)).toEqual({ a: 0, b: 1 });
  expect(new Explainer(hub.state, plan).summaryOf(plan.targets[0].cluster)).toBe(
    "It has no replica of web. No node fits a replica, by cpu: one needs 12, and the most that a node has free is 8.",
  );
});

const container = (requests: object, fields = {}) => ({
  name: "c",
  resources: { requests },
  ...fields,
});
const FOUR = { cpu: "4", memory: "4Gi" };
const affinity = (...nodeSelectorTerms: object[]) => ({
  affinity: {
    nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } },
  },
});
const having = (key: string, operator: string, ...values: string[]) => ({
  matchExpressions: [{ key, operator, values }],
});
const apart = (topologyKey: string, app = "web") => ({
  affinity: {
    podAntiAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: [
        { topologyKey, labelSelector: { matchLabels: { app } } },
      ],
    },
  },
});
const TAINTED = { taints: [{ key: "gpu", effect: "NoSchedule" }] };
const ZONED = [
  node("a", FOUR, { labels: { zone: "1", size: "8" } }),
  node("b", FOUR, { labels: { zone: "1" } }),
  node("c", FOUR, { labels: { zone: "2", size: "2" } }),
];

test.each([
  ["half a CPU free on ten nodes", {}, nodes(10, FOUR, { requested: { cpu: "3500m" } }), 0],
  ["an overcommitted node", {}, [node("a", FOUR, { requested: { cpu: "9" } }), node("b", FOUR)], 4],
  [
    "the scarcest resource",
    { containers: [container({ cpu: "100m", memory: "1.5Gi" })] },
    nodes(2, FOUR),
    4,
  ],
  [
    "a limit without a request",
    { containers: [{ name: "c", resources: { limits: { cpu: 2 } } }] },
    nodes(1, FOUR),
    2,
  ],
  ["a large init container", { initContainers: [container({ cpu: 3 })] }, nodes(2, FOUR), 2],
  [
    "a sidecar",
    { initContainers: [container({ cpu: 1 }, { restartPolicy: "Always" })] },
    nodes(1, FOUR),
    2,
  ],
  ["overhead", { overhead: { cpu: "500m" } }, nodes(1, FOUR), 2],
  [
    "an extended resource",
    { containers: [container({ "example.com/gpu": 2 })] },
    [node("a", { "example.com/gpu": "5" }), node("b", FOUR)],
    2,
  ],
  [
    "pod slots",
    { containers: [container({})] },
    nodes(2, { pods: "10" }, { requested: { pods: "7" } }),
    6,
  ],
  ["a node selector", { nodeSelector: { zone: "1" } }, ZONED, 8],
  [
    "required affinity, of which one term will do",
    affinity(having("size", "Gt", "4"), having("zone", "NotIn", "1")),
    ZONED,
    8,
  ],
  [
    "affinity to a node's name",
    affinity({ matchFields: [{ key: "metadata.name", operator: "In", values: ["b"] }] }),
    ZONED,
    4,
  ],
  ["an empty affinity term", affinity({}), ZONED, 0],
  [
    "a taint",
    {},
    [
      node("a", FOUR, TAINTED),
      node("b", FOUR, { taints: [{ key: "old", effect: "PreferNoSchedule" }] }),
    ],
    4,
  ],
  [
    "a tolerated taint",
    { tolerations: [{ key: "gpu", operator: "Exists" }] },
    nodes(2, FOUR, TAINTED),
    8,
  ],
  [
    "cordoned and unready nodes",
    {},
    [
      node("a", FOUR, { unschedulable: true }),
      node("b", FOUR, { ready: "Unknown" }),
      node("c", FOUR),
    ],
    4,
  ],
  ["a host port", { containers: [container({}, { ports: [{ hostPort: 80 }] })] }, ZONED, 3],
  ["anti-affinity to itself, by node", apart("kubernetes.io/hostname"), ZONED, 3],
  ["anti-affinity to itself, by zone", apart("zone"), ZONED, 2],
])("room allows for %s", (_, pod, all, room) => {
  expect(roomFor(pod, ...all)).toBe(room);
});

test("rules about other pods are not counted, and that is said", () => {
  const hub = hubWith(
    needing("web", 1, { cpu: 1 }, apart("zone", "db")),
    cluster("a"),
    inventory("a", ZONED),
  );
  expect(hub.plan().warnings).toMatchObject([
    { message: expect.stringContaining("Fewer replicas may fit") },
  ]);
});

test("a cluster without an inventory is one node of its allocatable size", () => {
  const sized = { ...cluster("a"), status: { ...cluster("a").status, allocatable: { cpu: "5" } } };
  expect(countsOf(hubWith(needing("web", 9, { cpu: 2 }), sized).plan())).toEqual({ a: 2 });
});

test("a promise ends when the inventory shows the pods, so none is counted twice", () => {
  const hub = hubWith(
    needing("web", 3, { cpu: 1 }),
    cluster("a"),
    inventory("a", nodes(1, { cpu: "10" })),
  );
  hub.settle();
  hub.put(manifest(needing("web", 99, { cpu: 1 })));
  for (const scheduled of [0, 2, 3]) {
    hub.put(
      inventory("a", nodes(1, { cpu: "10" }, { requested: { cpu: `${scheduled}` } }), {
        "apps/Deployment/shop/web": scheduled,
      }),
    );
    expect(countsOf(hub.plan())).toEqual({ a: 10 });
  }
});

function forecastOf(objects: object[], ...fleet: object[]) {
  const { state } = new MemoryHub(...fleet);
  const draft = afterWrites(
    state,
    writesToApply(state, readInput(change(objects).files, "default")),
  );
  return forecast(draft, draft.subscriptions.all()).subscriptions.map(({ plan }) => countsOf(plan));
}

test("Subscriptions that are placed together are not promised the same room, and priority goes first", () => {
  const [api, web, job] = ["api", "web", "job"].map((name) => needing(name, 4, { cpu: 1 }));
  const apps = [
    subscription("shop", "api", [api], dynamic()),
    subscription("shop", "web", [web], { ...dynamic(), priority: 1 }),
    subscription("shop", "whole", [job]),
  ];
  const expected = [{ a: 2 }, { a: 4 }, { a: undefined }];
  for (const order of [apps, apps.toReversed()]) {
    expect(
      forecastOf([api, web, job, ...order], cluster("a"), inventory("a", nodes(1, { cpu: "10" }))),
    ).toEqual(expected);
  }
});

test("room is counted for the pod that a cluster's overrides make", () => {
  const web = needing("web", 99, { cpu: 1 });
  const larger = overrideOf(
    "larger",
    web,
    [{ op: "replace", path: "/spec/template/spec/containers/0/resources/requests/cpu", value: 4 }],
    { namespace: "b" },
  );
  const fleet = ["a", "b"].flatMap((name) => [
    cluster(name),
    inventory(name, nodes(1, { cpu: "8" })),
  ]);
  expect(
    forecastOf([web, larger, subscription("shop", "web", [web], dynamic())], ...fleet),
  ).toEqual([{ a: 8, b: 2 }]);
});

test("a cluster that is taken out keeps its replicas while they fit nowhere else", () => {
  const fleet = ["a", "b"].flatMap((name) => [
    cluster(name, { name }),
    inventory(name, nodes(1, { cpu: "4" })),
  ]);
  const hub = hubWith(needing("web", 8, { cpu: 1 }), ...fleet);
  hub.settle();
  hub.subscribe({ subscribers: [{ clusterAffinity: { matchLabels: { name: "a" } } }] });
  expect([hub.plan().unplaced.get(WEB), [...planHandover(hub.plan()).giving]]).toEqual([
    4,
    ["b/b"],
  ]);
});
