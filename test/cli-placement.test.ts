import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { feedOf } from "@/lib/model/feed";
import { berth, startServe } from "./support/cli";
import { fleet, uniqueName } from "./support/fleet";
import { deployment, deployments } from "./support/objects";
import { dynamic, spread } from "./support/placing";

const REGION = "topology.kubernetes.io/region";

const run = (args, input?) => berth(args, { env: { KUBECONFIG: fleet.kubeconfig }, input });
const json = async (...args) => JSON.parse((await run([...args, "-o", "json"])).stdout);

const name = uniqueName("web");
const web = deployment("default", name, 6, {
  containers: [{ name: "web", image: "nginx:1.27", resources: { requests: { cpu: "100m" } } }],
});

function apply(matchLabels) {
  const subscription = {
    apiVersion: "apps.clusternet.io/v1alpha1",
    kind: "Subscription",
    metadata: { name },
    spec: {
      ...dynamic({ topologySpreadConstraints: [spread(REGION)] }),
      subscribers: [{ clusterAffinity: { matchLabels } }],
      feeds: [feedOf(web)],
    },
  };
  return run(
    ["apply", "-f", "-"],
    [web, subscription].map((one) => JSON.stringify(one)).join("\n---\n"),
  );
}

function replicas() {
  const place = { namespace: "default", name };
  return Promise.all(
    fleet.members
      .slice(0, 2)
      .map(async (member) => (await member.get(deployments, place))?.spec.replicas),
  );
}

function untilReplicas(counts) {
  return vi.waitFor(async () => expect(await replicas()).toEqual(counts));
}

let server;
beforeAll(async () => {
  server = await startServe(fleet.kubeconfig);
  await apply({ [REGION]: "eu-west" });
  await untilReplicas([6, undefined]);
  await apply({ env: "prod" });
  await untilReplicas([6, 0]);
});
afterAll(async () => {
  await run(["delete", `sub/${name}`, `deploy/${name}`]);
  await untilReplicas([undefined, undefined]);
  await server.stop();
});

test.each([
  [["explain", "nope"], 1, /nope/],
  [["explain", "a/b/c/d"], 2, /NAMESPACE\/NAME/],
  [["explain", name, "--cluster", "member"], 1, /No cluster is named member\./],
  [["rebalance", "nope"], 1, /nope/],
  [["what-if"], 2, /Suppose something/],
  [["what-if", "--without", "nope"], 2, /No cluster is named nope/],
  [["what-if", "--taint", "member-1:a:Never"], 2, /--taint takes .*NoExecute/],
  [["what-if", "--label", "member-1:env"], 2, /--label takes/],
  [["what-if", "--add", "member-1:Twin"], 2, /lower-case/],
  [["what-if", "--scale", "deploy/nope=3"], 2, /No feed deploy\/nope/],
  [["what-if", "--scale", `deploy/${name}=9999999999`], 2, /--scale takes/],
  [["what-if", "--without", "twin", "--add", "member-1:twin"], 2, /No cluster is named twin/],
])("%j exits with %i and says why", async (args, status, message) => {
  const { exitCode, stderr } = await run(args);
  expect([exitCode, stderr]).toEqual([status, expect.stringMatching(message)]);
});

test("explain gives the rules, the funnel, the split and every verdict", async () => {
  const { exitCode, stdout } = await run(["explain", `sub/${name}`]);
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/Warning: .* stay until a rebalance/);
  expect(stdout).toContain("must differ by at most 1 replica");
  expect(stdout).toMatch(/Match a subscriber +2 +█+ +\d+ dropped/);
  expect(stdout).toMatch(
    /eu-west +6 +█+ +member-1\n +us-east +0 .*\n +Skew 6, over the required 1/,
  );
  expect(stdout).toMatch(/member-1 +Chosen +It has 6 of the 6 .*\n +Room for \d+ more/);
  expect(stdout).toMatch(/member-3 +Excluded .*env=staging/);
});

test("explain --cluster gives one verdict", async () => {
  const { stdout } = await run(["explain", name, "--cluster", "member-3"]);
  expect(stdout).toContain("env=staging");
  expect(stdout).not.toMatch(/member-1|Funnel/);
  expect((await json("explain", name, "--cluster", "member-2")).verdicts).toMatchObject([
    { name: "member-2", outcome: "Idle", workloads: [{ replicas: 0 }] },
  ]);
});

test.each([
  [["--without", `${REGION}=eu-west`], { "member-1": undefined, "member-2": 6 }],
  [["--taint", "member-1:why=repairs:NoExecute"], { "member-1": undefined, "member-2": 6 }],
  [["--label", "member-1:env-"], { "member-1": undefined, "member-2": 6 }],
  [
    ["--label", "member-3:env=prod", "--rebalance"],
    { "member-1": 2, "member-2": 2, "member-3": 2 },
  ],
  [
    ["--add", "member-2:twin", "--without", "env=prod", "--add", "member-3:spare"],
    { "member-1": undefined, "member-2": undefined },
  ],
  [["--scale", `deploy/${name}=12`], { "member-1": 6, "member-2": 6 }],
])("what-if %j", async (flags, expected) => {
  const { impact } = await json("what-if", ...flags);
  const { clusters } = impact.subscriptions.items.find((app) => app.name === name);
  const counts = clusters.items.map((cluster) => [cluster.name, cluster.replicas[0].after]);
  expect(Object.fromEntries(counts)).toStrictEqual(expected);
});

test("what-if calls a lost cluster lost, exits with 1 for a shortfall, and writes nothing", async () => {
  const flags = ["--without", "member-1", "--scale", `deploy/${name}=100000`];
  const { exitCode, stdout } = await run(["what-if", ...flags]);
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/Removed +member-1 .* 6 → 0\. The cluster is lost/);
  expect(stdout).toMatch(/Would no longer fit\n.*of the 100000 replicas.*Nothing was written/s);
  expect((await run(["what-if", "--label", "member-1:colour=red"])).exitCode).toBe(0);
  expect(await replicas()).toEqual([6, 0]);
});

test("rebalance shows the moves, and makes them", async () => {
  const { exitCode, stdout } = await run(["rebalance", name, "--summary"]);
  expect([exitCode, stdout]).toEqual([0, expect.stringMatching(/member-1 .* 6 → 3/)]);
  await untilReplicas([3, 3]);
  expect((await json("rebalance", `sub/${name}`)).preview.impact.reach.touched).toBe(0);
});
