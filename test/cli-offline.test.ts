import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { berth, ROOT } from "./support/cli";
import { OUTSIZED } from "./support/outsized";

const CLUSTERS = "examples/offline/clusters.yaml";
const APP = "examples/quickstart/app.yaml";
const app = readFileSync(join(ROOT, APP), "utf8");

const scratch = mkdtempSync(join(tmpdir(), "berth-cli-"));
afterAll(() => rmSync(scratch, { recursive: true }));

function file(name, content) {
  const path = join(scratch, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

const plan = (args, options) => berth(["plan", "--offline", "-f", CLUSTERS, ...args], options);

test("help exits with 0, and lists the commands", async () => {
  expect(await berth(["--help"])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/^ {2}plan +Show/m),
  });
});

test("a plan shows the split, who is left out, and the objects", async () => {
  const { exitCode, stdout } = await plan(["-f", APP]);
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(
    /Added +member-1 +hello × 4\n.*Added +member-2 +hello × 2\n.*Excluded +member-3/,
  );
  expect(stdout).toMatch(/\+ +image: nginx:1\.27/);
  expect(stdout).toMatch(/Plan: 2 clusters change \(2 added\)\.$/);
  expect(stdout).not.toContain("\x1b");
  expect((await plan(["-f", APP, "--summary"])).stdout).not.toContain("nginx");
});

test("as JSON, it has the objects after overrides, and a summary has none", async () => {
  const key = "apps/v1/Deployment/default/hello";
  const clustersOf = async (...args) => {
    const { stdout } = await plan(["-f", "examples/quickstart", "-o", "json", ...args]);
    return JSON.parse(stdout).subscriptions[0].clusters;
  };
  const clusters = await clustersOf();
  expect(clusters).toMatchObject([
    { name: "member-1", replicas: { [key]: 4 } },
    { name: "member-2", replicas: { [key]: 2 } },
  ]);
  expect(JSON.stringify(clusters[0].objects)).toContain("nginx:1.28");
  expect((await clustersOf("--summary"))[0]).not.toHaveProperty("objects");
});

test("the demo plans without a problem, and without showing its Secret", async () => {
  for (const format of ["text", "json"]) {
    const { exitCode, stdout } = await plan([
      "-f",
      "examples/demo",
      "examples/demo-waiting",
      "-o",
      format,
    ]);
    expect([exitCode, stdout]).toEqual([0, expect.stringContaining("GATEWAY_KEY")]);
    expect(stdout).not.toMatch(new RegExp(`made-up|${btoa("made-up-f")}`));
  }
});

test("standard input and a tree of folders give the same plan as a file", async () => {
  app.split("---\n").forEach((text, at) => file(`tree/${"deeper/".repeat(at)}part.yml`, text));
  file("tree/README.md", "Not read.");
  file("tree/.github/workflow.yaml", "not: read");
  const { stdout } = await plan(["-f", APP]);
  expect((await plan(["-f", "-"], { input: app })).stdout).toBe(stdout);
  expect((await plan(["-f", join(scratch, "tree")])).stdout).toBe(stdout);
});

test("an empty file among others is pointed out", async () => {
  const { exitCode, stderr } = await plan(["-f", APP, "-f", file("an export.yaml", "")]);
  expect([exitCode, stderr]).toEqual([0, expect.stringContaining("an export.yaml is empty")]);
});

test("-n fills in a missing namespace, before or after the command", async () => {
  const input = app.replace(/^ {2}namespace: default\n/gm, "").replaceAll(": default", ": team");
  const args = ["plan", "--offline", "-f", CLUSTERS, "-f", "-"];
  for (const line of [
    ["-n", "team", ...args],
    [...args, "-n", "team"],
  ]) {
    const { exitCode, stdout } = await berth(line, { input });
    expect([exitCode, stdout]).toEqual([0, expect.stringContaining("Subscription team/hello")]);
  }
});

test("a plan with a problem exits with 1, and is still printed", async () => {
  const { exitCode, stdout } = await plan(["-f", "-", "-o", "json"], {
    input: app.split("---\n")[2],
  });
  expect(exitCode).toBe(1);
  expect(JSON.stringify(JSON.parse(stdout).subscriptions[0].problems)).toContain("hello");
});

test("a patch that cannot apply is reported with its file and line", async () => {
  const override = readFileSync(join(ROOT, "examples/quickstart/override.yaml"), "utf8");
  const broken = file("broken.yaml", override.replace("containers/0", "containers/7"));
  const { exitCode, stdout } = await plan(["-f", APP, "-f", broken]);
  expect([exitCode, stdout]).toEqual([
    1,
    expect.stringMatching(/broken\.yaml:\d+:\d+: .*containers\/7/),
  ]);
});

test.each([
  [
    "a misspelt field",
    () => ["-f", file("a.yaml", app.replace("weight", "wieght"))],
    /a\.yaml:\d+:7: .*"weight"\?/,
  ],
  ["a missing file", () => ["-f", "nowhere.yaml"], /nowhere\.yaml: no such file/],
  ["a folder without manifests", () => ["-f", "scripts"], /holds no \.yaml/],
  ["UTF-16", () => ["-f", file("b.yaml", Buffer.from(`\ufeff${app}`, "utf16le"))], /not UTF-8/],
  ["too much", () => ["-f", file("c.yaml", " ".repeat(2 ** 25))], /limit of 32 MiB/],
  ["an unknown flag", () => ["--ofline"], /unknown option/],
  ["an unknown format", () => ["-o", "xml"], /Allowed choices/],
])("%s exits with 2, and prints nothing on standard output", async (_, args, message) => {
  const { exitCode, stdout, stderr } = await plan(args());
  expect([exitCode, stdout, stderr]).toEqual([2, "", expect.stringMatching(message)]);
});

test("a broken kubeconfig is reported without its credentials", async () => {
  const kubeconfig = file("kubeconfig", "users:\n- user:\n    token: *hunter2\n");
  const { exitCode, stderr } = await berth(["status", "--kubeconfig", kubeconfig]);
  expect(exitCode).toBe(1);
  expect(stderr).toBe("error: Cannot use the kubeconfig: Line 3 is not valid YAML.");
});

test("control characters in a file never reach the terminal", async () => {
  const input = app.replace("nginx:1.27", '"a\\e[2J\\x9b\\u202eb"');
  for (const format of ["text", "json"]) {
    const { stdout } = await plan(["-f", "-", "-o", format], { input });
    expect(stdout).toContain("a\\u001b[2J\\u009b\\u202eb");
  }
});

test.each(OUTSIZED)("%s: refused within a heap of 512 MB", async (_, text, message) => {
  const env = { NODE_OPTIONS: "--max-old-space-size=512" };
  const { exitCode, stderr } = await berth(["plan", "--offline", "-f", file("big.yaml", text())], {
    env,
  });
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(message)]);
});
