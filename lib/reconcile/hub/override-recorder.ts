import { deleterOf, namedAuthorOf } from "@/lib/engine/authorship";
import { counts, policyOf, VOID } from "@/lib/engine/overrides/policy";
import { decisionsOn } from "@/lib/engine/overrides/release";
import { historyOf, liveOverride, nextRevision } from "@/lib/engine/overrides/revisions";
import { expiredOverrideRevisions } from "@/lib/engine/retention";
import type { Caches } from "@/lib/fleet/fleet";
import {
  addFinalizers,
  createOnce,
  patchMetadata,
  removeFinalizers,
} from "@/lib/kube/cached-writes";
import { uniqueBy } from "@/lib/model/collections";
import { reserved } from "@/lib/model/hub-state";
import { ANNOTATION, FINALIZER } from "@/lib/model/labels";
import { overrideKey, overrideNameOf } from "@/lib/model/names";
import { keyOf } from "@/lib/model/object";
import type { Approval, Override, OverrideName, OverrideRevision } from "@/lib/model/resources";
import { KeyedLock } from "../keyed-lock";
import { queueFor, type Runtime, whenFresh } from "../runtime";
import { removeRevisions } from "./sweeper";

/** Turns each edit and deletion of an override into an OverrideRevision. */
export class OverrideRecorder {
  private readonly lock = new KeyedLock();
  /** Only the last sight of a deleted override tells who deleted it. */
  private readonly lastSeen = new Map<string, Override>();

  constructor(private readonly runtime: Runtime) {
    const { state } = runtime.fleet;
    const queue = queueFor(
      runtime,
      "overrides",
      (key) => this.record(JSON.parse(key) as OverrideName),
      { concurrency: 4 },
    );
    const enqueue = (name: OverrideName): void => queue.add(JSON.stringify(name));
    const onOverride = (now?: Override, before?: Override): void => {
      const override = now ?? before;
      if (!override) return;
      const name = overrideNameOf(override);
      if (!now) this.lastSeen.set(overrideKey(name), override);
      enqueue(name);
    };
    state.globalizations.onChange(onOverride);
    state.localizations.onChange(onOverride);
    state.overrideRevisions.onChange(
      (now, before) => !now && before && enqueue(before.spec.override),
    );
    state.approvals.onChange((approval) => {
      const revision = approval && state.overrideRevisions.get(reserved(approval.spec.revision));
      if (revision) enqueue(revision.spec.override);
    });
    const resync = (): void => this.names((table) => table.all()).forEach(enqueue);
    state.hubs.onChange(resync);
    whenFresh(runtime, resync);
  }

  /**
   * Makes the revisions and decisions for some feeds reflect every write made before this call.
   * Watches of different kinds are not in step, so an update could otherwise miss the override that
   * was written just before it, or ship the revision that was just rejected.
   */
  async catchUp(feeds: string[]): Promise<void> {
    const { globalizations, localizations } = this.runtime.fleet.state;
    await Promise.all([globalizations.catchUp(), localizations.catchUp(), this.catchUpDecisions()]);
    const names = this.names((table) => feeds.flatMap((feed) => table.by("feed", feed)));
    await Promise.all(names.map((name) => this.record(name)));
  }

  /** The same for the decisions alone, and for the policy under which they count. */
  async catchUpDecisions(): Promise<void> {
    const { approvals, hubs } = this.runtime.fleet.state;
    await Promise.all([approvals.catchUp(), hubs.catchUp()]);
  }

  /** The overrides that exist or have a history, among those that `pick` takes from each table. */
  private names(
    pick: <T>(table: { all(): T[]; by(index: "feed", value: string): T[] }) => T[],
  ): OverrideName[] {
    const { globalizations, localizations, overrideRevisions } = this.runtime.fleet.state;
    const live = [...pick(globalizations), ...pick(localizations)].map(overrideNameOf);
    return uniqueBy(
      [...live, ...pick(overrideRevisions).map(({ spec }) => spec.override)],
      overrideKey,
    );
  }

  private record(name: OverrideName): Promise<void> {
    const { fleet } = this.runtime;
    const key = overrideKey(name);
    return this.lock.run(key, async () => {
      if (!fleet.fresh) return;
      await this.confirmAbsence(name);
      // The policy goes into a revision for good, so a change of it a moment ago must count.
      if (nextRevision(fleet.state, name)) await fleet.state.hubs.catchUp();
      const stored = this.cacheOf(name).get(keyOf(name));
      const next = nextRevision(
        fleet.state,
        name,
        this.deleterOf(stored ?? this.lastSeen.get(key)),
      );
      const asOf = this.cacheOf(name).unchangedSince(keyOf(name));
      if (next?.secret) await createOnce(fleet.state.secrets, next.secret);
      if (next) await createOnce(fleet.state.overrideRevisions, dated(next.revision, asOf));
      this.lastSeen.delete(key);
      if (stored) await this.holdForDeleter(name, stored);
      await this.voidOwnApprovals(name);
      await removeRevisions(fleet.state, expiredOverrideRevisions(fleet.state, name));
    });
  }

  private async voidOwnApprovals(name: OverrideName): Promise<void> {
    const { state } = this.runtime.fleet;
    const unmarked = (): Approval[] =>
      historyOf(state, name).flatMap((revision) =>
        decisionsOn(state, revision, "Approved").filter(
          (each) => !counts(state, revision, each) && !each.metadata.annotations?.[VOID],
        ),
      );
    // The mark is for good, so it must not rest on a policy that has just been lifted.
    if (unmarked().length > 0) await state.hubs.catchUp();
    for (const approval of unmarked())
      await patchMetadata(state.approvals, approval, { annotations: { [VOID]: "true" } });
  }

  private deleterOf(override: Override | undefined): string | undefined {
    return (
      override &&
      (policyOf(this.runtime.fleet.state) === "Required" ? namedAuthorOf : deleterOf)(override)
    );
  }

  /** Under Required, a deleted override stays until its deleter is on record, who may then not approve. */
  private async holdForDeleter(name: OverrideName, override: Override): Promise<void> {
    const holds =
      !override.metadata.deletionTimestamp && policyOf(this.runtime.fleet.state) === "Required";
    await (holds ? addFinalizers : removeFinalizers)(this.cacheOf(name), override, FINALIZER);
  }

  /** A recorded deletion can ship at once, so it rests on the hub's own word, not on a cache. */
  private async confirmAbsence(name: OverrideName): Promise<void> {
    const { hub, state } = this.runtime.fleet;
    if (liveOverride(state, name) || historyOf(state, name).at(-1)?.spec.deleted !== false) return;
    const cache = this.cacheOf(name);
    const override = await hub.get(cache.resource, name);
    if (override) cache.observe(override);
  }

  private cacheOf({ kind }: OverrideName): Caches["globalizations" | "localizations"] {
    const { state } = this.runtime.fleet;
    return kind === "Localization" ? state.localizations : state.globalizations;
  }
}

/** Whether a revision rides with an update depends on which of the two was written first. */
function dated(revision: OverrideRevision, version: number): OverrideRevision {
  const annotations = { [ANNOTATION.writtenBy]: String(version) };
  return { ...revision, metadata: { ...revision.metadata, annotations } };
}
