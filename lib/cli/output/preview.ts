import type {
  ClusterImpact,
  HubChange,
  Impact,
  ObjectChange,
  Preview,
  SubscriptionImpact,
  WorkImpact,
} from "@/lib/contract/changes";
import type { Named, Problem, Some, Strategy } from "@/lib/contract/common";
import { describe, feedKey } from "@/lib/model/feed";
import { keyOf } from "@/lib/model/object";
import { formatIssue } from "@/lib/model/source";
import { counted } from "@/lib/model/wording";
import { diffLines } from "./diff";
import { groupLines } from "./groups";
import { indent, names, paragraphs, rest, section, table } from "./layout";
import { stageLines } from "./rollouts";
import { bad, busy, good, type Line, type Piece, quiet, strong, warning } from "./terminal";

export interface Detail {
  /** Leave out the diffs. */
  summary?: boolean;
  /** There is no hub, so nothing is written to one and nothing waits. */
  offline?: boolean;
}

const TONES = {
  Delete: bad,
  Removed: bad,
  Leave: warning,
  Held: warning,
  Absent: warning,
  Create: good,
  Added: good,
  Update: busy,
  Changed: busy,
  Unchanged: quiet,
  Skip: quiet,
};

const STRATEGIES = {
  Replication: "a full copy on each cluster",
  Static: "replicas divided by weight",
  Dynamic: "replicas divided by capacity",
};

function word(action: keyof typeof TONES): Piece {
  return TONES[action](action);
}

/** Ends with what matters most, since a terminal shows the end. */
export function previewLines(preview: Preview, detail: Detail): Line[] {
  const waiting = preview.waiting.items.map(({ override, deleted, impact }) => [
    [warning(`${deleted ? "Deleting " : ""}${describe(override)} waits for an approval.`)],
    ...indent(paragraphs([impactLines(impact, detail), [["Once approved: ", reach(impact)]]])),
  ]);
  return paragraphs([
    detail.offline ? [] : section("On the hub", hubLines(preview, detail)),
    impactLines(preview.impact, detail),
    ...waiting,
    rest(preview.waiting),
    preview.warnings.map((problem) => problemLine(warning("Warning"), problem)),
    blockerLines(preview),
    [[strong(waiting.length > 0 ? "At once: " : "Plan: "), reach(preview.impact)]],
  ]);
}

export function blockerLines({ blockers }: Preview): Line[] {
  return blockers.map((issue) => [bad("Error"), ": ", formatIssue(issue)]);
}

function hubLines({ hub }: Preview, { summary }: Detail): Line[] {
  const changed = hub.items.filter(({ action }) => action !== "Unchanged");
  const rows = table(changed.map(({ action, object }) => [word(action), describe(object)]));
  const unchanged = hub.items.length - changed.length;
  return [
    ...changed.flatMap(({ action, before, after }, index) => [
      rows[index] ?? [],
      ...(action === "Update" && !summary ? indent(diffLines(before, after)) : []),
    ]),
    ...(unchanged > 0 ? [[quiet(`${counted(unchanged, "object")} unchanged`)]] : []),
    ...rest(hub),
  ];
}

export function impactLines({ subscriptions, works, groups }: Impact, detail: Detail): Line[] {
  const blocks = subscriptions.items.map((subscription) => subscriptionLines(subscription, detail));
  const ofWorks = works.items.map((work) => workLines(work, detail));
  return paragraphs([
    ...blocks,
    rest(subscriptions),
    ...ofWorks,
    rest(works),
    ...(groups ? [...groups.items.map(groupLines), rest(groups)] : []),
  ]);
}

function workLines(work: WorkImpact, detail: Detail): Line[] {
  const { cluster, change, changes, problems, warnings } = work;
  const objects = changes.items.map((each) => changeLines(each, changes.items, detail));
  const body = paragraphs([
    cluster ? table([[word(change), cluster]]) : [],
    ...(detail.summary ? [objects.flat()] : objects),
    rest(changes),
    [...problemLines(warning("Warning"), warnings), ...problemLines(bad("Problem"), problems)],
  ]);
  return [[strong(`ManifestWork ${keyOf(work)}`)], ...indent(body)];
}

export function reach({ reach: counts, restarts }: Impact): string {
  const parts = (["removed", "held", "added", "changed", "unchanged"] as const)
    .filter((change) => counts[change] > 0)
    .map((change) => `${counts[change]} ${change}`);
  const split = parts.length > 0 ? ` (${parts.join(", ")})` : "";
  const touched = counts.touched === 0 ? "no cluster" : counted(counts.touched, "cluster");
  return `${touched} ${counts.touched > 1 ? "change" : "changes"}${split}.${restarts ? " Pods restart." : ""}`;
}

function subscriptionLines(subscription: SubscriptionImpact, detail: Detail): Line[] {
  const { clusters, excluded, changes, ridingAlong, problems, warnings } = subscription;
  const placement = table([
    ...clusters.items.map(clusterRow),
    ...excluded.items.map(({ name, message }) => [quiet("Excluded"), name, quiet(message)]),
  ]);
  const riders = ridingAlong.items.map(({ override, sequence }): Line => {
    return [
      warning("Also ships"),
      ` ${describe(override)}, revision ${sequence}, which was waiting`,
    ];
  });
  const objects = changes.items.map((change) => changeLines(change, changes.items, detail));
  const body = paragraphs([
    [...placement, ...rest(clusters), ...rest(excluded)],
    ...(detail.summary ? [objects.flat()] : objects),
    rest(changes),
    stageLines(subscription.rollout),
    detail.offline ? [] : [...riders, ...rest(ridingAlong)],
    [...problemLines(warning("Warning"), warnings), ...problemLines(bad("Problem"), problems)],
  ]);
  return [subscriptionTitle(subscription), ...indent(body)];
}

export function subscriptionTitle(app: Named & { strategy: Strategy }): Line {
  return [strong(`Subscription ${keyOf(app)}`), quiet(`: ${STRATEGIES[app.strategy]}`)];
}

export function clusterRow(cluster: ClusterImpact): Piece[] {
  return [word(cluster.change), cluster.name, placementNote(cluster)];
}

function placementNote({ replicas, note }: ClusterImpact): string {
  const counts = replicas.map(({ feed, before, after }) => {
    const moves = before !== undefined && before !== after;
    return `${feed.name} ${moves ? `${before} → ` : "× "}${after ?? 0}`;
  });
  return [counts.join(", "), note].filter(Boolean).join(". ");
}

function changeLines(change: ObjectChange, all: ObjectChange[], { summary }: Detail): Line[] {
  const { action, feed, clusters, note, restarts, variants } = change;
  const where = ` ${describe(feed)} on ${names(clusters)}`;
  const heading = [
    word(action),
    where,
    restarts ? warning(" (pods restart)") : "",
    note ? quiet(` (${note})`) : "",
  ];
  if (summary || action === "Delete" || action === "Leave") return [heading];
  // All variants get the same change, so one diff tells it.
  const { before, after } = variants.items[0] ?? {};
  const model = action === "Create" ? firstCreation(change, all) : change;
  if (model === change) return [heading, ...indent(diffLines(before, after))];
  const differences = diffLines(model.variants.items[0]?.after, after);
  return [heading, ...indent([[quiet(`As on ${names(model.clusters, 1)}, but:`)], ...differences])];
}

/** A new object is shown whole only once. Its copies often differ by no more than a count. */
function firstCreation(change: ObjectChange, all: ObjectChange[]): ObjectChange {
  const key = feedKey(change.feed);
  return all.find(({ action, feed }) => action === "Create" && feedKey(feed) === key) ?? change;
}

export function problemLines(label: Piece, problems: Some<Problem>): Line[] {
  return [...problems.items.map((problem) => problemLine(label, problem)), ...rest(problems)];
}

export function problemLine(label: Piece, { cluster, message, source }: Problem): Line {
  const text = source ? formatIssue({ ...source, message }) : message;
  return [label, cluster ? ` on ${cluster}: ` : ": ", text];
}

const DONE = {
  Delete: "deleted",
  Create: "created",
  Update: "updated",
  Unchanged: "unchanged",
  Absent: "not found",
};

/** `updated` is what to call an update. */
export function resultLines(results: HubChange[], updated = DONE.Update): Line[] {
  const words = { ...DONE, Update: updated };
  return results.map(({ object, action }) => [
    `${describe(object)} `,
    TONES[action](words[action]),
  ]);
}
