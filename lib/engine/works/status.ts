import { describe } from "@/lib/model/feed";
import type { Condition } from "@/lib/model/kinds/fields";
import { manifestConditions } from "@/lib/model/kinds/work";
import { dig, splitApiVersion } from "@/lib/model/object";
import type {
  AppliedResource,
  ManifestCondition,
  ManifestWork,
  WaitingRemoval,
  WorkStatus,
} from "@/lib/model/resources";
import { withCondition } from "../conditions";
import { describeChange } from "../delivery/drift";
import { failed, remembering, type State } from "../delivery/health";
import { LONGEST_MESSAGE, type Outcome, type Report } from "../delivery/outcome";
import { feedbackOf } from "./feedback";
import { manifestsToApply } from "./manifests";
import { feedbackRulesFor } from "./options";

export type Finding = Omit<Condition, "lastTransitionTime" | "observedGeneration">;

export interface Clock {
  now: number;
  /** How long a manifest may be on its way before it counts as Degraded. */
  degradedMs: number;
}

export const finding = (
  type: string,
  status: Finding["status"],
  reason: string,
  message = "",
): Finding => ({
  type,
  status,
  reason,
  message: message.slice(0, LONGEST_MESSAGE),
});

/** A work's status after a run of the applier on its sound manifests. */
export function workStatusOf(work: ManifestWork, report: Report, clock: Clock): WorkStatus {
  const { manifests: sound, flaws } = manifestsToApply(work);
  const outcomes = new Map(sound.map(({ ordinal }, index) => [ordinal, report.outcomes[index]]));
  const before = new Map(
    manifestStatusesOf(work).map((each) => [identityOf(each.resourceMeta), each]),
  );
  const manifests = work.spec.workload.manifests.map((manifest, ordinal) => {
    const outcome = outcomes.get(ordinal) ?? unsound(manifest, flaws.get(ordinal));
    const resourceMeta = metaOf(outcome, ordinal);
    return manifestStatusOf(
      work,
      outcome,
      { ...before.get(identityOf(resourceMeta)), resourceMeta },
      clock,
    );
  });
  // An object whose manifest has a flaw is kept too, and is no removal.
  const named = new Set(manifests.map(({ resourceMeta }) => identityOf(resourceMeta)));
  const removals = report.kept?.map(removalOf).filter((each) => !named.has(identityOf(each)));
  return {
    conditions: stamped(work, work.status?.conditions, summaryOf(manifests, report.pruning), clock),
    resourceStatus: { manifests },
    waitingRemovals: removals?.length ? removals : undefined,
  };
}

function removalOf(entry: AppliedResource): WaitingRemoval {
  const { group, version, kind, resource, namespace, name, preexisting } = entry;
  return { group, version, kind, resource, namespace, name, preexisting };
}

/** Conditions that are not well formed count as not reported. */
export function manifestStatusesOf({ status }: ManifestWork): ManifestCondition[] {
  return (status?.resourceStatus?.manifests ?? []).map((each) =>
    manifestConditions.safeParse(each.conditions).success ? each : { ...each, conditions: [] },
  );
}

function unsound(manifest: unknown, flaw = ""): Outcome {
  const text = (...path: string[]): string => String(dig(manifest, ...path) ?? "").slice(0, 253);
  const feed = {
    apiVersion: text("apiVersion"),
    kind: text("kind"),
    name: text("metadata", "name"),
    namespace: text("metadata", "namespace"),
  };
  return { ...failed(flaw), feed, applied: false };
}

type Meta = ManifestCondition["resourceMeta"];

function metaOf({ feed, at }: Outcome, ordinal: number): Meta {
  const { kind, name, namespace = "" } = feed;
  const place = { resource: at?.resource ?? "", namespace: at?.namespace ?? namespace };
  return { ordinal, ...splitApiVersion(feed.apiVersion), kind, name, ...place };
}

function identityOf({ group, kind, namespace, name }: Omit<Meta, "ordinal">): string {
  return [group, kind, namespace, name].join("/");
}

function stamped(
  { metadata }: ManifestWork,
  old: Condition[] | undefined,
  findings: Finding[],
  { now }: Pick<Clock, "now">,
): Condition[] {
  const observedGeneration = metadata.generation;
  // A new generation has its own time to get ready.
  const kept = old?.filter(
    (each) =>
      each.type !== "Progressing" ||
      each.status !== "True" ||
      each.observedGeneration === observedGeneration,
  );
  const order = (condition: Condition): number =>
    [...findings, condition].findIndex(({ type }) => type === condition.type);
  return findings
    .reduce((all, next) => withCondition(all, { observedGeneration, ...next }, now), kept ?? [])
    .sort((a, b) => order(a) - order(b));
}

function manifestStatusOf(
  work: ManifestWork,
  found: Outcome,
  before: Partial<ManifestCondition> & { resourceMeta: Meta },
  clock: Clock,
): ManifestCondition {
  const outcome = found.live ? found : { ...found, ...remembering(found, before) };
  const { live, at, health, message, preexisting, drift } = outcome;
  const rules = at ? feedbackRulesFor(work, at) : [];
  const { values, errors } = live ? feedbackOf(live, rules) : { values: [], errors: [] };
  const findings = [
    appliedOf(outcome),
    availableOf(outcome),
    progressingOf(outcome),
    errors.length > 0
      ? finding("StatusFeedbackSynced", "False", "StatusFeedbackSyncFailed", errors.join(" "))
      : finding(
          "StatusFeedbackSynced",
          "True",
          `${rules.length > 0 ? "" : "No"}StatusFeedbackSynced`,
        ),
  ];
  const progress = stamped(work, before.conditions, [progressingOf(outcome)], clock);
  const isLate = overdueAt(progress, clock) <= clock.now;
  return {
    resourceMeta: before.resourceMeta,
    conditions: stamped(work, before.conditions, [...findings, degradedOf(outcome, isLate)], clock),
    statusFeedback: values.length > 0 ? { values } : undefined,
    health,
    message: message.slice(0, LONGEST_MESSAGE) || undefined,
    preexisting,
    drift,
  };
}

/** When something that is still on its way becomes Degraded. */
export function overdueAt(conditions: Condition[], { degradedMs }: Clock): number {
  const since = conditions.find(({ type, status }) => type === "Progressing" && status === "True");
  return since ? Date.parse(since.lastTransitionTime) + degradedMs : Infinity;
}

const OBSTACLES = {
  Conflict: "ApplyConflict",
  IgnoredFields: "AppliedManifestSSAIgnoreFieldError",
};

function appliedOf({ applied, obstacle, health, message }: Outcome): Finding {
  if (applied) return finding("Applied", "True", "AppliedManifestComplete");
  const reason = health === "Failed" ? "AppliedManifestFailed" : "AppliedManifestPending";
  return finding("Applied", "False", obstacle ? OBSTACLES[obstacle] : reason, message);
}

/** By the API's definition, this says only that the object exists. */
function availableOf({ live, at, message }: Outcome): Finding {
  if (!at) return finding("Available", "Unknown", "IncompleteResourceMeta", message);
  return live
    ? finding("Available", "True", "ResourceAvailable")
    : finding("Available", "False", "ResourceNotAvailable");
}

function progressingOf({ health, message }: State): Finding {
  if (health === "Ready") return finding("Progressing", "False", "Completed");
  return health === "Failed"
    ? finding("Progressing", "False", "Failed", message)
    : finding("Progressing", "True", "Applying", message);
}

function degradedOf(
  { health, message, drift }: State & Pick<Outcome, "drift">,
  isLate: boolean,
): Finding {
  if (health === "Failed") return finding("Degraded", "True", "Failed", message);
  const [latest] = drift ?? [];
  if (latest && !latest.repaired)
    return finding("Degraded", "True", "Drifted", `${describeChange(latest)}.`);
  return isLate
    ? finding("Degraded", "True", "NotReadyInTime", message)
    : finding("Degraded", "False", "AsExpected");
}

/** The work's conditions. Each names the first manifest that decides it. */
function summaryOf(manifests: ManifestCondition[], pruning: State): Finding[] {
  const first = (type: string, status: string, reason?: string): Finding | undefined => {
    for (const {
      resourceMeta: { kind = "", name = "", namespace },
      conditions,
    } of manifests) {
      const found = conditions.find((each) => each.type === type && each.status === status);
      const text = `${describe({ kind, name, namespace })}: ${found?.message || "It does not exist."}`;
      if (found) return finding(type, found.status, reason ?? found.reason, text);
    }
    return undefined;
  };
  const failure = first("Degraded", "True") ?? degradedOf(pruning, false);
  const hasFailed = manifests.some(({ health }) => health === "Failed");
  return [
    first("Applied", "False", "AppliedManifestWorkFailed") ??
      finding("Applied", "True", "AppliedManifestWorkComplete"),
    first("Available", "False", "ResourcesNotAvailable") ??
      first("Available", "Unknown", "ResourcesStatusUnknown") ??
      finding("Available", "True", "ResourcesAvailable"),
    first("Progressing", "True") ?? progressingOf(hasFailed ? failed(failure.message) : pruning),
    failure,
  ];
}
