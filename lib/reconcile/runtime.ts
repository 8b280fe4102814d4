import { channel } from "node:diagnostics_channel";
import type { Logger } from "pino";
import type { Side } from "@/lib/engine/duty";
import { GRACE_MS } from "@/lib/engine/placement/place";
import { FLOOR_MS } from "@/lib/engine/rollout/floors";
import type { AgentView, Fleet } from "@/lib/fleet/fleet";
import { isKubeError } from "@/lib/kube/errors";
import type { Helm } from "@/lib/kube/helm/helm";
import { type Next, type QueueOptions, WorkQueue } from "@/lib/kube/work-queue";
import { messageOf } from "@/lib/model/errors";
import type { WebhookServer, WebhookSettings } from "./agent/webhook/server";

export interface Settings {
  /** How long a cluster may fail to match before its apps are removed. */
  graceMs: number;
  heartbeatMs: number;
  /** How long a cluster may be Unknown before it is failed over. 0 means for ever. */
  failoverMs: number;
  /** Nothing fails over while more than this percentage of the fleet is silent. */
  failoverLimit: number;
  /** How long an autoscaled workload keeps its floor after it has taken over. */
  floorMs: number;
  /** How long a node must be due to close before PackLeft closes it. */
  packLeftSettleMs: number;
  /** How long a manifest may be on its way before it counts as Degraded. */
  degradedMs: number;
  /** How often unused snapshots and sealed Secrets are looked for. They go on the second sighting. */
  sweepMs: number;
  /** How long after a first failure a chart is looked up, or helm is run, again. It doubles each time. */
  helmRetryMs: number;
  /** How long after its creation a pod is released, inspected or not. */
  gateDeadlineMs: number;
  /** How long after a first failure a pod's images are inspected again. It doubles each time. */
  imageRetryMs: number;
  /** How many entries the log of activity keeps. With 0, nothing is logged. */
  activityEntries: number;
  /** How many characters of objects' earlier versions may wait to be logged, while the hub refuses that. */
  activityBacklog: number;
  webhook: WebhookSettings;
  /** Pod rules apply only in namespaces that ask for them. */
  rulesOptIn: boolean;
}

export const DEFAULT_SETTINGS: Settings = {
  graceMs: GRACE_MS,
  heartbeatMs: 20_000,
  failoverMs: 300_000,
  failoverLimit: 30,
  floorMs: FLOOR_MS,
  packLeftSettleMs: 15_000,
  degradedMs: 600_000,
  sweepMs: 120_000,
  helmRetryMs: 5000,
  gateDeadlineMs: 30_000,
  imageRetryMs: 1000,
  activityEntries: 20_000,
  activityBacklog: 32_000_000,
  webhook: {},
  rulesOptIn: false,
};

/** What every controller is given. */
export interface Runtime {
  fleet: Fleet;
  helm: Helm;
  log: Logger;
  signal: AbortSignal;
  settings: Settings;
}

/** What an agent is given, in either mode. Of the hub it may use only its own cluster's namespace. */
export interface AgentRuntime extends Omit<Runtime, "fleet"> {
  fleet: AgentView;
  side: Side;
  webhook: WebhookServer;
  /** Undefined while it is not known. */
  hubId(): string | undefined;
}

/** Asks for another try, with backoff. Its cause is already in a status, so it is not logged. */
export class NotYet extends Error {}

/** The diagnostics channel on which each run of a controller is told. */
export const RECONCILED = "berth.reconciled";
export interface Reconciled {
  controller: string;
  result: "done" | "retry" | "error";
  seconds: number;
}
const reconciled = channel(RECONCILED);

/** A conflict only says that a cache was behind. The next run sees the newer object. */
function isRoutine(error: unknown): boolean {
  return isKubeError(error, 409) || error instanceof NotYet;
}

/** A queue whose failures are logged once each, however often they repeat. */
export function queueFor(
  { log, signal }: Pick<Runtime, "log" | "signal">,
  controller: string,
  run: (key: string) => Promise<Next | void>,
  options: Pick<QueueOptions, "concurrency" | "priority">,
): WorkQueue {
  const logged = new Map<string, string>();
  const onError = (key: string, error: unknown): void => {
    if (isRoutine(error) || logged.get(key) === messageOf(error)) return;
    logged.set(key, messageOf(error));
    log.warn({ controller, key }, messageOf(error));
  };
  const runAndForget = async (key: string): Promise<Next | void> => {
    const began = performance.now();
    let result: Reconciled["result"] = "done";
    try {
      const next = await run(key);
      logged.delete(key);
      return next;
    } catch (error) {
      result = isRoutine(error) ? "retry" : "error";
      throw error;
    } finally {
      reconciled.publish({ controller, result, seconds: (performance.now() - began) / 1000 });
    }
  };
  return new WorkQueue(runAndForget, { ...options, signal, onError });
}

/** Calls now, and again whenever the caches recover, since nothing is decided while they are stale. */
export function whenFresh({ fleet }: { fleet: AgentView }, resync: () => void): void {
  const check = (): void => {
    if (fleet.fresh) resync();
  };
  fleet.onHealthChange(check);
  check();
}
