import type { Logger } from "pino";
import { Fleet } from "@/lib/fleet/fleet";
import type { KubeClient } from "@/lib/kube/client";
import { startControllers } from "@/lib/reconcile/controllers";
import type { Settings } from "@/lib/reconcile/runtime";
import type { RunningHub } from "@/lib/service/context";
import { newHelm } from "../helm";
import { whenLeading } from "./leadership";
import { type Lifetime, unlessStopped } from "./lifetime";
import type { ReplicaFlags } from "../flags/operation";

/** Watches the hub, and runs the controllers on what it sees once this process leads. */
export async function startHub(
  life: Lifetime,
  hub: KubeClient,
  log: Logger,
  replica: ReplicaFlags,
  settings?: Partial<Settings>,
): Promise<RunningHub> {
  const { signal } = life;
  const fleet = new Fleet(hub);
  const helm = newHelm((message) => log.info(message), signal);
  await unlessStopped(signal, fleet.start(signal));
  const lead = (): Promise<void> => startControllers({ fleet, helm, log, signal, settings });
  await unlessStopped(signal, whenLeading(life, fleet, log, replica, lead));
  return { fleet, helm };
}

/** For a hub that another system runs. Nothing is watched, and no controller starts. */
export function asGuest({ signal }: Lifetime, hub: KubeClient, log: Logger): RunningHub {
  return {
    fleet: new Fleet(hub),
    helm: newHelm((message) => log.info(message), signal),
    isGuest: true,
  };
}
