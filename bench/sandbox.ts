import { existsSync } from "node:fs";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { KubeClient } from "@/lib/kube/client";
import { kubeconfigConnection } from "@/lib/kube/connection";
import { Informer } from "@/lib/kube/informer";
import { configMaps } from "@/lib/model/core-resources";
import { feedOf } from "@/lib/model/feed";
import { APPS } from "@/lib/model/kinds/define";
import { type AnyObject, dig } from "@/lib/model/object";
import { startSandbox } from "@/lib/sandbox/sandbox";
import { beside, median, percentile, residentMegabytes, timed } from "./figures";

const CHANGES = 30;

/** Start-up, memory and the time of one change, against the same clusters without Berth. */
export async function benchSandbox(): Promise<void> {
  const dir = await mkdtemp(join(tmpdir(), "berth-bench-"));
  try {
    const bare = await startBare(join(dir, "bare"));
    const whole = await startWhole(join(dir, "whole"));
    console.table({
      "Ready, s": beside(whole.ms / 1000, bare.ms / 1000),
      "Resident memory, MB": beside(whole.megabytes, bare.megabytes),
      "One change, median ms": beside(median(whole.throughBerth), median(whole.direct)),
      "One change, slowest ms": beside(
        percentile(whole.throughBerth, 1),
        percentile(whole.direct, 1),
      ),
    });
  } finally {
    await rm(dir, { recursive: true, force: true });
  }
}

async function startBare(dir: string): Promise<{ ms: number; megabytes: number }> {
  const { ms, result: sandbox } = await timed(() => startSandbox({ dir, members: 3 }));
  const withUs = await residentMegabytes(process.pid).finally(() => sandbox.stop());
  // This process may still hold the fleets of other benchmarks.
  return { ms, megabytes: withUs - process.memoryUsage.rss() / 1e6 };
}

interface Latencies {
  throughBerth: number[];
  direct: number[];
}

async function startWhole(dir: string): Promise<Latencies & { ms: number; megabytes: number }> {
  const command = ["dist/berth.js", "sandbox", "--dir", dir, "--port", "0"];
  const berth = execa(process.execPath, command, { reject: false });
  try {
    const { ms } = await timed(async () => {
      while (!existsSync(join(dir, "ready.json"))) {
        const ended = await Promise.race([berth, sleep(50)]);
        if (ended) throw new Error(`The sandbox did not start: ${ended.stderr}`);
      }
    });
    const latencies = await timeChanges(dir);
    return { ms, ...latencies, megabytes: await residentMegabytes(berth.pid ?? 0) };
  } finally {
    berth.kill("SIGTERM");
    await berth;
  }
}

function configMap(name: string, round: number): AnyObject {
  return {
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { namespace: "default", name },
    data: { round: `${round}` },
  };
}

/** From sending an edit until a watch on member-1 shows it. */
async function timeChanges(dir: string): Promise<Latencies> {
  const member = new KubeClient(
    await kubeconfigConnection({ kubeconfig: join(dir, "kubeconfig"), context: "member-1" }),
  );
  const watch = new Informer(member, configMaps, { namespace: "default" });
  const stop = new AbortController();
  await watch.start(stop.signal);
  const arrival = async (
    object: AnyObject,
    send: (object: AnyObject) => Promise<unknown>,
  ): Promise<number> => {
    const start = performance.now();
    const seen = new Promise<number>((resolve) => {
      const end = watch.onChange((now) => {
        if (
          now?.metadata.name !== object.metadata.name ||
          dig(now, "data", "round") !== dig(object, "data", "round")
        )
          return;
        end();
        resolve(performance.now() - start);
      });
    });
    return (await Promise.all([seen, send(object)]))[0];
  };

  const apply = await consoleAt(dir);
  const spec = {
    feeds: [feedOf(configMap("delivered", 0))],
    subscribers: [{ clusterAffinity: {} }],
  };
  await apply({ apiVersion: APPS, kind: "Subscription", metadata: { name: "bench" }, spec });
  const latencies: Latencies = { throughBerth: [], direct: [] };
  for (let round = 0; round < CHANGES; round++) {
    latencies.throughBerth.push(await arrival(configMap("delivered", round), apply));
    // Lets the statuses of one change settle before the next is timed.
    await sleep(200);
    latencies.direct.push(
      await arrival(configMap("direct", round), (object) => member.apply(configMaps, object)),
    );
  }
  stop.abort();
  await member.close();
  return latencies;
}

/** Applies an object as the editor does. */
async function consoleAt(dir: string): Promise<(object: AnyObject) => Promise<void>> {
  const { url, token } = JSON.parse(await readFile(join(dir, "ready.json"), "utf8")) as {
    url: string;
    token: string;
  };
  return async (object) => {
    const response = await fetch(`${url}/api/changes`, {
      method: "POST",
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
      body: JSON.stringify({
        action: "apply",
        files: [{ name: "bench.json", text: JSON.stringify(object) }],
      }),
    });
    const answer = await response.text();
    if (!response.ok) throw new Error(answer);
  };
}
