import { once } from "node:events";
import {
  chmod,
  mkdir,
  mkdtemp,
  readdir,
  readFile,
  readlink,
  rm,
  writeFile,
} from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { nodes, secrets } from "@/lib/model/core-resources";
import { PUSH_SECRET } from "@/lib/model/labels";
import { managedClusters } from "@/lib/model/resources";
import { connect } from "@/lib/sandbox/access";
import { folderAt } from "@/lib/sandbox/folder";
import { pods } from "@/lib/sandbox/kubelet/objects";
import { findRunningSandbox, startSandbox } from "@/lib/sandbox/sandbox";
import { deployments } from "./support/objects";
import { serversOf, survivorsOf } from "./support/processes";

const member1 = { name: "member-1", namespace: "member-1" };

async function newFolder() {
  const dir = await mkdtemp(join(tmpdir(), "berth-test-"));
  onTestFinished(() => rm(dir, { recursive: true, force: true }));
  return dir;
}

async function start(dir, members, options = {}) {
  const sandbox = await startSandbox({ dir, members, ...options });
  onTestFinished(sandbox.stop);
  return sandbox;
}

function clientOf(access) {
  const client = connect(access);
  onTestFinished(() => client.close());
  return client;
}

async function runApp(member, name) {
  const labels = { app: name };
  const template = { metadata: { labels }, spec: { containers: [{ name, image: "nginx" }] } };
  const metadata = { name, namespace: "default" };
  const spec = { selector: { matchLabels: labels }, template };
  await member.create(deployments, { apiVersion: "apps/v1", kind: "Deployment", metadata, spec });
  await expect
    .poll(() => member.get(deployments, metadata))
    .toMatchObject({ status: { readyReplicas: 1 } });
}

test("a restart keeps objects, the user's edits and the kubeconfig, and a member that is left out keeps its data", async () => {
  // Longer than a socket's path may be, and awkward for a shell.
  const dir = join(await newFolder(), `it's a "long" $name ${"x".repeat(110)}`);
  const first = await start(dir, 1);
  const [hub, member] = [clientOf(first.hub), clientOf(first.members[0])];
  const edit = {
    metadata: { labels: { env: "canary", "kubernetes.io/arch": null } },
    spec: { taints: [{ key: "maintenance", effect: "NoSchedule" }] },
  };
  const edited = await hub.mergePatch(managedClusters, member1, edit);
  await runApp(member, "before");
  const settled = async () => [
    (await member.list(nodes)).items,
    (await member.list(pods, { labelSelector: "app=before" })).items,
    await readFile(first.kubeconfig, "utf8"),
  ];
  const before = await settled();
  const servers = await serversOf(process.pid);
  expect(servers).toHaveLength(6);

  await first.stop();
  await expect.poll(() => survivorsOf(servers)).toEqual([]);
  expect(await findRunningSandbox(dir)).toBeUndefined();

  const second = await start(dir, 1);
  expect([first.firstStart, second.firstStart]).toEqual([true, false]);
  await runApp(member, "after");
  expect(await hub.get(managedClusters, member1)).toEqual(edited);
  expect(await settled()).toEqual(before);
  await second.stop();

  const messages = [];
  const without = await start(dir, 0, { onProgress: (message) => messages.push(message) });
  expect(messages).toContainEqual(expect.stringContaining("member-1 stays off"));
  expect(await hub.get(managedClusters, member1)).toBeDefined();
  await without.stop();

  // It comes back on a new port if it must.
  const oldAddress = first.members[0].server;
  const squatter = createServer().listen(Number(new URL(oldAddress).port), "127.0.0.1");
  onTestFinished(() => void squatter.close());
  await once(squatter, "listening");
  const [moved] = (await start(dir, 1)).members;
  expect(moved.server).not.toBe(oldAddress);
  expect((await clientOf(moved).list(pods, { labelSelector: "app=before" })).items).toEqual(
    before[1],
  );
  const secret = await hub.get(secrets, { ...member1, name: PUSH_SECRET });
  expect(atob(secret.data["apiserver-advertise-url"])).toBe(moved.server);
});

test("a running sandbox keeps others out, and a killed one leaves nothing behind", async () => {
  const dir = await newFolder();
  const args = ["--import=tsx", "test/support/run-sandbox.ts", dir, "1"];
  const run = execa(process.execPath, args, { reject: false });
  onTestFinished(() => void run.kill("SIGKILL"));
  const running = await vi.waitUntil(() => findRunningSandbox(dir), 180_000);
  await runApp(clientOf(running.members[0]), "web");
  await expect(startSandbox({ dir, members: 1 })).rejects.toThrow(
    `A sandbox is already running in ${dir} (process ${run.pid})`,
  );
  expect(await findRunningSandbox(dir)).toEqual(running);

  const servers = await serversOf(run.pid);
  expect(servers).toHaveLength(6);
  run.kill("SIGKILL");
  await run;

  const next = await start(dir, 1);
  expect(await survivorsOf(servers)).toEqual([]);
  const { items } = await clientOf(next.members[0]).list(pods);
  expect(items).toMatchObject([{ status: { phase: "Running" } }]);
});

test("a server that cannot start ends the start, and is quoted", async () => {
  const dir = await newFolder();
  await mkdir(folderAt(dir).etcd, { recursive: true });
  await writeFile(join(folderAt(dir).etcd, "data"), "a file where etcd wants a folder");
  await expect(startSandbox({ dir, members: 0 })).rejects.toThrow(
    /^etcd exited with status \d+\. Its log is .*etcd\.log\n.*not a directory/s,
  );
  expect(await serversOf(process.pid)).toEqual([]);
});

test("a kubeconfig that the sandbox did not write is left alone", async () => {
  const dir = await newFolder();
  await writeFile(join(dir, "kubeconfig"), "mine");
  await expect(startSandbox({ dir, members: 1 })).rejects.toThrow("would overwrite");
  expect(await readdir(dir)).toEqual(["kubeconfig"]);
});

test.each([-1, 1.5, 21, NaN])("%s members are refused", async (members) => {
  await expect(startSandbox({ dir: await newFolder(), members })).rejects.toThrow(
    "0 to 20 members",
  );
});

// These take turns with one sandbox, since each start costs seconds.
describe("a hub in a folder that others may enter", () => {
  let dir;
  let sandbox;
  beforeAll(async () => {
    dir = await mkdtemp(join(tmpdir(), "berth-test-"));
    await chmod(dir, 0o755);
  });
  afterAll(async () => {
    await sandbox?.stop();
    await rm(dir, { recursive: true, force: true });
  });

  test("an abandoned start stops its servers, and the next still counts as the first", async () => {
    const interrupt = new AbortController();
    const starting = startSandbox({ dir, members: 1, signal: interrupt.signal });
    await expect.poll(async () => (await serversOf(process.pid)).length).toBeGreaterThanOrEqual(3);
    const servers = await serversOf(process.pid);

    interrupt.abort(new Error("interrupted"));
    await expect(starting).rejects.toThrow("interrupted");
    expect(await serversOf(process.pid)).toEqual([]);
    await expect.poll(() => survivorsOf(servers)).toEqual([]);
    sandbox = await startSandbox({ dir, members: 0 });
    expect(sandbox.firstStart).toBe(true);
  });

  test.runIf(process.platform === "linux")("etcd is out of other users' reach", async () => {
    const { pid } = (await serversOf(process.pid)).find(({ command }) =>
      command.includes("/etcd "),
    );
    const descriptors = await readdir(`/proc/${pid}/fd`);
    const open = await Promise.all(
      descriptors.map((fd) => readlink(`/proc/${pid}/fd/${fd}`).catch(() => "")),
    );
    const tables = await Promise.all(
      ["tcp", "tcp6"].map((table) => readFile(`/proc/${pid}/net/${table}`, "utf8").catch(() => "")),
    );
    const rows = tables.join("").split("\n");
    const tcpSockets = rows.map((row) => `socket:[${row.trim().split(/\s+/)[9]}]`);
    expect(open.filter((file) => file.startsWith("socket:"))).not.toEqual([]);
    expect(open.filter((file) => tcpSockets.includes(file))).toEqual([]);

    // Only root can try it as someone else.
    if (process.getuid() !== 0) return;
    const knock = `process.setuid(Number(process.argv[1]));
    net.connect("sandbox/etcd/clients:0")
      .on("connect", () => { console.log("connected"); process.exit(); })
      .on("error", (error) => console.log(error.code));`;
    const knockAs = async (uid) =>
      (await execa(process.execPath, ["-e", knock, uid], { cwd: dir })).stdout;
    expect([await knockAs("0"), await knockAs("65534")]).toEqual(["connected", "EACCES"]);
  });

  test("a server that dies is named, with its log", async () => {
    const servers = await serversOf(process.pid);
    process.kill(
      servers.find(({ command }) => command.includes("/kube-apiserver ")).pid,
      "SIGKILL",
    );
    expect((await sandbox.failed).message).toContain(
      `kube-apiserver of hub was ended by SIGKILL. Its log is ${dir}/logs/hub-kube-apiserver.log`,
    );
  });
});
