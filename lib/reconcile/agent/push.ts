import { holderOf } from "@/lib/engine/duty";
import { tokenConnection } from "@/lib/kube/connection";
import { Informer } from "@/lib/kube/informer";
import { pushAccessIn } from "@/lib/kube/push-access";
import { type Secret, secrets } from "@/lib/model/core-resources";
import { PUSH_SECRET } from "@/lib/model/labels";
import { keyOf } from "@/lib/model/object";
import { HUB_NAME, type ManagedCluster } from "@/lib/model/resources";
import type { Runtime } from "../runtime";
import type { Readiness } from "./reporter";
import { Shifts, type Way } from "./shifts";
import { WebhookServer } from "./webhook/server";

/** Keeps one agent running, inside this process, for each member that the hub pushes to. */
export async function startPushAgents(runtime: Runtime): Promise<void> {
  const { hub, state } = runtime.fleet;
  const credentials = new Informer(hub, secrets, { name: PUSH_SECRET });
  await credentials.start(runtime.signal);

  const hubId = (): string | undefined => state.hubs.get(HUB_NAME)?.spec.id;
  const webhook = new WebhookServer(runtime.settings.webhook, runtime.log, runtime.signal);
  const shifts = new Shifts({ ...runtime, side: "Push", hubId, webhook }, (cluster, isRunning) => {
    if (isRunning && !credentials.fresh) return undefined;
    const way = wayTo(cluster, credentials);
    // A Dual cluster needs no Secret while it has an agent of its own, whose word then stands.
    return "id" in way || isRunning || !isSelfServed(cluster) ? way : undefined;
  });
  const review = (cluster: ManagedCluster): void => shifts.review(cluster);
  credentials.onChange((now, before) =>
    state.clusters.by("namespace", (now ?? before)?.metadata.namespace ?? "").forEach(review),
  );
  credentials.onHealthChange(() => state.clusters.all().forEach(review));
}

function isSelfServed(cluster: ManagedCluster): boolean {
  return cluster.spec.syncMode === "Dual" && holderOf(cluster) === "Pull";
}

function wayTo(cluster: ManagedCluster, credentials: Informer<Secret>): Way | Readiness {
  const name = keyOf({ namespace: cluster.metadata.namespace, name: PUSH_SECRET });
  const unusable = (why: string): Readiness => ({
    status: "Unknown",
    reason: "NoCredentials",
    message: `The Secret ${name} ${why}`,
  });
  if (credentials.failure) return unusable(`cannot be read: ${credentials.failure.message}`);
  const secret = credentials.get(name);
  if (!secret) return unusable("does not exist, so the hub cannot reach the cluster.");
  const access = pushAccessIn(secret);
  if (!access) return unusable("needs the keys token and apiserver-advertise-url.");
  const connection = tokenConnection(access.server, access.token, access.ca);
  return { id: JSON.stringify(access), connection };
}
