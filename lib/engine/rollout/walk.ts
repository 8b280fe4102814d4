import { digest } from "@/lib/model/digest";
import { millisecondsOf } from "@/lib/model/duration";
import { byText } from "@/lib/model/object";
import type {
  RolloutFailure,
  RolloutPhase,
  RolloutStatus,
  Stage,
  StageRecord,
} from "@/lib/model/resources";
import { concurrencyOf, stagesOf } from "./policy";
import {
  bySharedOrder,
  counts,
  isDrained,
  isLeftAfter,
  iso,
  isWithdrawn,
  type Member,
  type Situation,
  type Step,
} from "./situation";

type Updating = NonNullable<RolloutStatus["updating"]>[number];

/** A stage's progress stands only while its rules, and those of the stages before it, are the same. */
function recordsFor(stages: Stage[], stored: StageRecord[] = []): StageRecord[] {
  let isIntact = true;
  return stages.map(({ maxConcurrent, ...rules }, place) => {
    const hash = digest(rules, 8);
    const record = stored[place];
    isIntact &&= record?.hash === hash;
    return isIntact && record ? { ...record } : { name: rules.name, hash };
  });
}

/** One pass over the stages, in order. */
export class Walk {
  private readonly stages: Stage[];
  private readonly records: StageRecord[];
  private readonly byStage: Member[][];
  private readonly known: Map<string, Updating>;
  private readonly updating: Updating[] = [];
  private readonly admitted = new Set<string>();
  private readonly due: Member[] = [];
  private readonly alarms: number[] = [];
  private desertion: RolloutFailure | undefined;

  constructor(
    private readonly status: RolloutStatus,
    private readonly situation: Situation,
  ) {
    this.stages = stagesOf(situation.spec);
    this.records = recordsFor(this.stages, status.stages);
    this.byStage = this.stages.map(() => []);
    for (const member of situation.members) this.byStage[member.stage]?.push(member);
    this.known = new Map(status.updating?.map((each) => [each.cluster, each]));
  }

  run(isResumed: boolean): Step {
    const { phase, failure } = this.status;
    if (isWithdrawn(phase)) return this.result(phase, failure);
    for (const member of this.reached()) if (member.has) this.admitted.add(member.key);
    if (phase === "Halted") return this.result(phase, failure);

    for (const member of this.reached()) this.watch(member, isResumed);
    const settled = new Set(this.admitted);
    const earlier = this.firstFailure();
    const next = earlier ? undefined : this.walk();
    const found = earlier ?? this.firstFailure() ?? this.desertion;
    if (next && !found) return this.result(next);

    // What this pass let in does not go out after all.
    for (const key of this.admitted) if (!settled.has(key)) this.admitted.delete(key);
    const { spec } = this.situation;
    const goesBack = spec.onFailure === "RollBack" && this.status.stable !== undefined;
    return this.result(goesBack ? "RolledBack" : "Halted", found);
  }

  /** The members of the stages that have opened. */
  private reached(): Member[] {
    return this.byStage.filter((_, place) => this.records[place]?.openedAt).flat();
  }

  private walk(): RolloutPhase {
    const { orders, now } = this.situation;
    for (const [place, stage] of this.stages.entries()) {
      const record = this.records[place] as StageRecord;
      const members = this.byStage[place] ?? [];
      if (!record.openedAt) {
        if (orders.paused) return "Paused";
        if (this.isGated(stage, place)) return "AwaitingApproval";
        record.openedAt = iso(now);
        for (const member of members) this.watch(member, true);
      }
      this.admit(stage, members, record);
      const counted = members.filter((member) => counts(member, orders));
      const isUnproven =
        !record.passedAt &&
        (this.isDeserted(place, counted) || isDrained(place, this.situation.members, orders));
      if (isUnproven || !counted.every(({ has, health }) => has && health === "Ready")) {
        // Even a stage that has passed holds up the rest while it is unwell, and any soak starts anew.
        for (const each of this.records) if (!each.passedAt) each.healthySince = undefined;
        return orders.paused ? "Paused" : "Progressing";
      }
      if (record.passedAt) continue;
      record.healthySince ??= iso(now);
      if (orders.paused) return "Paused";
      if (counted.length > 0 && this.soaks(stage, record.healthySince)) return "Soaking";
      record.passedAt = iso(now);
    }
    return "Completed";
  }

  /** A stage that loses its clusters, if only to a label that flickers, has proved nothing. */
  private isDeserted(place: number, [first]: Member[]): boolean {
    const { members, orders, spec, now } = this.situation;
    const record = this.records[place] as StageRecord;
    const { had, emptySince = iso(now) } = record;
    record.emptySince = undefined;
    if (first) record.had = first.key;
    if (first || !had || orders.skipped.has(had) || !isLeftAfter(place, members)) return false;
    record.emptySince = emptySince;
    if (this.isDue(Date.parse(emptySince) + millisecondsOf(spec.progressDeadline))) {
      const message = `It left the stage ${record.name} before that had passed, and no other cluster is in it.`;
      this.desertion = { cluster: had, stage: record.name, message, time: iso(now) };
    }
    return true;
  }

  /** With nothing left to change from here on, there is nothing to approve. */
  private isGated({ name, requireApproval }: Stage, place: number): boolean {
    const { orders, members } = this.situation;
    if (!requireApproval || orders.approved.has(name)) return false;
    return members.some(({ stage, has }) => stage >= place && !has);
  }

  private soaks({ soak }: Stage, since: string): boolean {
    const { members } = this.situation;
    if (this.status.changesNothing && members.every(({ has }) => has)) return false;
    return millisecondsOf(soak) > 0 && !this.isDue(Date.parse(since) + millisecondsOf(soak));
  }

  private isDue(time: number): boolean {
    const { now, keepsTimeFrom } = this.situation;
    const due = Math.max(time, keepsTimeFrom ?? time);
    if (keepsTimeFrom !== undefined && now >= due) return true;
    this.alarms.push(due);
    return false;
  }

  private admit(stage: Stage, members: Member[], record: StageRecord): void {
    const { orders, now } = this.situation;
    const busy = members.filter(
      (each) => each.has && each.health !== "Ready" && counts(each, orders),
    );
    let room = concurrencyOf(stage, members.length) - busy.length;
    // A cluster that is silent, or awaits another rollout, would hold its place without getting anywhere.
    const delay = ({ health, awaits }: Member): number =>
      2 * Number(health === "Unknown") + Number(awaits !== undefined);
    const inTurn = (a: Member, b: Member): number =>
      delay(a) - delay(b) || (a.awaits && b.awaits ? bySharedOrder(a, b) : 0);
    for (const member of members.toSorted(inTurn)) {
      const { key, has, joins, paused, failsAlready } = member;
      if (has) this.admitted.add(key);
      if (has || paused || (orders.paused && !(joins && record.passedAt))) continue;
      if (counts(member, orders) && !joins && room-- <= 0) continue;
      if (member.awaits) {
        this.due.push(member);
        continue;
      }
      this.admitted.add(key);
      if (counts(member, orders))
        this.updating.push({ cluster: key, since: iso(now), excused: failsAlready || undefined });
    }
  }

  /** Starts or keeps the clock of a cluster that has the revision and is not healthy. */
  private watch({ key, stage, has, health, paused, leaves }: Member, excuses: boolean): void {
    const { orders, now } = this.situation;
    if (!has || health === "Ready" || paused || leaves || orders.skipped.has(key)) return;
    // Once a stage has passed, silence there holds the rollout, but is not the revision's failure.
    if (health === "Unknown" && this.records[stage]?.passedAt) return;
    const excused = (excuses && health === "Failed") || undefined;
    this.updating.push(this.known.get(key) ?? { cluster: key, since: iso(now), excused });
  }

  private firstFailure(): RolloutFailure | undefined {
    const { spec, members, now } = this.situation;
    const clocks = new Map(this.updating.map((each) => [each.cluster, each]));
    for (const member of members.toSorted((a, b) => a.stage - b.stage)) {
      const clock = clocks.get(member.key);
      if (!clock) continue;
      const { key, has, health, broken } = member;
      const isLate = this.isDue(Date.parse(clock.since) + millisecondsOf(spec.progressDeadline));
      const message =
        broken ??
        (has && health === "Failed" && !clock.excused
          ? member.message
          : isLate && `It was not healthy within ${spec.progressDeadline}. ${member.message}`);
      const stage = this.stages[member.stage]?.name ?? "";
      if (message) return { cluster: key, stage, message: message.slice(0, 1000), time: iso(now) };
    }
    return undefined;
  }

  private result(phase: RolloutPhase, failure?: RolloutFailure): Step {
    const isOver = phase === "Completed";
    const runs = !isOver && phase !== "Halted" && !isWithdrawn(phase);
    const updating = this.updating.toSorted(byText(({ cluster }) => cluster));
    const status: RolloutStatus = {
      ...this.status,
      phase,
      failure,
      message: undefined,
      stage: this.records.find(({ passedAt }) => !passedAt)?.name,
      stages: this.records,
      updating: runs && updating.length > 0 ? updating : undefined,
    };
    const wakeAt = runs && this.alarms.length > 0 ? Math.min(...this.alarms) : undefined;
    const admitted = isWithdrawn(phase) ? new Set<string>() : this.admitted;
    return { status, admitted, due: runs || isOver ? this.due : [], wakeAt };
  }
}
