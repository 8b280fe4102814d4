import { isInstalledBy, REVISION_LABEL } from "@/lib/engine/helm/next-step";
import { leavesOf, Redactor } from "@/lib/engine/helm/redact";
import type { WantedRelease } from "@/lib/engine/helm/wanted";
import type { ReleaseAt } from "@/lib/kube/helm/helm";
import { scopeWithin } from "@/lib/kube/scope";
import { messageOf } from "@/lib/model/errors";
import { type Setback, setbackAfter } from "../../backoff";
import type { AgentRuntime } from "../../runtime";
import type { Member } from "../member";
import type { Task } from "./actions";
import { ReleaseObjects } from "./objects";
import { type Recorded, Records } from "./records";
import type { HelmWatches } from "./watches";

/** One try at a release, in the background. */
export interface Attempt {
  /** Differs whenever another outcome can be hoped for. */
  id: string;
  /** Helm's word for a release while this goes on. */
  phase: "pending-install" | "pending-upgrade" | "uninstalling";
  options: Task["options"];
  siblings: Task["siblings"];
  claims: Task["claims"];
  redactor: Redactor;
  run(task: Task): Promise<void>;
}

/** What an agent knows of one release, which several Subscriptions may want. */
export class Release {
  readonly records: Records;
  readonly objects: ReleaseObjects;
  /** Told of every change. */
  readonly subscriptions = new Set<string>();
  running?: Attempt;
  /** Since the last success, by attempt: two Subscriptions may take turns to fail. Messages give away no secret data. */
  readonly failures = new Map<string, Setback & { message: string }>();
  private readonly stop = scopeWithin();
  private run?: AbortController;

  constructor(
    private readonly runtime: AgentRuntime,
    private readonly member: Member,
    watches: HelmWatches,
    readonly at: ReleaseAt,
    private readonly notify: (subscription: string) => void,
  ) {
    const { signal } = this.stop;
    runtime.signal.throwIfAborted();
    runtime.signal.addEventListener("abort", () => this.close(), { signal });
    this.records = new Records(member.client, at, signal, () => this.changed());
    this.objects = new ReleaseObjects(member, watches, at, signal);
  }

  changed(): void {
    this.subscriptions.forEach((subscription) => this.notify(subscription));
  }

  close(): void {
    this.stop.abort();
    this.interrupt();
  }

  /** Ends the run of helm, if there is one. Whoever comes next takes it up, as after a crash. */
  interrupt(): void {
    this.run?.abort(new Error("The run of helm was interrupted."));
  }

  /** Returns at once, so that a slow run of helm delays nothing else. */
  start(attempt: Attempt): void {
    this.running = attempt;
    void this.carryOut(attempt).finally(() => {
      this.running = undefined;
      this.changed();
    });
  }

  private async carryOut({
    id,
    options,
    siblings,
    claims,
    redactor,
    ...attempt
  }: Attempt): Promise<void> {
    const { runtime, member, at, records } = this;
    const { helm, settings } = runtime;
    const { signal } = (this.run = new AbortController());
    try {
      this.stop.signal.throwIfAborted();
      const { prune } = options;
      await attempt.run({ helm, member, at, records, options, prune, siblings, claims, signal });
      await records.readAfresh();
      this.failures.clear();
    } catch (error) {
      const setback = setbackAfter(this.failures.get(id), id, settings.helmRetryMs);
      // The run may have made up a password, and failed over it.
      const message = redactor.alsoHiding(records.secretData).text(messageOf(error));
      this.failures.set(id, { ...setback, message });
    }
  }
}

/** Hides what is secret now, and what may have been in the last revision, which can still be quoted. */
export function redactorFor(hub: string, recorded: Recorded, wanted?: WantedRelease): Redactor {
  const labels = recorded.revisions.at(-1)?.labels ?? {};
  const isOpen = labels[REVISION_LABEL.secretValues] === "false" && isInstalledBy(hub, recorded);
  const open = new Set(leavesOf(wanted?.chart.values));
  const former = isOpen ? [] : leavesOf(recorded.last?.values).filter((leaf) => !open.has(leaf));
  const { values, login } = wanted?.secrets ?? {};
  return new Redactor(
    [...leavesOf(values), ...leavesOf(login?.password), ...former],
    recorded.secretData,
  );
}
