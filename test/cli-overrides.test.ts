import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { feedOf } from "@/lib/model/feed";
import { globalizations } from "@/lib/model/resources";
import { berth, startServe } from "./support/cli";
import { fleet, uniqueName } from "./support/fleet";
import { deployment, deployments } from "./support/objects";

const apiVersion = "apps.clusternet.io/v1alpha1";
const IMAGE = "/spec/template/spec/containers/0/image";

const run = (args, input?) => berth(args, { env: { KUBECONFIG: fleet.kubeconfig }, input });
const json = async (...args) => JSON.parse((await run([...args, "-o", "json"])).stdout);
const apply = (...documents) =>
  run(["apply", "-f", "-"], documents.map((one) => JSON.stringify(one)).join("\n---\n"));

const name = uniqueName("web");
const web = deployment("default", name, 1, { containers: [{ name: "web", image: "nginx:1.27" }] });
const [global, local] = [`glob/${name}`, `loc/member-2/${name}`];
const explain = ["explain", name, "--feed", `deploy/${name}`];

function override(kind, namespace, value, path = IMAGE) {
  const overrides = [
    { type: "JSONPatch", value: JSON.stringify([{ op: "replace", path, value }]) },
  ];
  const spec = { overridePolicy: "ApplyLater", feed: feedOf(web), overrides };
  return { apiVersion, kind, metadata: { name, namespace }, spec };
}
const globalization = (value, path?) => override("Globalization", undefined, value, path);
const localization = (value) => override("Localization", "member-2", value);

function images() {
  const imageOn = async (member) =>
    (await member.get(deployments, web.metadata))?.spec.template.spec.containers[0].image;
  return Promise.all(fleet.members.slice(0, 2).map(imageOn));
}

/** For hooks, where `expect.poll` does not work. */
function untilImages(wanted) {
  return vi.waitFor(async () => expect(await images()).toEqual(wanted));
}

let server;
beforeAll(async () => {
  server = await startServe(fleet.kubeconfig);
  const subscribers = [{ clusterAffinity: { matchLabels: { env: "prod" } } }];
  await apply(web, {
    apiVersion,
    kind: "Subscription",
    metadata: { name },
    spec: { subscribers, feeds: [feedOf(web)] },
  });
  await untilImages(["nginx:1.27", "nginx:1.27"]);
});
afterAll(async () => {
  await run(["policy", "OnUpdate"]);
  await run(["delete", `sub/${name}`, `deploy/${name}`, global, local, "--ignore-not-found"]);
  await untilImages([undefined, undefined]);
  await server.stop();
});

test("approve --cluster releases a revision there, and leaves the rest waiting", async () => {
  await apply(globalization("nginx:global"));
  const elsewhere = await run(["approve", global, "--cluster", "member-3"]);
  expect([elsewhere.exitCode, elsewhere.stderr]).toEqual([
    1,
    expect.stringContaining("member-3 is not among"),
  ]);

  const { exitCode, stdout } = await run(["approve", "--cluster", "member-1", global]);
  expect([exitCode, stdout]).toEqual([0, expect.stringContaining("on member-1 (pods restart)")]);
  await expect.poll(images).toEqual(["nginx:global", "nginx:1.27"]);
});

test("approve takes several, and shows findings", async () => {
  await apply(localization("nginx:local"));
  const { decided, impact } = await json("approve", global, local, "--reason", "Both checked");
  expect(decided.map(({ state }) => state)).toEqual(["Released", "Released"]);
  expect(impact).toMatchObject({ restarts: true, reach: { touched: 1 } });
  await expect.poll(images).toEqual(["nginx:global", "nginx:local"]);

  await apply(localization(""));
  const { exitCode, stdout } = await run(["reject", local, "--reason", "No image"]);
  expect([exitCode, stdout]).toEqual([0, expect.stringMatching(/Finding.*image.*Required/)]);
});

test("explain --feed prints who set each line, and who lost", async () => {
  const { stdout } = await run([...explain, "--cluster", "member-2"]);
  expect(stdout).toMatch(new RegExp(`${name} #1 .*image: nginx:local`));
  expect(stdout).toMatch(/feed +kind: Deployment/);
  expect(stdout).toMatch(
    /is +nginx:local +Localization.*\n +was +nginx:global +Globalization.*\n +was +nginx:1\.27 +Feed/,
  );
  const { fields } = await json(...explain, "--cluster", "member-1");
  expect(fields).toMatchObject([
    { path: IMAGE, value: "nginx:global", replaced: [{ value: "nginx:1.27" }] },
  ]);
});

test("explain compares two clusters, and shows a field across the fleet", async () => {
  const compared = await run([...explain, "--cluster", "member-1", "--cluster", "member-2"]);
  expect(compared.stdout).toMatch(/- .*image: nginx:global\n +\+ .*image: nginx:local/);
  expect((await run(explain)).stdout).toContain(`${IMAGE}  2 values`);
  expect((await run([...explain, "--field", IMAGE])).stdout).toMatch(
    /nginx:local\n +on member-2\n +by Localization/,
  );
});

test("history lists the releases, and restore brings one back", async () => {
  expect((await run(["history", local])).stdout).toMatch(
    /2 +admin .*Rejected: No image\n.*1 +admin .*Approved: Both checked/,
  );
  await apply(globalization("nginx:next"));
  await run(["approve", global]);
  await expect.poll(images).toEqual(["nginx:next", "nginx:local"]);

  const restored = await run(["restore", global, "--revision", "1"]);
  expect([restored.exitCode, restored.stdout]).toEqual([
    0,
    expect.stringContaining("waits for an approval"),
  ]);
  await run(["approve", global, "--revision", "3"]);
  await expect.poll(images).toEqual(["nginx:global", "nginx:local"]);
  const { releases } = await json("history", global);
  expect(releases.map(({ sequence }) => sequence)).toEqual([3, 2, 1, 1]);
});

test.each([
  [["history", "glob/nope"], 1, /nope/],
  [["restore", global, "--revision", "9"], 1, /is not on the hub/],
  [["restore", global, "--revision", "3"], 1, /the current one/],
  [["approve", global, local, "--revision", "1"], 2, /for one override/],
  [["explain", name, "--field", IMAGE], 2, /needs --feed/],
  [["explain", name, "--feed", "cm/nope"], 1, /has no feed cm\/nope/],
  [["policy", "Sometimes"], 2, /OnUpdate, Required/],
])("%j exits with %i and says why", async (args, status, message) => {
  const { exitCode, stderr } = await run(args);
  expect([exitCode, stderr]).toEqual([status, expect.stringMatching(message)]);
});

test("approving a patch that cannot apply exits with 1, and the last good object stays", async () => {
  // `berth apply` would refuse it, so it comes as from a GitOps tool.
  const { overrides } = globalization(1, "/spec/nowhere/at-all").spec;
  await fleet.hub.mergePatch(globalizations, { name }, { spec: { overrides } });
  const { exitCode, stderr } = await run(["approve", global]);
  expect([exitCode, stderr]).toEqual([
    1,
    expect.stringContaining("Approved, but the plan has problems"),
  ]);
  expect(await images()).toEqual(["nginx:global", "nginx:local"]);
});

test("under the policy Required, only somebody else approves", async () => {
  expect(await json("policy")).toEqual({ policy: "OnUpdate" });
  expect((await run(["policy", "Required"])).stdout).toContain("The policy is Required");
  // It repairs the broken revision before it, whose failure is not its own.
  expect((await apply(globalization("nginx:reviewed"))).stdout).toContain(`${name} updated`);
  const own = await run(["approve", global]);
  expect([own.exitCode, own.stderr]).toEqual([1, expect.stringContaining("is your own")]);
  expect((await run(["approve", global, "--context", "reviewer"])).exitCode).toBe(0);
  await expect.poll(images).toEqual(["nginx:reviewed", "nginx:local"]);
});
