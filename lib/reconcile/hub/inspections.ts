import { answerTo, type ImageQuestion } from "@/lib/engine/architectures/questions";
import { put, remove } from "@/lib/kube/cached-writes";
import { IMAGE_KEPT_MS } from "@/lib/kube/registry/inspector";
import type { Next, WorkQueue } from "@/lib/kube/work-queue";
import { remember } from "@/lib/model/collections";
import { reserved } from "@/lib/model/hub-state";
import { keyOf } from "@/lib/model/object";
import { holdsBack, type Setback, setbackAfter } from "../backoff";
import { queueFor, type Runtime } from "../runtime";

/** No pod waits for these tries, so they come less often than a pod's. */
const SLOWER_THAN_PODS = 5;

interface Demand {
  question: ImageQuestion;
  subscriptions: Set<string>;
  /** When the stored answer was last known to be right. A restart takes it as it is. */
  confirmedAt: number;
  setback?: Setback;
}

/** Answers the questions that plans have about images, as ImageInspections, and drops those that none has any more. */
export class InspectionController {
  private readonly queue: WorkQueue;
  private readonly demands = new Map<string, Demand>();
  /** By Subscription: the names of its last plan's questions. */
  private readonly asked = new Map<string, string[]>();
  private readonly unusedSince = new Map<string, number>();

  constructor(
    private readonly runtime: Runtime,
    onAnswer: (subscription: string) => void,
  ) {
    const { inspections, subscriptions } = runtime.fleet.state;
    // The inspector limits the requests to each registry, so one that hangs must not use up the turns here.
    this.queue = queueFor(runtime, "inspections", (name) => this.reconcile(name), {
      concurrency: Infinity,
    });
    inspections.onChange((now, before) => {
      const name = (now ?? before)?.metadata.name ?? "";
      this.queue.add(name);
      this.demands.get(name)?.subscriptions.forEach((key) => onAnswer(key));
    });
    subscriptions.onChange(
      (now, before) => !now && before && this.note(keyOf(before.metadata), []),
    );
    for (const { metadata } of inspections.all()) this.queue.add(metadata.name);
  }

  /** All that a Subscription's latest plan had to know. */
  note(subscription: string, questions: ImageQuestion[]): void {
    const names = questions.map(({ name }) => name);
    for (const name of this.asked.get(subscription) ?? []) {
      const users = this.demands.get(name)?.subscriptions;
      if (names.includes(name) || !users?.delete(subscription) || users.size > 0) continue;
      this.demands.delete(name);
      this.queue.add(name);
    }
    if (names.length > 0) this.asked.set(subscription, names);
    else this.asked.delete(subscription);
    for (const question of questions) {
      if (!this.demands.has(question.name)) this.queue.add(question.name);
      remember(this.demands, question.name, () => ({
        question,
        subscriptions: new Set<string>(),
        confirmedAt: Date.now(),
      })).subscriptions.add(subscription);
    }
  }

  private async reconcile(name: string): Promise<Next> {
    const { fleet, settings } = this.runtime;
    const { inspections } = fleet.state;
    if (!fleet.fresh) return { afterMs: settings.imageRetryMs };
    const demand = this.demands.get(name);
    if (!demand) return this.sweep(name);
    this.unusedSince.delete(name);

    const stored = inspections.get(reserved(name))?.spec;
    const { question, setback, confirmedAt } = demand;
    const due = stored?.platforms ? confirmedAt + IMAGE_KEPT_MS : 0;
    if (due > Date.now()) return { afterMs: due - Date.now() };
    if (stored && setback && holdsBack(setback, name))
      return { afterMs: setback.until - Date.now() };

    const result = await fleet.images.inspect(question);
    const pauseMs = settings.imageRetryMs * SLOWER_THAN_PODS;
    demand.setback = "error" in result ? setbackAfter(setback, name, pauseMs) : undefined;
    // A registry that is down has not changed what its images run on.
    if (!demand.setback || !stored?.platforms) await put(inspections, answerTo(question, result));
    if (!demand.setback) demand.confirmedAt = Date.now();
    return { afterMs: 0 };
  }

  /** It waits first, since after a start not every Subscription has been planned yet. */
  private async sweep(name: string): Promise<Next> {
    const { fleet, settings } = this.runtime;
    const stored = fleet.state.inspections.get(reserved(name));
    if (!stored) return void this.unusedSince.delete(name);
    const since = remember(this.unusedSince, name, () => Date.now());
    const afterMs = since + settings.sweepMs - Date.now();
    if (afterMs > 0) return { afterMs };
    await remove(fleet.state.inspections, stored);
    return undefined;
  }
}
