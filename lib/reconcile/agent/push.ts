import { setMaxListeners } from "node:events";
import { unsupportedOn } from "@/lib/engine/support";
import { KubeClient } from "@/lib/kube/client";
import { tokenConnection } from "@/lib/kube/connection";
import { Informer } from "@/lib/kube/informer";
import { type PushAccess, pushAccessIn } from "@/lib/kube/push-access";
import { type Secret, secrets } from "@/lib/model/core-resources";
import { readPart } from "@/lib/model/description";
import { sameJson } from "@/lib/model/digest";
import { PUSH_SECRET } from "@/lib/model/labels";
import { keyOf } from "@/lib/model/object";
import type { ManagedCluster } from "@/lib/model/resources";
import { queueFor, type Runtime, whenFresh } from "../runtime";
import { Agent } from "./agent";
import { type Readiness, reportStatus } from "./reporter";

interface Running {
  agent: Agent;
  access: PushAccess;
  stop(): void;
}

/** Keeps one agent running, inside this process, for each member that the hub pushes to. */
export async function startPushAgents(runtime: Runtime): Promise<void> {
  const { hub, state } = runtime.fleet;
  const credentials = new Informer(hub, secrets, { fieldSelector: `metadata.name=${PUSH_SECRET}` });
  const running = new Map<string, Running>();

  const reconcile = async (key: string): Promise<void> => {
    if (!runtime.fleet.fresh) return;
    const cluster = state.clusters.get(key);
    const current = running.get(key);
    if (cluster && current && !credentials.fresh) return;
    const access = cluster && accessTo(cluster, credentials);
    if (current && sameJson(access, current.access)) return;

    current?.stop();
    running.delete(key);
    if (access && "server" in access) running.set(key, launch(runtime, key, access));
    else if (access) await reportStatus(runtime, key, access);
  };
  const queue = queueFor(runtime, "agents", reconcile, { concurrency: 4 });
  const enqueue = ({ metadata }: ManagedCluster): void => queue.add(keyOf(metadata));

  await credentials.start(runtime.signal);
  state.clusters.onChange((now, before) =>
    [now ?? before].forEach((cluster) => cluster && enqueue(cluster)),
  );
  credentials.onChange((now, before) =>
    state.clusters.by("namespace", (now ?? before)?.metadata.namespace ?? "").forEach(enqueue),
  );
  credentials.onHealthChange(() => state.clusters.all().forEach(enqueue));
  state.descriptions.onChange((now, before) => {
    // The deletion of a surplus part is what makes a delivery that has shrunk whole again.
    const description = now ?? before;
    const part = description && readPart(description);
    if (part) running.get(part.cluster)?.agent.notify(part.subscription);
  });
  whenFresh(runtime, () => {
    state.clusters.all().forEach(enqueue);
    for (const [key, { agent }] of running) {
      queue.add(key);
      agent.resync();
    }
  });
  runtime.signal.addEventListener("abort", () => running.forEach((each) => each.stop()));
}

/** How to reach a member, or why it cannot be reached. */
function accessTo(cluster: ManagedCluster, credentials: Informer<Secret>): PushAccess | Readiness {
  const [unsupported] = unsupportedOn(cluster);
  if (unsupported) return { status: "False", reason: "Unsupported", message: unsupported.message };

  const name = keyOf({ namespace: cluster.metadata.namespace, name: PUSH_SECRET });
  const unusable = (why: string): Readiness => ({
    status: "Unknown",
    reason: "NoCredentials",
    message: `The Secret ${name} ${why}`,
  });
  if (credentials.failure) return unusable(`cannot be read: ${credentials.failure.message}`);
  const secret = credentials.get(name);
  if (!secret) return unusable("does not exist, so the hub cannot reach the cluster.");
  return pushAccessIn(secret) ?? unusable("needs the keys token and apiserver-advertise-url.");
}

function launch(runtime: Runtime, key: string, access: PushAccess): Running {
  const controller = new AbortController();
  // Each watch of the agent listens to it.
  setMaxListeners(0, controller.signal);
  const client = new KubeClient(tokenConnection(access.server, access.token, access.ca));
  const agent = new Agent({ ...runtime, signal: controller.signal }, key, client);
  void agent.start();
  const stop = (): void => {
    controller.abort();
    void client.close();
  };
  return { agent, access, stop };
}
