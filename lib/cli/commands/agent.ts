import { setFlagsFromString } from "node:v8";
import { ClusterCaches } from "@/lib/fleet/fleet";
import { KubeClient } from "@/lib/kube/client";
import { type Connection, inClusterConnection } from "@/lib/kube/connection";
import { startPullAgent } from "@/lib/reconcile/agent/pull";
import { UsageError } from "../exit";
import type { HubFlags, MemberFlags } from "../flags/common";
import { newHelm } from "../helm";
import { openKubeconfig } from "../kubeconfig";
import { runUntilStopped, unlessStopped } from "../process/lifetime";
import { createLog } from "../process/log";
import type { MetricsFlags } from "../flags/operation";
import { serveProbes } from "../process/probes";
import { type WebhookFlags, webhookSettingsOf } from "../flags/webhook";

interface AgentFlags extends HubFlags, MemberFlags, WebhookFlags, MetricsFlags {
  heartbeat: number;
}

export function agent(flags: AgentFlags): Promise<never> {
  // An agent shares its machine. These trade a little speed for memory.
  for (const flag of [
    "--semi-space-growth-factor=1",
    "--heap-growing-percent=60",
    "--liftoff-only",
    // So small a young generation is not worth waking other threads for.
    "--no-parallel-scavenge",
  ])
    setFlagsFromString(flag);

  const settings = { heartbeatMs: flags.heartbeat * 1000, ...webhookSettingsOf(flags) };
  return runUntilStopped(async (life) => {
    const { signal, defer } = life;
    const connection = await openKubeconfig(flags);
    const member = await memberOf(flags);
    const hub = new KubeClient(connection);
    defer(() => hub.close());

    const log = createLog(process.stderr);
    const probes = await serveProbes(life, flags, log);
    const fleet = new ClusterCaches(hub, flags.namespace ?? connection.namespace);
    log.info(`The hub is ${hub.server}, and the member ${member.server}.`);
    await unlessStopped(signal, fleet.start(signal));
    const helm = newHelm((message) => log.info(message), signal);
    startPullAgent({ fleet, member, helm, log, signal, settings });
    probes?.ready(fleet);
  });
}

function memberOf({ memberKubeconfig, memberContext }: MemberFlags): Promise<Connection> {
  if (memberKubeconfig || memberContext)
    return openKubeconfig({ kubeconfig: memberKubeconfig, context: memberContext });
  const own = inClusterConnection();
  if (own) return Promise.resolve(own);
  throw new UsageError(
    "Outside a pod, name the member with --member-kubeconfig or --member-context.",
  );
}
