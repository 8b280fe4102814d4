import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import pLimit from "p-limit";
import { hasCondition } from "@/lib/engine/works/deletion";
import type { KubeClient } from "@/lib/kube/client";
import { Informer } from "@/lib/kube/informer";
import { sum } from "@/lib/model/collections";
import { configMaps } from "@/lib/model/core-resources";
import { type AnyObject, dig, keyOf } from "@/lib/model/object";
import { type ManifestWork, manifestWorks } from "@/lib/model/resources";
import { connect } from "@/lib/sandbox/access";
import { type Sandbox, startSandbox } from "@/lib/sandbox/sandbox";
import { switchToPull } from "@/test/support/pull";
import { beside, median, percentile, residentMegabytes, rounded, timed } from "./figures";

const WORKS = 200;
const OBJECTS_PER_WORK = 5;
const CONCURRENCY = 16;
const ROUNDS = 5;
const DISTURBED = 10;
const IDLE_MS = 60_000;

interface Bench {
  hub: KubeClient;
  member: KubeClient;
  works: Informer<ManifestWork>;
}

/** ManifestWorks through `berth serve` and a Pull agent, each a process of its own. */
export async function benchDelivery(): Promise<void> {
  const dir = await mkdtemp(join(tmpdir(), "berth-bench-"));
  const sandbox = await startSandbox({ dir, members: 1 });
  const serve = ["dist/berth.js", "serve", "--kubeconfig", sandbox.kubeconfig, "--port", "0"];
  const server = execa(process.execPath, serve, { reject: false });
  try {
    await measure(sandbox);
  } finally {
    server.kill("SIGKILL");
    await sandbox.stop();
    await rm(dir, { recursive: true, force: true });
  }
}

async function measure({ hub: hubAccess, members: [access] }: Sandbox): Promise<void> {
  if (!access) return;
  const [hub, member] = [connect(hubAccess), connect(access)];
  const pull = await switchToPull({ hub: hubAccess, member: access, heartbeatSeconds: 20 });
  const stop = new AbortController();
  const bench = { hub, member, works: new Informer(hub, manifestWorks) };
  try {
    let agent = await pull.start();
    await Promise.all([pull.untilServedBy("Pull"), bench.works.start(stop.signal)]);
    const rounds = [await timeRound(bench, 0)];
    const megabytes = await residentMegabytes(agent.pid);
    const repairs = await timeRepairs(member);

    const before = await requestsTo(member);
    agent = await pull.start();
    await sleep(IDLE_MS);
    const after = await requestsTo(member);
    const restarted = await residentMegabytes(agent.pid);
    // The last round also shows that the restarted agent was at work.
    while (rounds.length < ROUNDS) rounds.push(await timeRound(bench, rounds.length));

    console.table(
      Object.fromEntries(
        rounds.map((round, index) => [`200 works Applied, round ${index + 1}, s`, round]),
      ),
    );
    console.table({
      "Applied ÷ raw applies, median": median(rounds.map(({ ratio = NaN }) => ratio)),
      "Edit repaired, median ms": rounded(median(repairs.edits)),
      "Deletion repaired, median ms": rounded(median(repairs.deletions)),
      "Slowest repair, ms": rounded(percentile([...repairs.edits, ...repairs.deletions], 1)),
      "Writes in the minute after a restart": after.writes - before.writes,
      "Reads in that minute": after.reads - before.reads,
      "Lists in that minute": after.lists - before.lists,
      "Agent after 200 works, MB": rounded(megabytes),
      "Agent after the restart, MB": rounded(restarted),
    });
  } finally {
    stop.abort();
    await Promise.all([pull.close(), hub.close(), member.close()]);
  }
}

function configMap(name: string): AnyObject {
  const metadata = { namespace: "default", name };
  return { apiVersion: "v1", kind: "ConfigMap", metadata, data: { value: "x".repeat(100) } };
}

function inParallel(count: number, task: (index: number) => Promise<unknown>): Promise<unknown> {
  return pLimit(CONCURRENCY).map(Array(count).keys(), task);
}

/** The baseline is the mean of as many raw applies before and after. */
async function timeRound(
  { hub, member, works }: Bench,
  round: number,
): Promise<Record<string, number>> {
  const raw = async (when: string): Promise<number> => {
    const apply = (index: number): Promise<unknown> =>
      member.apply(configMaps, configMap(`raw-${round}-${when}-${index}`));
    // The watchers of the last step must have caught up.
    await sleep(2000);
    return (await timed(() => inParallel(WORKS * OBJECTS_PER_WORK, apply))).ms;
  };
  const before = await raw("before");
  await sleep(2000);

  const applied = new Set<string>();
  const allApplied = new Promise<void>((resolve) => {
    const end = works.onChange((work) => {
      if (work?.metadata.name.startsWith(`work-${round}-`) && hasCondition(work, "Applied"))
        applied.add(work.metadata.name);
      if (applied.size === WORKS) resolve(end());
    });
  });
  const submit = (index: number): Promise<unknown> => {
    const name = `work-${round}-${index}`;
    const manifests = Array.from({ length: OBJECTS_PER_WORK }, (_, n) => configMap(`${name}-${n}`));
    const { apiVersion, kind } = manifestWorks;
    const metadata = { namespace: "member-1", name };
    return hub.create(manifestWorks, {
      apiVersion,
      kind,
      metadata,
      spec: { workload: { manifests } },
    });
  };
  const { ms } = await timed(() => Promise.all([inParallel(WORKS, submit), allApplied]));
  return beside(ms / 1000, (before + (await raw("after"))) / 2000);
}

/** From sending a disturbance until a watch shows the delivered value again. */
async function timeRepairs(member: KubeClient): Promise<{ edits: number[]; deletions: number[] }> {
  const watch = new Informer(member, configMaps, { namespace: "default" });
  const stop = new AbortController();
  await watch.start(stop.signal);
  const time = async (
    name: string,
    disturb: (at: AnyObject["metadata"]) => Promise<unknown>,
  ): Promise<number> => {
    const { metadata, data } = configMap(name);
    const old = watch.get(keyOf(metadata));
    const repaired = new Promise<void>((resolve) => {
      const end = watch.onChange((now) => {
        if (
          now?.metadata.name === name &&
          now !== old &&
          dig(now, "data", "value") === dig(data, "value")
        )
          resolve(end());
      });
    });
    return (await timed(() => Promise.all([disturb(metadata), repaired]))).ms;
  };
  const times = { edits: [] as number[], deletions: [] as number[] };
  for (let index = 0; index < DISTURBED; index++) {
    const patch = { data: { value: "edited" } };
    times.edits.push(
      await time(`work-0-${index}-0`, (at) =>
        member.mergePatch(configMaps, at, patch, { manager: "bench" }),
      ),
    );
    times.deletions.push(await time(`work-0-${index}-1`, (at) => member.delete(configMaps, at)));
  }
  stop.abort();
  await sleep(1000);
  return times;
}

/** Requests for ConfigMaps so far, by the member's own count. */
async function requestsTo(
  member: KubeClient,
): Promise<Record<"writes" | "reads" | "lists", number>> {
  const lines = (await member.text({ path: "/metrics" }))
    .split("\n")
    .filter(
      (line) =>
        line.startsWith("apiserver_request_total") && line.includes('resource="configmaps"'),
    );
  const count = (verbs: RegExp): number =>
    sum(lines.filter((line) => verbs.test(line)).map((line) => Number(line.split(" ").at(-1))));
  return {
    writes: count(/verb="(APPLY|PATCH|POST|PUT|DELETE)"/),
    reads: count(/verb="GET"/),
    lists: count(/verb="LIST"/),
  };
}
