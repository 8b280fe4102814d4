import { randomBytes } from "node:crypto";
import { hostname } from "node:os";
import type { Logger } from "pino";
import type { Fleet } from "@/lib/fleet/fleet";
import { KubeClient } from "@/lib/kube/client";
import { Election, LEASE_MS } from "@/lib/kube/election";
import { messageOf } from "@/lib/model/errors";
import { pods } from "@/lib/model/core-resources";
import { LABEL } from "@/lib/model/labels";
import { queueFor } from "@/lib/reconcile/runtime";
import type { Lifetime } from "./lifetime";
import type { ReplicaFlags } from "../flags/operation";

const RESIGN_MS = 2000;

/**
 * Calls `lead` once this process has the hub's Lease. If it has it at the first try, that is before
 * this resolves. A leader that is deposed ends, as no controller can be sure what it has missed.
 */
export async function whenLeading(
  life: Lifetime,
  fleet: Fleet,
  log: Logger,
  flags: ReplicaFlags,
  lead: () => Promise<void>,
): Promise<void> {
  const identity = flags.replica ?? `${hostname()}-${randomBytes(4).toString("hex")}`;
  // Connections of its own, so that no renewal queues behind the controllers' writes.
  const client = new KubeClient(fleet.hub.connection);
  let leading: Promise<void> | undefined;
  const labels = queueFor({ log, signal: life.signal }, "leader-label", () => label(), {
    concurrency: 1,
  });
  const election = new Election(client, {
    identity,
    leaseMs: flags.leaseSeconds ? flags.leaseSeconds * 1000 : LEASE_MS,
    signal: life.signal,
    onNews: (message) => log.info({ replica: identity }, message),
    onDeposed: (holder) => life.fail(new Error(`${holder} has taken over the controllers.`)),
    onLead() {
      fleet.resync();
      leading ??= lead().catch(life.fail);
      labels.add("pod");
    },
  });

  async function label(): Promise<void> {
    if (!flags.labelPod) return;
    const patch = { metadata: { labels: { [LABEL.leader]: leading ? "true" : null } } };
    await client.mergePatch(pods, { namespace: flags.labelPod, name: identity }, patch);
  }

  life.defer(async () => {
    // No write of this process may land after its successor's first.
    await fleet.hub.close();
    const overdue = setTimeout(() => void client.close(), RESIGN_MS);
    await election
      .resign()
      .catch((error: unknown) => log.warn(`The Lease was not released: ${messageOf(error)}`));
    clearTimeout(overdue);
    await client.close();
  });
  fleet.election = election;
  labels.add("pod");
  await election.start();
  await leading;
}
