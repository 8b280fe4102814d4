import {
  allRepaired,
  type Change,
  DELETED,
  describeChange,
  noticing,
  repairIsDueAt,
} from "@/lib/engine/delivery/drift";
import { failed, progressing, type State } from "@/lib/engine/delivery/health";
import type { Outcome } from "@/lib/engine/delivery/outcome";
import {
  type Claim,
  cleansItselfUp,
  entryKey,
  hasRightOwners,
  isPreexisting,
  isUpToDate,
  marksOn,
} from "@/lib/engine/delivery/ownership";
import { goSideBySide, UPDATE } from "@/lib/engine/delivery/strategy";
import { HELM_MANAGER } from "@/lib/engine/helm/marks";
import { isFieldConflict } from "@/lib/kube/errors";
import type { Informer } from "@/lib/kube/informer";
import { type AnyObject, keyOf } from "@/lib/model/object";
import type { AppliedResource } from "@/lib/model/resources";
import type { Ledger } from "./ledger";
import type { Member } from "./member";
import { ObjectWriter } from "./object-writer";
import { refusalOf } from "./refusal";
import type { SingleReader } from "./single-watches";
import type { Rival, WantedObject, Work } from "./work";

export const PAUSED = "Delivery is paused.";

/** One pass of the applier over a work. */
export interface Run {
  member: Member;
  work: Work;
  ledger: Ledger;
  read: SingleReader;
}

/** A wanted object, with its place on the member. */
export interface Located extends WantedObject {
  cache: Informer<AnyObject>;
  entry: AppliedResource;
  /** As it was before this run, if Berth had not marked it. */
  unmarked?: AnyObject;
}

type Verdict = State & Pick<Outcome, "applied" | "obstacle" | "waitsUntil">;

/** Brings one object to its wanted content, and notes in the ledger what it found and did. */
export function settleObject(run: Run, wanted: Located): Promise<Outcome> {
  return run.member.lock.run(entryKey(wanted.entry), () => new Settlement(run, wanted).outcome());
}

class Settlement {
  private entry: AppliedResource;
  private live: AnyObject | undefined;
  private autoscaler: string | undefined;
  private readonly rivals: Rival[];
  private readonly writer: ObjectWriter;

  constructor(
    private readonly run: Run,
    private wanted: Located,
  ) {
    this.entry = wanted.entry;
    this.live = wanted.cache.get(keyOf(wanted.entry)) ?? wanted.unmarked;
    this.rivals = run.work.rivalsFor(wanted.feed, wanted.entry);
    this.writer = new ObjectWriter(wanted.cache, wanted.strategy);
  }

  async outcome(): Promise<Outcome> {
    const { feed, object, cache, isReadWhole } = this.wanted;
    const verdict = await this.settle().catch((error: unknown): Verdict => ({
      ...refusalOf(error, object),
      applied: false,
      obstacle: isFieldConflict(error) ? "Conflict" : undefined,
    }));
    const { entry, autoscaler } = this;
    if (this.run.ledger.entries.has(entryKey(entry)))
      this.run.ledger.entries.set(entryKey(entry), entry);
    const live = isReadWhole && this.live ? await this.run.read(cache.resource, entry) : this.live;
    const { preexisting, drift } = entry;
    return { ...verdict, feed, live, at: entry, preexisting, drift, autoscaler };
  }

  private async settle(): Promise<Verdict> {
    const { hash, strategy } = this.wanted;
    if (!this.live) {
      if (this.entry.ranOnce === hash)
        return { ...this.run.member.endings.of(this.entry), applied: true };
      const wait = this.waitFor(this.entry.uid && !this.entry.ranOnce ? DELETED : undefined);
      if (wait) return { ...wait, applied: false };
      const created = await this.writer.create(this.claim());
      if (created) return this.accept(created);
      this.live = await this.run.member.client.get(this.wanted.cache.resource, this.entry);
    }
    const { live } = this;
    if (!live) return { ...progressing("It was deleted just now."), applied: false };
    await this.noteIfPreexisting(live);
    if (strategy.type === "CreateOnly") return this.leaveAsItIs(live);

    const holder = this.holderOf(live);
    if (holder && holder.hash !== hash) {
      if (!holder.wantsSecret(this.wanted.object)) return conflictWith(holder);
      this.wanted = { ...this.wanted, hash: holder.hash };
    }
    this.autoscaler = await this.run.member.autoscalers.ownerOf(this.wanted.object, live);
    this.writer.leavesReplicas = this.autoscaler !== undefined;
    const claim = this.claim(holder);
    const raised = this.autoscaler && !this.run.work.paused ? await this.raise(live) : live;
    const isIntact =
      isUpToDate(raised, claim) && this.entry.fields === this.writer.fingerprint(raised);
    return isIntact ? this.accept(raised) : this.update(raised, claim);
  }

  private async raise(live: AnyObject): Promise<AnyObject> {
    let raised = live;
    await this.run.member.autoscalers.raise(this.wanted.object, live, async (replicas) => {
      raised = await this.writer.scale(live, replicas);
    });
    return raised;
  }

  private async update(live: AnyObject, claim: Claim): Promise<Verdict> {
    const { work } = this.run;
    const previous = this.entry.manager ?? UPDATE.manager;
    const isHandedOn = this.entry.uid !== undefined && previous !== claim.manager;
    const wasApplied = (this.entry.hash ?? marksOn(live, claim.manager).hash) === claim.hash;

    const release = work.listingOf(live);
    if (release && (await this.writer.overrules(HELM_MANAGER, claim))) return conflictWith(release);

    let change: Change | undefined;
    if (wasApplied && !isHandedOn) {
      const inspection = await this.writer.inspect(claim);
      if (inspection.isIntact) return this.accept(inspection.live);
      change = this.isReplaced(live) ? DELETED : inspection.change;
      const neighbour = this.rivals.find(
        ({ strategy }) =>
          goSideBySide(strategy, this.wanted.strategy) && strategy.manager === change?.manager,
      );
      if (neighbour) return conflictWith(neighbour);
    }
    const wait = this.waitFor(change);
    if (wait && !wasApplied) return { ...wait, applied: false };
    if (wait)
      return { ...this.run.member.causes.judge(live), applied: true, waitsUntil: wait.waitsUntil };

    if (
      isHandedOn &&
      !work.paused &&
      !this.rivals.some(({ strategy }) => strategy.manager === previous)
    )
      await this.writer.inheritFrom(previous, claim);
    return this.accept(await this.writer.update(live, claim));
  }

  /** Someone deleted it, and made another of the same name. */
  private isReplaced(live: AnyObject): boolean {
    return this.entry.uid !== undefined && this.entry.uid !== live.metadata.uid;
  }

  private async leaveAsItIs(live: AnyObject): Promise<Verdict> {
    const claim = this.claim();
    const isRight = hasRightOwners(live, claim) || this.run.work.paused;
    return this.accept(isRight ? live : await this.writer.setOwners(live, claim));
  }

  /** That must be on record before Berth's marks are on the object. */
  private async noteIfPreexisting(live: AnyObject): Promise<void> {
    const { ledger, work } = this.run;
    if (this.entry.preexisting || !isPreexisting(live, ledger.known(this.entry))) return;
    this.entry = { ...this.entry, preexisting: true };
    if (work.paused) return;
    ledger.entries.set(entryKey(this.entry), this.entry);
    await ledger.save();
  }

  /** The rival that has the say about the object's content. */
  private holderOf(live: AnyObject): Rival | undefined {
    const { strategy, hash } = this.wanted;
    const own = marksOn(live, strategy.manager);
    if (own.holder === this.run.work.holder && own.hash === hash) return undefined;
    return this.rivals.find(
      (rival) =>
        !goSideBySide(rival.strategy, strategy) &&
        rival.holder === marksOn(live, rival.strategy.manager).holder,
    );
  }

  private claim(holder?: Rival): Claim {
    const { work, ledger } = this.run;
    const { object, hash, strategy } = this.wanted;
    return {
      object,
      hash,
      holder: (holder?.strategy.manager === strategy.manager ? holder : work).holder,
      manager: strategy.manager,
      work: ledger.stored,
      stays: Boolean(this.entry.preexisting || work.orphans?.(this.entry)),
    };
  }

  /** Records a change by someone else, if there is one. Undefined if the object may be written now. */
  private waitFor(change: Change | undefined): Omit<Verdict, "applied"> | undefined {
    const drift = change && noticing(this.entry.drift, change, Date.now());
    if (drift) this.entry = { ...this.entry, drift };
    const news = change ? `${describeChange(change)}. ` : "";
    if (this.run.work.paused) return { ...progressing(news + PAUSED), waitsUntil: Infinity };
    const due = drift ? repairIsDueAt(drift[0]) : 0;
    if (due <= Date.now()) return undefined;
    return { ...progressing(`${news}That keeps happening, so the repair waits.`), waitsUntil: due };
  }

  private accept(live: AnyObject): Verdict {
    const { object, hash, strategy } = this.wanted;
    const isKeptUp = strategy.type !== "CreateOnly";
    this.live = live;
    this.entry = {
      ...this.entry,
      uid: live.metadata.uid,
      hash: isKeptUp ? hash : undefined,
      fields: isKeptUp ? this.writer.fingerprint(live) : undefined,
      manager: strategy.manager === UPDATE.manager ? undefined : strategy.manager,
      ranOnce: cleansItselfUp(object) ? hash : undefined,
      drift: allRepaired(this.entry.drift),
    };
    return { ...this.run.member.causes.judge(live), applied: true };
  }
}

function conflictWith({ title, isInStep }: Pick<Rival, "title" | "isInStep">): Verdict {
  const state = isInStep
    ? failed(`${title} delivers it too, with different content.`)
    : progressing(`${title} delivers it too, from another version of its feed.`);
  return { ...state, applied: false, obstacle: isInStep ? "Conflict" : undefined };
}
