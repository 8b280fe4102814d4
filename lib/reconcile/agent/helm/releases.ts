import { READY, type State, worst } from "@/lib/engine/delivery/health";
import { stageOf } from "@/lib/engine/delivery/lifecycle";
import { wantedRelease, type WantedRelease } from "@/lib/engine/helm/wanted";
import type { ReleaseAt } from "@/lib/kube/helm/helm";
import { isChart } from "@/lib/model/chart";
import { remember } from "@/lib/model/collections";
import type { Delivery } from "@/lib/model/description";
import { sameJson } from "@/lib/model/digest";
import { feedKey } from "@/lib/model/feed";
import { keyOf, parseKey } from "@/lib/model/object";
import type { AppliedResource } from "@/lib/model/resources";
import type { AgentRuntime } from "../../runtime";
import type { Member } from "../member";
import { ReleaseInventory } from "./inventory";
import { Release } from "./release";
import { letGo, type Pass, settleRelease } from "./settle";
import { type Standing, unreadable, writeReleaseStatuses } from "./standing";
import { HelmWatches } from "./watches";

export interface ReleasesReport {
  /** By the chart's feed key. */
  standings: Map<string, Standing>;
  /** Ready once every release that is no longer wanted has gone. */
  removal: State;
  /** When to look again, whatever the watches say. */
  dueAt: number;
}

export interface Conditions {
  paused: boolean;
  /** The delivery's other objects are applied, its unwanted custom objects have gone, and the hub agrees. */
  mayRemove(): Promise<boolean>;
}

/** A custom object's finalizer may need an operator that a release runs, so it goes before the release does. */
export function goesBeforeReleases({ kind = "" }: Pick<AppliedResource, "kind">): boolean {
  return stageOf(kind) === stageOf("");
}

/** The Helm releases on one member. */
export class Releases {
  /** By `namespace/name`. */
  private readonly known = new Map<string, Release>();
  private readonly watches: HelmWatches;

  constructor(
    private readonly runtime: AgentRuntime,
    private readonly member: Member,
    private readonly notify: (subscription: string) => void,
  ) {
    this.watches = new HelmWatches(member, (key) => this.known.get(key)?.changed());
    member.onNews((identity) => {
      for (const release of this.known.values())
        if (release.objects.has(identity)) release.changed();
    });
  }

  /** Whether an unwanted object of the delivery must stay for now: a release has yet to replace it, or may still need it. */
  holdsPruning(
    hubHash: string,
    delivery: Delivery,
  ): (entry: Pick<AppliedResource, "kind">) => boolean {
    const inventory = new ReleaseInventory(this.member, hubHash, delivery);
    const wanted = this.wantedIn(delivery);
    const isArriving = wanted.some(({ at, inputs }) => inventory.notesOn(at)?.deployed !== inputs);
    const isLeaving = unwantedIn(inventory, wanted).length > 0;
    return (entry) => isArriving || (isLeaving && !goesBeforeReleases(entry));
  }

  /** Starts whatever runs of helm are due, waits for none, and reports into the HelmReleases. */
  async reconcile(
    hubHash: string,
    delivery: Delivery,
    { paused, mayRemove }: Conditions,
  ): Promise<ReleasesReport> {
    const { runtime, member } = this;
    const inventory = new ReleaseInventory(member, hubHash, delivery);
    const wanted = this.wantedIn(delivery);
    const unwanted = unwantedIn(inventory, wanted);
    const pass: Pass = {
      state: runtime.fleet.state,
      member,
      hubHash,
      delivery,
      inventory,
      paused,
      wanted,
      unwanted,
    };
    const withRelease = <T>(at: ReleaseAt, work: (release: Release) => Promise<T>): Promise<T> =>
      member.lock.run(`release ${keyOf(at)}`, () =>
        work(this.releaseAt(at, delivery.subscription)),
      );

    const listed = inventory.entries;
    const standings = new Map<string, Standing>();
    for (const each of wanted)
      standings.set(
        feedKey(each.feed),
        await withRelease(each.at, (release) => settleRelease(pass, release, each)).catch(
          unreadable,
        ),
      );
    await writeReleaseStatuses(runtime.fleet.state, delivery, standings);

    // An old release may be all that still serves, for as long as its successor is not deployed.
    const isReplaced =
      unwanted.length > 0 &&
      [...standings.values()].every(({ applied }) => applied) &&
      (await mayRemove());
    const removals: (State & { dueAt?: number })[] = [];
    for (const entry of unwanted)
      removals.push(
        await withRelease(entry, (release) => letGo(pass, release, isReplaced)).catch(unreadable),
      );
    if (inventory.entries.length === 0 && !paused) await inventory.discard();
    this.forgetUnused(delivery.subscription, [...wanted.map(({ at }) => at), ...inventory.entries]);

    // Objects whose pruning was held may be free now.
    if (!sameJson(listed, inventory.entries)) this.notify(delivery.subscription);
    const dueAt = Math.min(
      ...[...standings.values(), ...removals].map((each) => each.dueAt ?? Infinity),
    );
    return { standings, removal: worst([READY, ...removals]), dueAt };
  }

  interrupt(): void {
    for (const release of this.known.values()) release.interrupt();
  }

  private wantedIn({ cluster, objects }: Delivery): WantedRelease[] {
    const { namespace = "" } = parseKey(cluster);
    return [...objects.values()]
      .filter(({ feed }) => isChart(feed))
      .map(({ object }) => wantedRelease(this.runtime.fleet.state.secrets, namespace, object));
  }

  private releaseAt({ name, namespace }: ReleaseAt, subscription: string): Release {
    const { runtime, member, watches, notify } = this;
    const at = { name, namespace };
    const release = remember(
      this.known,
      keyOf(at),
      () => new Release(runtime, member, watches, at, notify),
    );
    release.subscriptions.add(subscription);
    return release;
  }

  private forgetUnused(subscription: string, used: ReleaseAt[]): void {
    const keys = new Set(used.map(keyOf));
    for (const [key, release] of this.known) {
      if (keys.has(key) || !release.subscriptions.delete(subscription)) continue;
      // Whoever was in conflict with this Subscription may go ahead now.
      release.changed();
      if (release.subscriptions.size > 0) continue;
      release.close();
      this.known.delete(key);
    }
  }
}

function unwantedIn({ entries }: ReleaseInventory, wanted: WantedRelease[]): AppliedResource[] {
  return entries.filter((entry) => !wanted.some(({ key }) => key === keyOf(entry)));
}
