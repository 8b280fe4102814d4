import { appendFile, writeFile } from "node:fs/promises";
import type { KubeClient } from "@/lib/kube/client";
import { isKubeError } from "@/lib/kube/errors";
import { Informer } from "@/lib/kube/informer";
import { type Next, WorkQueue } from "@/lib/kube/work-queue";
import { messageOf } from "@/lib/model/errors";
import { keyOf, type KubeObject } from "@/lib/model/object";
import { createMissing } from "@/lib/kube/create-missing";
import type { MemberProfile } from "../members";
import { nodesOf, readiness, readyStatus } from "./nodes";
import { claims, nodes, pods } from "./objects";
import { PodRunner } from "./pods";
import { bindClaim, createStorageClass, reclaimVolume } from "./volumes";

export interface KubeletOptions {
  /** The file that takes their errors. */
  log: string;
  signal: AbortSignal;
}

export interface Kubelets {
  /** From now on these images crash, and no others but those that would anywhere. */
  crash(images: string[]): void;
}

/** Stands in for all the kubelets of a member, until the signal. When idle, it writes nothing. */
export async function startKubelets(
  client: KubeClient,
  member: MemberProfile,
  options: KubeletOptions,
): Promise<Kubelets> {
  await writeFile(options.log, "", { mode: 0o600 });
  const { gitVersion } = await client.json<{ gitVersion: string }>({ path: "/version" });
  await Promise.all([
    createStorageClass(client),
    ...nodesOf(member, gitVersion).map((node) => createMissing(client, nodes, node)),
  ]);
  const [kubelets] = await Promise.all([
    runNodes(client, gitVersion, options),
    runVolumes(client, options),
  ]);
  return kubelets;
}

async function runNodes(
  client: KubeClient,
  version: string,
  options: KubeletOptions,
): Promise<Kubelets> {
  const knownNodes = new Informer(client, nodes);
  const boundPods = new Informer(client, pods, {
    fieldSelector: "spec.nodeName!=",
    indexes: {
      node: ({ spec }) => [spec.nodeName ?? ""],
      address: ({ status }) => (status?.podIP ? [status.podIP] : []),
    },
  });
  const runner = new PodRunner(boundPods, knownNodes);

  const podQueue = follow(boundPods, (key) => runner.sync(key), options);
  const syncNode = async (name: string): Promise<void> => {
    const node = knownNodes.get(name);
    // A node that the user has added gets a kubelet too.
    if (node && readiness(node) === undefined) {
      const ready = { ...node, status: readyStatus(node, version) };
      await client.replace(nodes, ready, { subresource: "status" });
    }
    for (const pod of boundPods.by("node", name)) podQueue.add(keyOf(pod.metadata));
  };
  follow(knownNodes, syncNode, options);
  await Promise.all([knownNodes.start(options.signal), boundPods.start(options.signal)]);
  return {
    crash(images) {
      if (`${images}` === `${runner.crashing}`) return;
      runner.crashing = images;
      for (const pod of boundPods.all()) podQueue.add(keyOf(pod.metadata));
    },
  };
}

async function runVolumes(client: KubeClient, options: KubeletOptions): Promise<void> {
  const known = new Informer(client, claims);
  follow(known, (key) => bindClaim(client, known.get(key)), options);
  const reclaims = queueOf((name) => reclaimVolume(known, name), options);
  known.onChange((now, before) => {
    const gone = before && before.metadata.uid !== now?.metadata.uid;
    if (gone) reclaims.add(`pvc-${before.metadata.uid}`);
  });
  await known.start(options.signal);
}

type Sync = (key: string) => Promise<Next | void>;

/** Runs a function for each object that appears or changes. */
function follow<T extends KubeObject, Index extends string>(
  informer: Informer<T, Index>,
  sync: Sync,
  options: KubeletOptions,
): WorkQueue {
  const queue = queueOf(sync, options);
  informer.onChange((now) => now && queue.add(keyOf(now.metadata)));
  return queue;
}

function queueOf(sync: Sync, { log, signal }: KubeletOptions): WorkQueue {
  const onError = (key: string, error: unknown): void => {
    // Losing a race to another writer is routine, and the queue tries again.
    if (isKubeError(error, 404, 409)) return;
    const line = `${new Date().toISOString()} ${key}: ${messageOf(error)}\n`;
    appendFile(log, line).catch(() => undefined);
  };
  return new WorkQueue(sync, { concurrency: 8, signal, onError });
}
