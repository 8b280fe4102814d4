import type { ClusterCaches } from "@/lib/fleet/fleet";
import { KubeClient } from "@/lib/kube/client";
import type { Connection } from "@/lib/kube/connection";
import { scopeWithin } from "@/lib/kube/scope";
import { keyOf } from "@/lib/model/object";
import type { AgentRuntime } from "../../runtime";
import { Member } from "../member";
import { NodeCharge } from "./charge";

/** For a Pull agent that starts while the hub is away: resumes its node controllers until the hub answers. */
export async function takeCare(
  runtime: AgentRuntime,
  fleet: ClusterCaches,
  connection: Connection,
): Promise<void> {
  const stop = scopeWithin();
  const { signal } = stop;
  const member = new Member(new KubeClient(connection), signal, () => undefined);
  const charge = new NodeCharge({
    runtime: { ...runtime, signal },
    cluster: keyOf({ namespace: fleet.namespace, name: fleet.namespace }),
    member,
    isOnDuty: () => false,
    report: () => undefined,
  });
  const isDismissed = (): boolean => fleet.stale.some(({ status }) => status === 401);
  const over = new Promise<void>((resolve) => {
    const check = (): void => void ((fleet.fresh || isDismissed()) && resolve());
    fleet.onHealthChange(check);
    runtime.signal.addEventListener("abort", () => resolve());
    check();
  });
  const caches = [member.nodes, member.causes.pods, member.namespaces];
  const started = Promise.all(caches.map((cache) => cache.start(signal))).then(() =>
    charge.start(),
  );
  await over;
  stop.abort();
  await started;
  if (isDismissed()) await charge.resign().catch(() => undefined);
  await member.client.close();
}
