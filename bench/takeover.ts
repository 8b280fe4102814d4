import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa, type ResultPromise } from "execa";
import type { KubeClient } from "@/lib/kube/client";
import { until } from "@/lib/kube/until";
import { configMaps } from "@/lib/model/core-resources";
import { feedOf } from "@/lib/model/feed";
import { RESERVED_NAMESPACE } from "@/lib/model/labels";
import { dig } from "@/lib/model/object";
import { manifests, subscriptions, subscriptionSpec } from "@/lib/model/resources";
import { connect } from "@/lib/sandbox/access";
import { startSandbox } from "@/lib/sandbox/sandbox";
import { median, percentile, rounded, timed } from "./figures";

const ROUNDS = 3;
const PATIENCE = { patienceMs: 120_000 };
const SETTINGS = {
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { namespace: "default", name: "takeover" },
};

/** From the leader's end until the other replica has delivered an edit that was made right after it. */
export async function benchTakeover(): Promise<void> {
  const dir = await mkdtemp(join(tmpdir(), "berth-bench-"));
  const sandbox = await startSandbox({ dir, members: 1 });
  const [hub, member] = [sandbox.hub, ...sandbox.members].map(connect) as [KubeClient, KubeClient];
  const replicas: ResultPromise[] = [];
  try {
    const { apiVersion, kind } = subscriptions;
    const spec = subscriptionSpec.parse({
      feeds: [feedOf(SETTINGS)],
      subscribers: [{ clusterAffinity: {} }],
    });
    await hub.apply(subscriptions, { apiVersion, kind, metadata: SETTINGS.metadata, spec });
    await addReplica(replicas, sandbox.kubeconfig);
    await deliver(hub, member, "first");
    const rows: Record<string, object> = {};
    for (const signal of ["SIGKILL", "SIGTERM"] as const) {
      const seconds: number[] = [];
      for (let round = 0; round < ROUNDS; round++) {
        await addReplica(replicas, sandbox.kubeconfig);
        // Each round ends the leader at another point between two renewals.
        await sleep(1000 + round * 800);
        const { ms } = await timed(async () => {
          const [leader] = replicas.splice(0, 1);
          leader?.kill(signal);
          await leader;
          await deliver(hub, member, `${signal} ${round}`);
        });
        seconds.push(ms / 1000);
      }
      rows[signal] = {
        "median, s": rounded(median(seconds)),
        "slowest, s": rounded(percentile(seconds, 1)),
      };
    }
    console.table(rows);
  } finally {
    for (const replica of replicas) replica.kill("SIGKILL");
    await Promise.all([...replicas, hub.close(), member.close()]);
    await sandbox.stop();
    await rm(dir, { recursive: true, force: true });
  }
}

async function addReplica(replicas: ResultPromise[], kubeconfig: string): Promise<void> {
  const command = ["dist/berth.js", "serve", "--kubeconfig", kubeconfig, "--port", "0"];
  const replica = execa(process.execPath, command, { reject: false });
  replicas.push(replica);
  let isServing = false;
  replica.stdout.on("data", () => (isServing = true));
  await until("berth serve to start", PATIENCE, () => Promise.resolve(isServing));
}

async function deliver(hub: KubeClient, member: KubeClient, value: string): Promise<void> {
  const { apiVersion, kind } = manifests;
  const metadata = { namespace: RESERVED_NAMESPACE, name: "takeover" };
  await hub.apply(manifests, {
    apiVersion,
    kind,
    metadata,
    template: { ...SETTINGS, data: { value } },
  });
  await until(
    "the edit to arrive",
    PATIENCE,
    async () => dig(await member.get(configMaps, SETTINGS.metadata), "data", "value") === value,
  );
}
