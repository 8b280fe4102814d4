import { mkdir, mkdtemp, readdir, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import which from "which";
import { programNames } from "@/lib/sandbox/programs/catalog";
import { ensurePrograms } from "@/lib/sandbox/programs/programs";
import { fleet } from "./support/fleet";
import { startMirror } from "./support/mirror";

const micromamba = await which("micromamba", { nothrow: true });
let scratch;
let mirror;

beforeAll(async () => {
  scratch = await mkdtemp(join(tmpdir(), "berth-test-"));
  mirror = await startMirror(fleet.programs, scratch);
});
beforeEach(() => void Object.assign(mirror, { fault: "none", downloads: [] }));
afterAll(async () => {
  mirror.close();
  await rm(scratch, { recursive: true, force: true });
});

/** A machine with an empty cache, and every program on its PATH but these. */
async function machineWithout(...missing) {
  const home = await mkdtemp(join(scratch, "home-"));
  const path = join(home, "path");
  await mkdir(path);
  for (const name of programNames) {
    if (!missing.includes(name)) await symlink(fleet.programs[name], join(path, name));
  }
  const env = { PATH: path, XDG_CACHE_HOME: home, BERTH_DOWNLOAD_MIRROR: mirror.url };
  const cache = join(home, "berth");
  const leftovers = async () => (await readdir(cache, { recursive: true })).sort();
  return { env, home, path, bin: join(cache, "bin"), leftovers };
}

function writeOldHelm(folder) {
  return writeFile(join(folder, "helm"), "#!/bin/sh\necho v3.15.1+g1234567\n", { mode: 0o755 });
}

test("BERTH_TOOLS_DIR goes before PATH, unless its version does not suit", async () => {
  const { env, home, path } = await machineWithout();
  await symlink(fleet.programs.etcd, join(home, "etcd"));
  await writeOldHelm(home);
  expect(await ensurePrograms({ env: { ...env, BERTH_TOOLS_DIR: home } })).toMatchObject({
    etcd: join(home, "etcd"),
    helm: join(path, "helm"),
  });
  expect(mirror.downloads).toEqual([]);
});

test("with no way to get them, it says what to install", async () => {
  const { env, path } = await machineWithout("etcd", "helm");
  await writeOldHelm(path);
  await expect(ensurePrograms({ env, platform: "darwin" })).rejects.toThrow(
    `The sandbox needs:\n  etcd 3.4 to 3.6\n  helm 4.0 to 4.x (${path}/helm is 3.15.1)\nPut them`,
  );
});

test.runIf(micromamba)("a failure of micromamba is quoted", async () => {
  const { env, home, path, leftovers } = await machineWithout("etcd");
  await symlink(micromamba, join(path, "micromamba"));
  const offline = { HOME: home, MAMBA_OFFLINE: "true" };
  await expect(ensurePrograms({ env: { ...env, ...offline } })).rejects.toThrow(
    /from conda-forge: micromamba exited with status 1.*The sandbox needs:\n {2}etcd/s,
  );
  expect(await leftovers()).toEqual(["bin", "install.log", "lock"]);
});

describe.runIf(process.platform === "linux")("the makers' releases", () => {
  test("are downloaded once, however many runs ask at the same time", async () => {
    const { env, bin } = await machineWithout(...programNames);
    const expected = Object.fromEntries(programNames.map((name) => [name, join(bin, name)]));
    const runs = [1, 2, 3].map(() => ensurePrograms({ env }));
    expect(await Promise.all(runs)).toEqual([expected, expected, expected]);
    expect(await ensurePrograms({ env })).toEqual(expected);
    expect(mirror.downloads).toHaveLength(programNames.length);
    expect((await execa(expected.etcd, ["--version"])).stdout).toContain("etcd Version");
  });

  test.each([
    ["etcd", "wrong checksum", /has the checksum \w+, but should have 0{64}/],
    ["kube-scheduler", "wrong checksum", /has the checksum \w+, but should have 0{64}/],
    ["kube-scheduler", "cut", /Could not get the programs.*needs:\n {2}kube-scheduler/s],
  ])("install no %s after a %s", async (name, fault, message) => {
    const { env, leftovers } = await machineWithout(name);
    mirror.fault = fault;
    await expect(ensurePrograms({ env })).rejects.toThrow(message);
    expect(await leftovers()).toEqual(["bin", "lock"]);
  });

  test("can be abandoned in mid-download", async () => {
    const { env, leftovers } = await machineWithout("etcd");
    mirror.fault = "stall";
    const interrupt = new AbortController();
    const run = ensurePrograms({ env, signal: interrupt.signal });
    await expect.poll(() => mirror.downloads).toHaveLength(1);
    interrupt.abort(new Error("interrupted"));
    await expect(run).rejects.toThrow(/^interrupted$/);
    expect(await leftovers()).toEqual(["bin", "lock"]);
  });

  test("are installed by the next run after one was killed in mid-download", async () => {
    const { env, home, leftovers } = await machineWithout("etcd");
    mirror.fault = "stall";
    const args = ["--import=tsx", "test/support/run-sandbox.ts", join(home, "state")];
    const run = execa(process.execPath, args, { env, extendEnv: false, reject: false });
    onTestFinished(() => void run.kill("SIGKILL"));
    await expect.poll(leftovers).toContainEqual(expect.stringMatching(/etcd\.download$/));
    run.kill("SIGKILL");
    expect((await run).stderr).toMatch(/\[-+\] 0% etcd/);

    mirror.fault = "none";
    await ensurePrograms({ env });
    expect(await leftovers()).toEqual(["bin", "bin/etcd", "lock"]);
  });
});
