import type { Change, Preview } from "@/lib/contract/changes";
import type { Problem } from "@/lib/contract/common";
import { writtenPart } from "@/lib/engine/authorship";
import { affectedBy } from "@/lib/engine/intent/affected";
import { afterWrites } from "@/lib/engine/intent/draft";
import { type Forecast, forecast, forecastApproval } from "@/lib/engine/intent/forecast";
import { writeToMark } from "@/lib/engine/intent/mark-writes";
import { noteRepairs } from "@/lib/engine/intent/pause-findings";
import { unpausable, writeToPause } from "@/lib/engine/intent/pause-writes";
import { writeWarnings } from "@/lib/engine/intent/write-warnings";
import {
  type HubWrite,
  overridesIn,
  storedObject,
  tableFor,
  writesToApply,
  writesToDelete,
  writesToRebalance,
  writesToRestore,
} from "@/lib/engine/intent/writes";
import { stateOf } from "@/lib/engine/overrides/inbox";
import { historyOf } from "@/lib/engine/overrides/revisions";
import { isRebalanceable } from "@/lib/engine/placement/turns";
import { findingsIn } from "@/lib/engine/provenance/findings";
import { forecastWorks } from "@/lib/engine/works/forecast";
import { uniqueBy } from "@/lib/model/collections";
import { keyedDigest } from "@/lib/model/digest";
import { describe, type Feed, feedOf, objectIdentity, pickFeed } from "@/lib/model/feed";
import { type HubState, reserved } from "@/lib/model/hub-state";
import { readInput } from "@/lib/model/input";
import { HUB_KEY_SECRET } from "@/lib/model/labels";
import { parseMarks } from "@/lib/model/marks";
import { overrideKey } from "@/lib/model/names";
import { keyOf } from "@/lib/model/object";
import { isPaused } from "@/lib/model/pause";
import type { OverrideRevision, Subscription } from "@/lib/model/resources";
import type { InputObject } from "@/lib/model/source";
import { found, refusal } from "./failures";
import { impactOf } from "./impact";
import { some } from "./lists";
import { Locator } from "./locator";
import { subscriptionAt } from "./lookups";
import { isMaintenance, maintaining } from "./maintenance";
import { rollbackWrites } from "./revisions";
import { shownSource } from "./shown";

const SHOWN = { writes: 200, waiting: 20, warnings: 50 };
const ACTIONS = ["Delete", "Create", "Update", "Absent", "Unchanged"];

/** A change, worked out in full and not yet written. */
export interface Rehearsal {
  writes: HubWrite[];
  forecast: Forecast;
  /** What would follow if the revisions that it leaves waiting were approved. */
  onceApproved: Forecast[];
  /** The same for each revision alone, in the order of `preview.waiting`. */
  eachApproved: Forecast[];
  locator: Locator;
  preview: Preview;
}

export function readChange({ action, files, objects, namespace }: Change): InputObject[] {
  const inputs = readInput(files, namespace);
  if (inputs.length + (action === "apply" ? 0 : objects.length) === 0)
    throw refusal("BadRequest", "The input holds no objects.");
  return inputs;
}

export function writesFor(state: HubState, change: Change, inputs: InputObject[]): HubWrite[] {
  if (change.action === "apply") return writesToApply(state, inputs);
  const subjects = [...inputs.map(({ object }) => feedOf(object)), ...change.objects.map(pickFeed)];
  const distinct = uniqueBy(subjects, objectIdentity);
  if (change.action === "delete") return writesToDelete(state, distinct);
  if (change.action === "rollback") return rollbackWrites(state, distinct);
  if (change.action === "pause" || change.action === "resume")
    return distinct.map((subject) => pausing(state, subject, change.action === "pause"));
  if (change.action === "mark") return marking(state, distinct, change.marks);
  const { action } = change;
  if (isMaintenance(action)) return distinct.map((subject) => maintaining(state, subject, action));
  if (change.action === "restore") {
    const revisions = distinct.map((subject) =>
      found(state.overrideRevisions.get(keyOf(subject)), describe(subject)),
    );
    return writesToRestore(
      state,
      uniqueBy(revisions, ({ spec }) => overrideKey(spec.override)),
    );
  }
  return writesToRebalance(distinct.map((subject) => rebalanceable(state, subject)));
}

function pausing(state: HubState, subject: Feed, pauses: boolean): HubWrite {
  const why = unpausable(subject);
  if (why) throw refusal("BadRequest", why);
  return writeToPause(subject, found(storedObject(state, subject), describe(subject)), pauses);
}

function marking(state: HubState, subjects: Feed[], marks = ""): HubWrite[] {
  const { edits, mistake } = parseMarks(marks);
  if (mistake) throw refusal("BadRequest", mistake);
  return subjects.map((subject) => {
    if (tableFor(subject) !== "clusters")
      throw refusal("BadRequest", `${describe(subject)} is not a cluster.`);
    return writeToMark(subject, found(storedObject(state, subject), describe(subject)), edits);
  });
}

function rebalanceable(state: HubState, subject: Feed): Subscription {
  const subscription = subject.kind === "Subscription" ? subscriptionAt(state, subject) : undefined;
  if (subscription && isRebalanceable(subscription)) return subscription;
  throw refusal(
    "BadRequest",
    `${describe(subject)} cannot be rebalanced: only what Berth divides dynamically can.`,
  );
}

export function rehearse(state: HubState, writes: HubWrite[]): Rehearsal {
  const draft = afterWrites(state, writes);
  // A pause ships nothing, and must not be held up by a fleet that keeps changing.
  const shipping = writes.filter(({ annotations, after }) => !(annotations && isPaused(after)));
  const changed = shipping.every(({ table }) => table === "clusters") ? "Fleet" : "Apps";
  const now = forecast(draft, affectedBy(draft, shipping), changed);
  now.works = forecastWorks(state, now.settled, shipping);
  for (const each of now.subscriptions) noteRepairs(state, now.settled, each);
  const waiting = leftWaiting(now.settled, writes);
  const locator = new Locator(writes, waiting);
  const viewProblem = locator.view.bind(locator);

  // A patch that waits must be right too, or its approver would be the one to find out.
  const onceApproved = waiting.length > 0 ? [forecastApproval(now.settled, waiting)] : [];
  const impact = impactOf(now, viewProblem);
  const eachApproved: Forecast[] = [];
  const approvals = some(waiting, SHOWN.waiting, (revision) => {
    const alone =
      (waiting.length === 1 && onceApproved[0]) || forecastApproval(now.settled, [revision]);
    eachApproved.push(alone);
    const { override, deleted = false } = revision.spec;
    return { override, deleted, impact: impactOf(alone, viewProblem) };
  });
  const preview: Preview = {
    id: idOf(
      state,
      writes,
      [impact, ...approvals.items.map((each) => each.impact)].map(({ id }) => id),
    ),
    hub: some(
      writes.toSorted((a, b) => ACTIONS.indexOf(a.action) - ACTIONS.indexOf(b.action)),
      SHOWN.writes,
      (write) => hubChange(draft, write),
    ),
    impact,
    waiting: approvals,
    warnings: warningsOf(writes, [now, ...onceApproved], locator),
    blockers: locator.blockers([now, ...onceApproved]),
  };
  return { writes, forecast: now, onceApproved, eachApproved, locator, preview };
}

function warningsOf(writes: HubWrite[], forecasts: Forecast[], locator: Locator): Problem[] {
  // A later forecast has newer plans of some of the same Subscriptions.
  const plans = uniqueBy(
    forecasts.toReversed().flatMap(({ subscriptions }) => subscriptions.map(({ plan }) => plan)),
    ({ key }) => key,
  );
  const { settled } = forecasts.at(-1) as Forecast;
  const ofWrites = writes.flatMap((write) =>
    [...(write.warnings ?? []), ...writeWarnings(settled, write)].map((warning) => ({
      ...warning,
      locate: () => write.input?.locate(),
    })),
  );
  const ofOverrides = findingsIn(settled, plans, overridesIn(writes)).map((finding) => ({
    ...finding,
    locate: () => locator.locateAny(finding.overrides),
  }));
  return [...ofOverrides, ...ofWrites]
    .slice(0, SHOWN.warnings)
    .map(({ code, message, locate }) => ({ code, message, source: locate() }));
}

/** The revisions of the overrides in a change that would still wait once it is through. */
function leftWaiting(settled: HubState, writes: HubWrite[]): OverrideRevision[] {
  return overridesIn(writes)
    .flatMap((override) => historyOf(settled, override).at(-1) ?? [])
    .filter((revision) => stateOf(settled, revision) === "Waiting");
}

function hubChange(
  state: HubState,
  { subject, action, before, after }: HubWrite,
): Preview["hub"]["items"][number] {
  if (action === "Unchanged") return { object: subject, action };
  return {
    object: subject,
    action,
    before: before && shownSource(state, before),
    after: after && shownSource(state, after, before),
  };
}

/** Keyed, because an override that goes into it may hold secret data. */
function idOf(state: HubState, writes: HubWrite[], impacts: string[]): string {
  const key = state.secrets.get(reserved(HUB_KEY_SECRET))?.data?.key ?? "";
  const sides = writes.map(({ subject, before, after }) => [
    subject,
    before && writtenPart(before),
    after && writtenPart(after),
  ]);
  return keyedDigest(key, [sides, impacts]);
}
