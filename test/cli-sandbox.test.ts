import { existsSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { berth, ROOT, watchOutput } from "./support/cli";
import { serversOf, survivorsOf } from "./support/processes";

const home = mkdtempSync(join(tmpdir(), "berth-data-"));
const dir = join(home, "berth", "sandbox");
const readyFile = join(dir, "ready.json");
afterAll(() => rmSync(home, { recursive: true }));

const SMALL = ["--members", "1", "--port", "0"];
const readReady = () => JSON.parse(readFileSync(readyFile, "utf8"));

function follow(child) {
  onTestFinished(async () => {
    child.kill("SIGTERM");
    await child;
  });
  return watchOutput(child);
}

async function read(path, { url, token }) {
  const response = await fetch(url + path, { headers: { authorization: `Bearer ${token}` } });
  return response.json();
}

test("a signal during the start stops every server", async () => {
  const child = berth(["sandbox", "--dir", dir, ...SMALL]);
  follow(child);
  const servers = await vi.waitUntil(async () => {
    const running = (await serversOf(child.pid)).filter(
      ({ command }) => !/--version/.test(command),
    );
    return running.length >= 2 && running;
  });
  child.kill("SIGINT");
  expect((await child).exitCode).toBe(0);
  await expect.poll(() => survivorsOf(servers)).toEqual([]);
  expect(existsSync(readyFile)).toBe(false);
});

let first;
let firstCharts;
const chartsIn = (output) => /Charts +(http\S+)/.exec(output.text())[1];

test("a bare berth is ready with its demo, two users and a kubectl command", async () => {
  const child = berth(SMALL, { env: { XDG_DATA_HOME: home } });
  const output = follow(child);
  const [, command] = await output.until(/kubectl {2,}(.*)\n[^]*Ctrl-C/);
  first = readReady();
  firstCharts = chartsIn(output);
  expect(output.text()).toContain(`${first.url}/?token=${first.token}`);
  expect(statSync(readyFile).mode & 0o077).toBe(0);

  expect(await read("/api/session", first)).toMatchObject({ user: "admin", waiting: 1 });
  expect((await read("/api/session", { ...first, token: first.reviewerToken })).user).toBe(
    "reviewer",
  );
  expect((await read("/api/clusters", first)).items).toMatchObject([{ health: "Ready" }]);
  await expect
    .poll(async () => (await read("/api/subscriptions?health=Ready", first)).total)
    .toBe(10);
  expect((await execa("sh", ["-c", command], { env: { KUBECACHEDIR: home } })).stdout).toContain(
    "storefront",
  );

  const second = await berth(["sandbox", "--dir", dir, ...SMALL]);
  expect([second.exitCode, second.stderr]).toEqual([1, expect.stringContaining("already running")]);
  expect(readReady()).toEqual(first);

  await berth(["delete", "sub/search/search", "--kubeconfig", join(dir, "kubeconfig")]);
  const servers = await serversOf(child.pid);
  child.kill("SIGTERM");
  expect((await child).exitCode).toBe(0);
  await expect.poll(() => survivorsOf(servers)).toEqual([]);
  expect(existsSync(readyFile)).toBe(false);
});

test("npm start keeps the tokens and the user's changes, adds simulated clusters, and passes a signal on", async () => {
  writeFileSync(readyFile, "left by a killed run");
  const args = ["start", "--ignore-scripts", "--", "--dir", dir, "--simulate", "2", ...SMALL];
  const child = execa("npm", args, { cwd: ROOT, reject: false });
  const output = follow(child);
  await output.until(/Starting a hub/);
  expect(existsSync(readyFile)).toBe(false);

  await output.until(/Ctrl-C/);
  const ready = readReady();
  expect(ready).toMatchObject({ token: first.token, reviewerToken: first.reviewerToken });
  await expect.poll(async () => (await read("/api/subscriptions", ready)).total).toBe(9);
  expect(chartsIn(output)).toBe(firstCharts);
  await expect
    .poll(() => read("/api/subscriptions/platform/logging", ready))
    .toMatchObject({ clusters: { Ready: 3 } });
  expect(await read("/api/clusters/sim-0002/sim-0002", ready)).toMatchObject({
    health: "Ready",
    simulatedAgent: true,
    labels: { "berth.dev/simulated": "agent" },
  });

  child.kill("SIGTERM");
  await child;
  expect(existsSync(readyFile)).toBe(false);
  await expect(read("/api/session", ready)).rejects.toThrow();
});

test("--empty leaves the demo out, and an uncaught error ends the process", async () => {
  const other = join(home, "empty");
  // Stands in for a bug in a controller, at a moment that the test picks.
  const bug = 'process.on("SIGUSR2", () => Promise.reject(new Error("a controller broke")))';
  const env = { NODE_OPTIONS: `--import data:text/javascript,${encodeURIComponent(bug)}` };
  const child = berth(["sandbox", "--dir", other, "--empty", ...SMALL], { env });
  await follow(child).until(/Ctrl-C/);
  const ready = JSON.parse(readFileSync(join(other, "ready.json"), "utf8"));
  expect((await read("/api/feeds", ready)).total).toBe(0);

  const servers = await serversOf(child.pid);
  process.kill(child.pid, "SIGUSR2");
  expect(await child).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("a controller broke"),
  });
  await expect.poll(() => survivorsOf(servers)).toEqual([]);
});
