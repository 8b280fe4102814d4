import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import which from "which";
import { subscriptions } from "@/lib/model/resources";
import { BERTH, berth, ROOT, startServe, watchOutput } from "./support/cli";
import { fleet, uniqueName } from "./support/fleet";
import { deployments } from "./support/objects";

const env = { KUBECONFIG: fleet.kubeconfig };
const run = (args, input) => berth(args, { env, input });
const json = async (...args) => JSON.parse((await run([...args, "-o", "json"])).stdout);

const example = (file, name) =>
  readFileSync(join(ROOT, "examples/quickstart", file), "utf8").replaceAll("hello", name);
const onMember = (name) => fleet.members[0].get(deployments, { namespace: "default", name });
const onHub = (name) => fleet.hub.get(subscriptions, { namespace: "default", name });
const imageOf = async (name) => (await onMember(name))?.spec.template.spec.containers[0].image;

let server;
beforeAll(async () => {
  server = await startServe(fleet.kubeconfig);
  await vi.waitUntil(async () => {
    const { clusters } = await json("status");
    return clusters.filter(
      ({ name, health }) => /^member-[12]$/.test(name) && health === "Ready",
    )[1];
  });
});
afterAll(() => server.stop());

test("install on a hub finds nothing to do", async () => {
  expect((await run(["install"])).stdout).toContain("is up to date");
  expect((await json("install")).objects).toContainEqual({
    kind: "Hub",
    name: "hub",
    action: "Unchanged",
  });
});

test.each([
  [["status", "--context", "member-1"], 1, /not a Berth hub.*berth install/],
  [["serve", "--context", "member-1", "--port", "0"], 1, /not a Berth hub/],
  [["status", "--context", "nope"], 1, /no context "nope"/],
  [["status", "--kubeconfig", "nowhere"], 1, /Cannot use the kubeconfig/],
  [["status", "nope"], 1, /nope/],
  [["approve", "glob/nope"], 1, /nope/],
  [["approve", "sub/nope"], 2, /Only a Globalization/],
  [["delete"], 2, /Name what to delete/],
  [["delete", "nope"], 2, /KIND\/NAME/],
  [["delete", "desc/nope"], 2, /Berth looks after/],
  [["delete", "cm/nope"], 1, /No feed cm\/nope/],
])("%j exits with %i and says why", async (args, status, message) => {
  const { exitCode, stderr } = await run(args);
  expect([exitCode, stderr]).toEqual([status, expect.stringMatching(message)]);
});

test("serve refuses a port that is taken, and a weak token", async () => {
  const taken = await run(["serve", "--port", new URL(server.url).port]);
  expect([taken.exitCode, taken.stderr]).toEqual([1, expect.stringContaining("is in use")]);
  expect((await berth(["serve"], { env: { ...env, BERTH_TOKEN: "short" } })).exitCode).toBe(2);
});

test("one bad document keeps all the others from being written", async () => {
  const name = uniqueName();
  const { exitCode, stderr } = await run(
    ["apply", "-f", "-"],
    `${example("app.yaml", name)}---\na: [`,
  );
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/^<stdin>:\d+:\d+: /)]);
  expect(await onHub(name)).toBeUndefined();
});

test("a plan with problems is applied, but exits with 1", async () => {
  const name = uniqueName();
  const { exitCode, stdout } = await run(
    ["apply", "-f", "-"],
    example("app.yaml", name).split("---")[2],
  );
  expect([exitCode, stdout]).toEqual([1, expect.stringContaining("Problem")]);
  expect(await onHub(name)).toBeDefined();
  expect((await run(["delete", `subs/${name}`])).exitCode).toBe(0);
});

describe("the life of an app", () => {
  const name = uniqueName("app");
  const [app, override] = [example("app.yaml", name), example("override.yaml", name)];
  const target = `glob/${name}-image`;

  test("plan writes nothing, and apply delivers what it showed", async () => {
    const planned = await run(["plan", "-f", "-"], app);
    expect(planned.stdout).toMatch(/member-1 .* × 4/);
    expect(await onHub(name)).toBeUndefined();

    const applied = await run(["apply", "-f", "-"], app);
    expect([applied.exitCode, applied.stdout]).toEqual([
      0,
      expect.stringContaining(planned.stdout),
    ]);
    expect(applied.stdout).toContain(`Subscription default/${name} created`);
    await expect.poll(async () => (await onMember(name))?.spec.replicas).toBe(4);

    const { results } = JSON.parse((await run(["apply", "-f", "-", "-o", "json"], app)).stdout);
    expect(results.map(({ action }) => action)).toEqual(["Unchanged", "Unchanged", "Unchanged"]);
  });

  test("status shows it, in the fleet and by itself", async () => {
    await expect.poll(async () => (await json("status", `sub/${name}`)).health).toBe("Ready");
    expect((await run(["status"])).stdout).toMatch(
      new RegExp(`default/${name} +Ready +Static +2/2 +6/6`),
    );
    expect((await run(["status", name])).stdout).toMatch(
      /member-2 +Deployment \S+ +Ready +2\/2 +nginx:1\.27/,
    );
  });

  test("a rejected revision stays rejected", async () => {
    const applied = await run(["apply", "-f", "-"], override.replace("1.28", "0.1"));
    expect(applied.stdout).toContain("waits for an approval");
    expect(await json("reject", target, "--reason", "Too old")).toMatchObject({
      decided: [{ state: "Rejected" }],
    });
    const late = await run(["approve", target]);
    expect([late.exitCode, late.stderr]).toEqual([1, expect.stringContaining("is not waiting")]);
    expect(await imageOf(name)).toBe("nginx:1.27");
  });

  test("approve releases the revision that was insisted on, and no other", async () => {
    await run(["apply", "-f", "-"], override);
    const stale = await run(["approve", target, "--revision", "1"]);
    expect([stale.exitCode, stale.stderr]).toEqual([1, expect.stringContaining("is 2, not 1")]);

    const { exitCode, stdout } = await run([
      "approve",
      target,
      "--revision",
      "2",
      "--context",
      "reviewer",
    ]);
    expect([exitCode, stdout]).toEqual([
      0,
      expect.stringMatching(/\+ +image: nginx:1\.28.*by reviewer/s),
    ]);
    await expect.poll(() => imageOf(name)).toBe("nginx:1.28");
  });

  test("delete shows what leaves, and takes files or names", async () => {
    const { exitCode, stdout } = await run([
      "delete",
      `sub/${name}`,
      `deploy/${name}`,
      `services/default/${name}`,
    ]);
    expect([exitCode, stdout]).toEqual([
      0,
      expect.stringMatching(/Delete Deployment \S+ on member-1, member-2/),
    ]);
    await expect.poll(() => onMember(name)).toBeUndefined();

    expect((await run(["delete", "-f", "-"], override)).stdout).toContain("-image deleted");
    await expect.poll(async () => (await run(["delete", target])).exitCode).toBe(1);
    expect((await run(["delete", target, "--ignore-not-found"])).exitCode).toBe(0);
  });
});

// util-linux's `script` lends the command a terminal.
describe.runIf(process.platform === "linux" && which.sync("script", { nothrow: true }))(
  "on a terminal",
  () => {
    const scratch = mkdtempSync(join(tmpdir(), "berth-cli-"));
    afterAll(() => rmSync(scratch, { recursive: true }));

    test("apply asks first, and asks again if the hub changes meanwhile", async () => {
      const name = uniqueName();
      const file = join(scratch, "app.yaml");
      const [deployment] = example("app.yaml", name).split("---");
      writeFileSync(file, deployment);
      const command = `"${process.execPath}" "${BERTH}" apply -f "${file}"`;
      const child = execa("script", ["-qec", command, "/dev/null"], { env, reject: false });
      const output = watchOutput(child);

      await output.until(/Apply this\? \[y\/N\]/);
      await run(["apply", "-f", "-"], deployment.replace("replicas: 6", "replicas: 5"));
      child.stdin.write("y\n");
      await output.until(/has changed since.*replicas: 5.*Apply this\?/s);
      child.stdin.write("n\n");
      expect((await child).exitCode).toBe(1);
      expect((await run(["plan", "-f", file])).stdout).toMatch(/- +replicas: 5/);
      await run(["delete", "-f", file]);
    });
  },
);
