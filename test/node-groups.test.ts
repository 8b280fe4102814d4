import { expect, onTestFinished, test } from "vitest";
import { nodes, pods } from "@/lib/model/core-resources";
import { GROUP_FINALIZERS, GROUP_PREFIX, PROTECTED_NODE } from "@/lib/model/node-marks";
import { nodeAssignmentGroups } from "@/lib/model/resources";
import { toYaml } from "@/lib/model/yaml-write";
import { previewChange } from "@/lib/service/changes";
import { previewPolicy, writePolicy } from "@/lib/service/member-policies";
import { getGroup } from "@/lib/service/node-groups";
import { planOnline } from "@/lib/service/plan";
import { App } from "./support/app";
import { change } from "./support/changes";
import { clientOf, on, proxyMember } from "./support/clusters";
import { useControllers } from "./support/controllers";
import { createNamespace, uniqueName } from "./support/fleet";
import { groupOn, marksOn, nodeGroup, putGroup, removeGroup } from "./support/node-groups";
import { configMap, deployment } from "./support/objects";
import { inventoryOn } from "./support/pod-rules";
import { failureOf, useService } from "./support/service";

const controllers = useControllers({ packLeftSettleMs: 500 });
const { as } = useService(controllers);
const member = clientOf(1);
const CLUSTER = { namespace: "member-1", name: "member-1" };

const nodeNames = async () => (await member.list(nodes)).items.map(({ metadata }) => metadata.name);
const patchNode = (name: string, patch: object) => member.mergePatch(nodes, { name }, patch);
const jobs = { name: "jobs", numDesired: 1, mode: "LabelAndTaint" };
const rest = { name: "rest" };

test("a group shares nodes out, follows edits, nodes and meddling, and cleans up", async () => {
  const name = uniqueName("roles");
  const marks = () => marksOn(name);
  const [first, second] = await nodeNames();
  const foreign = { key: "example.com/own", effect: "PreferNoSchedule" };
  await patchNode(first, { spec: { taints: [foreign] } });
  onTestFinished(() =>
    patchNode(first, {
      metadata: { labels: { [PROTECTED_NODE]: null } },
      spec: { taints: null },
    }).then(),
  );

  const assignments = [jobs, { name: "web", percentDesired: 50 }, { name: "none" }];
  await putGroup(nodeGroup(name, { assignments, defaultAssignment: rest }), {
    numMatched: 4,
    assignmentStates: [1, 2, 0, 1].map((numAssigned) => ({ numAssigned, satisfied: true })),
  });
  expect(await marks()).toEqual(["jobs NoSchedule", "web", "web", "rest"]);
  expect((await member.get(nodeAssignmentGroups, { name }))!.metadata.finalizers).toEqual(
    GROUP_FINALIZERS,
  );

  await patchNode(first, { spec: { taints: [foreign] } });
  await patchNode(second, { metadata: { labels: { [GROUP_PREFIX + name]: "made-up" } } });
  await expect.poll(marks).toEqual(["jobs NoSchedule", "web", "web", "rest"]);

  const joiner = { apiVersion: "v1", kind: "Node", metadata: { name: "a-joiner" } };
  await member.create(nodes, joiner);
  onTestFinished(() => member.delete(nodes, joiner.metadata));
  await expect.poll(marks).toEqual(["rest", "jobs NoSchedule", "web", "web", "rest"]);
  await member.delete(nodes, joiner.metadata);

  await patchNode(first, { metadata: { labels: { [PROTECTED_NODE]: "true" } } });
  await expect.poll(marks).toEqual(["", "jobs NoSchedule", "web", "rest"]);

  const greedy = { ...jobs, numDesired: 4, mode: "LabelOnly" };
  await putGroup(nodeGroup(name, { assignments: [greedy, assignments[1]] }), {
    state: "NotSatisfied",
    message: "jobs has 3 of 4 nodes. web has 0 of 1 node.",
  });
  expect(await marks()).toEqual(["", "jobs", "jobs", "jobs"]);

  await removeGroup(name);
  expect(await marks()).toEqual(["", "", "", ""]);
  expect((await member.get(nodes, { name: first }))!.spec).toMatchObject({ taints: [foreign] });
});

test("a node that cannot be written shows as an error, holds the group's deletion, and is cleared even if that is forced", async () => {
  const proxy = await proxyMember(1);
  const name = uniqueName("roles");
  await putGroup(nodeGroup(name, { assignments: [jobs] }));
  proxy.fail(({ method, path }) =>
    method === "PATCH" && path.includes("/nodes/") ? 500 : undefined,
  );
  await member.delete(nodeAssignmentGroups, { name });
  await expect
    .poll(() => groupOn(1, name))
    .toMatchObject({
      deleting: true,
      status: { state: "Error", message: expect.stringContaining("500") },
    });
  expect(await marksOn(name)).toEqual(["jobs NoSchedule", "", "", ""]);
  await member.mergePatch(nodeAssignmentGroups, { name }, { metadata: { finalizers: [] } });
  await expect.poll(() => groupOn(1, name)).toBeUndefined();
  proxy.heal();
  await expect.poll(() => marksOn(name)).toEqual(["", "", "", ""]);
});

test("a member whose token has no rights for node policies gets its apps, and says why it has no groups", async () => {
  const proxy = await proxyMember(1);
  const forbidden = /leases|webhookconfigurations|kube-valet\.io|multiarch\.openshift\.io/;
  proxy.fail(({ path }) => (forbidden.test(path) ? 403 : undefined));
  await controllers.start();
  const app = await App.create();
  await app.deliver([configMap(app.space, "plain")], { subscribers: [on(1)] });
  await app.ready();
  await expect
    .poll(async () => (await inventoryOn(1))?.unserved)
    .toContainEqual({ kind: nodeAssignmentGroups.kind, message: expect.stringContaining("403") });
  proxy.heal();
  await expect.poll(async () => (await inventoryOn(1))?.unserved).toBeUndefined();
});

test("under PackLeft the scheduler fills one node before the next, and emptied nodes close again", async () => {
  const name = uniqueName("pack");
  const namespace = await createNamespace(member, "pack");
  // Whatever earlier tests have left running is small beside this threshold and these pods.
  await putGroup(
    nodeGroup(name, { defaultAssignment: { name: "all", schedulingMode: "PackLeft" } }),
  );
  const states = async () => (await marksOn(name)).sort();
  const atRest = [
    "all Avoid PreferNoSchedule",
    "all Deny NoSchedule",
    "all Deny NoSchedule",
    "all Use",
  ];
  await expect.poll(states).toEqual(atRest);

  const landings: string[] = [];
  onTestFinished(() =>
    Promise.all(landings.map((_, n) => member.delete(pods, { namespace, name: `p${n}` }))).then(),
  );
  for (let n = 0; n < 7; n++) {
    const containers = [{ name: "app", image: "app", resources: { requests: { cpu: "5" } } }];
    const metadata = { namespace, name: `p${n}` };
    await expect
      .poll(() =>
        member.apply(pods, { apiVersion: "v1", kind: "Pod", metadata, spec: { containers } }),
      )
      .toBeDefined();
    await expect
      .poll(async () => (landings[n] = (await member.get(pods, metadata))!.spec.nodeName))
      .toBeDefined();
    // Three fill a node. The next pod must find the buffer that follows from this one.
    if (n === 5)
      await expect
        .poll(async () => (await states()).filter((each) => each === "all Use"))
        .toHaveLength(2);
  }
  const [a, b, c] = new Set(landings);
  expect(landings).toEqual([a, a, a, b, b, b, c]);

  for (const n of landings.keys()) await member.delete(pods, { namespace, name: `p${n}` });
  await expect.poll(states).toEqual(atRest);
});

test("pods that are too large for the open nodes, which are not yet full, get a closed one", async () => {
  await putGroup(
    nodeGroup(uniqueName("pack"), {
      defaultAssignment: { name: "all", schedulingMode: "PackLeft" },
    }),
  );
  const app = await App.create();
  const containers = [{ name: "large", image: "large", resources: { requests: { cpu: "9" } } }];
  await app.deliver([deployment(app.space, "large", 4, { containers })], { subscribers: [on(1)] });
  await app.ready();
});

test("a preview names the nodes that change and the pods that a taint evicts, and is right", async () => {
  const app = await App.create();
  const name = uniqueName("roles");
  const [first] = await nodeNames();
  const pinned = (podName: string, tolerations: object[] = []) =>
    deployment(app.space, podName, 1, {
      nodeSelector: { "kubernetes.io/hostname": first },
      tolerations,
    });
  const workloads = [pinned("evicted"), pinned("tolerant", [{ operator: "Exists" }])];
  await app.deliver(
    [nodeGroup(name, { assignments: [{ ...jobs, mode: "LabelOnly" }] }), ...workloads],
    { subscribers: [on(1)] },
  );
  await app.ready();
  await expect
    .poll(() => getGroup(as(), { ...CLUSTER, group: name }).assignments[0].nodes.total)
    .toBe(1);
  const running = async () =>
    (
      await member.list(pods, { namespace: app.space, fieldSelector: `spec.nodeName=${first}` })
    ).items.map(({ metadata }) => metadata.name);
  const [evicted, tolerant] = await running();

  const edited = nodeGroup(name, {
    assignments: [{ ...jobs, numDesired: 2, taintEffect: "NoExecute" }],
  });
  const [impact] = (await planOnline(as(), change([edited]))).report.groups!.items;
  expect(impact).toMatchObject({
    cluster: "member-1",
    assignments: [{ name: "jobs", before: 1, after: 2 }],
    nodes: {
      items: [{ name: first, before: "jobs", after: "jobs (NoExecute)" }, { before: "none" }],
    },
  });
  expect(impact.evictions.items.filter(({ namespace }) => namespace === app.space)).toEqual([
    { namespace: app.space, name: evicted, node: first, afterSeconds: 0 },
  ]);
  const refusal = await failureOf(() =>
    previewPolicy(as(), { ...CLUSTER, action: "apply", yaml: toYaml(edited) }),
  );
  expect(refusal.message).toContain("would undo this");

  await app.deliver([edited, ...workloads]);
  await expect.poll(running).toEqual([tolerant]);
  await app.deliver([
    nodeGroup(name, { assignments: [{ ...jobs, numDesired: 9, mode: "LabelOnly" }] }),
  ]);
  await app.until({ health: "Failed", message: expect.stringContaining("jobs has 4 of 9 nodes") });
});

test("only a node-level object is written to one member, by its preview, and by those who may", async () => {
  const name = uniqueName("roles");
  const request = (object: object, action = "apply" as "apply" | "delete") => ({
    ...CLUSTER,
    action,
    yaml: toYaml(object),
  });
  const group = request(nodeGroup(name, { assignments: [jobs] }));
  onTestFinished(() => removeGroup(name));
  const { id, action, group: impact } = await previewPolicy(as(), group);
  expect([action, impact!.nodes.total, await marksOn(name)]).toEqual([
    "Create",
    1,
    ["", "", "", ""],
  ]);
  expect(
    await failureOf(() => writePolicy(as("reviewer"), { ...group, previewId: id })),
  ).toMatchObject({ code: "Forbidden" });
  await writePolicy(as(), { ...group, previewId: id });
  await expect.poll(() => marksOn(name)).toEqual(["jobs NoSchedule", "", "", ""]);
  expect(await failureOf(() => writePolicy(as(), { ...group, previewId: id }))).toMatchObject({
    code: "Stale",
  });
  expect(
    await failureOf(() => previewPolicy(as(), request(configMap("default", name)))),
  ).toMatchObject({ code: "BadRequest" });

  const deletion = { ...group, action: "delete" as const };
  await writePolicy(as(), { ...deletion, previewId: (await previewPolicy(as(), deletion)).id });
  await expect.poll(() => marksOn(name)).toEqual(["", "", "", ""]);
});

test.each([
  ["an unknown mode", "ok", { assignments: [{ name: "a", mode: "Taint" }] }, /mode/],
  [
    "a percentage over 100",
    "ok",
    { assignments: [{ name: "a", percentDesired: 101 }] },
    /percentDesired/,
  ],
  ["one name twice", "ok", { assignments: [rest, rest] }, /uplicate|name of its own/],
  [
    "the default's name twice",
    "ok",
    { assignments: [rest], defaultAssignment: rest },
    /name of its own/,
  ],
  ["a name that fits no label", "x".repeat(64), {}, /63/],
])("the member and the reader both refuse %s", async (_, name, spec, cause) => {
  const group = nodeGroup(name, spec);
  await expect(
    member.create(nodeAssignmentGroups, group as never, { dryRun: true }),
  ).rejects.toThrow(cause);
  expect((await failureOf(() => previewChange(as(), change([group])))).issues![0].message).toMatch(
    cause,
  );
});
