import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@/lib/model/errors";
import type { KubeClient } from "./client";
import { isKubeError } from "./errors";
import { holdLease, LEADER, type Lease, leases, releaseLease } from "./lease";

export const LEASE_MS = 15_000;

export interface Candidacy {
  /** A process that starts under the holder's name is taken for its successor, and waits for nobody. */
  identity: string;
  leaseMs: number;
  signal: AbortSignal;
  /** It leads: for the first time, or again after the hub was away. */
  onLead(): void;
  /** Another process has taken the Lease from this one. */
  onDeposed(holder: string): void;
  onNews(message: string): void;
}

/**
 * Competes for the hub's Lease. No two clocks are compared: a leader stops acting two thirds of a
 * term after it sent its last renewal, and the others wait until they have seen none for a whole one.
 */
export class Election {
  private heldUntil = 0;
  private hasLed = false;
  private seen?: { version?: string; at: number };
  private said = "";
  private running?: Promise<void>;

  constructor(
    private readonly client: KubeClient,
    private readonly candidacy: Candidacy,
  ) {}

  get holds(): boolean {
    return performance.now() < this.heldUntil;
  }

  /** Resolves after the first try. Rejects if this user may never lead. */
  async start(): Promise<void> {
    await this.attempt().catch((cause: unknown) => {
      if (!isKubeError(cause, 403)) return this.stumble(cause);
      const needs = `berth serve must get, create, update and delete the Lease ${LEADER.namespace}/${LEADER.name}`;
      throw new Error(`${needs}: ${cause.message}`, { cause });
    });
    this.running = this.run();
  }

  /** After the signal, and once nothing is being written: lets another replica begin at once. */
  async resign(): Promise<void> {
    await this.running;
    this.heldUntil = 0;
    if (this.hasLed) await releaseLease(this.client, LEADER, this.candidacy.identity);
  }

  private async run(): Promise<void> {
    const { leaseMs, signal } = this.candidacy;
    for (;;) {
      await sleep(leaseMs / (this.holds ? 6 : 15), undefined, { signal }).catch(() => undefined);
      if (signal.aborted) return;
      await this.attempt().catch((error: unknown) => this.stumble(error));
    }
  }

  private async attempt(): Promise<void> {
    const { identity, leaseMs, signal, onLead, onDeposed } = this.candidacy;
    const lease = await this.client.get(leases, LEADER);
    const holder = lease?.spec.holderIdentity;
    if (signal.aborted) return;
    if (lease && holder && holder !== identity) {
      this.heldUntil = 0;
      if (this.hasLed) return onDeposed(holder);
      if (!this.hasRunOut(lease)) return this.say(`${holder} runs the controllers.`);
    }
    const sentAt = performance.now();
    await holdLease(this.client, lease?.metadata ?? LEADER, identity, leaseMs);
    const held = this.holds;
    this.heldUntil = sentAt + (leaseMs * 2) / 3;
    this.hasLed = true;
    this.say("This process runs the controllers.");
    if (!held) onLead();
  }

  private hasRunOut({ metadata: { resourceVersion: version }, spec }: Lease): boolean {
    const now = performance.now();
    if (!this.seen || this.seen.version !== version) this.seen = { version, at: now };
    return now - this.seen.at >= (spec.leaseDurationSeconds ?? 0) * 1000;
  }

  /** The leader could not renew while the hub was away either, so it gets a whole term afterwards. */
  private stumble(error: unknown): void {
    this.seen = undefined;
    if (!isKubeError(error, 409) && !this.candidacy.signal.aborted)
      this.say(`The Lease cannot be reached: ${messageOf(error)}`);
  }

  private say(message: string): void {
    if (message !== this.said) this.candidacy.onNews(message);
    this.said = message;
  }
}
