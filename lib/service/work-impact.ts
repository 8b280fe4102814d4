import type { ObjectChange, WorkImpact } from "@/lib/contract/changes";
import type { Problem as ProblemView } from "@/lib/contract/common";
import { contentHash } from "@/lib/engine/delivery/layout";
import type { Problem } from "@/lib/engine/problem";
import type { WorkDiff } from "@/lib/engine/works/diff";
import type { WorkForecast } from "@/lib/engine/works/forecast";
import { type Feed, feedKey, feedOf, isSecret } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { keyOf } from "@/lib/model/object";
import { manifestsOf } from "@/lib/model/work";
import { MANIFESTS } from "@/lib/model/work-check";
import { some } from "./lists";
import { named } from "./lookups";
import { problemView } from "./problem-views";
import { maskedFeed, shownFeed } from "./shown";

const SHOWN = { changes: 200, problems: 50 };

export function workImpact(
  settled: HubState,
  forecast: WorkForecast,
  budget: { characters: number },
): WorkImpact {
  const { work, cluster, change, objects, problems, warnings } = forecast;
  const { namespace = "" } = work.metadata;
  const clusters = { items: [cluster?.name ?? namespace], total: 1 };
  const variantOf = (diff: WorkDiff): ObjectChange["variants"]["items"][number] => {
    const before = diff.before && shownFeed(settled, namespace, diff.before);
    const after = diff.after && shownFeed(settled, namespace, diff.after, diff.before);
    budget.characters -= (before?.length ?? 0) + (after?.length ?? 0);
    return { clusters, before, after };
  };
  return {
    ...named(work),
    cluster: cluster?.name,
    change,
    changes: some(objects, SHOWN.changes, (diff) => ({
      feed: diff.feed,
      action: diff.action,
      restarts: diff.restarts ?? false,
      note: diff.note,
      clusters,
      variants: some([diff], budget.characters > 0 ? 1 : 0, variantOf),
    })),
    problems: some(problems, SHOWN.problems, (problem) => located(forecast, problem)),
    warnings: some(warnings, SHOWN.problems, (warning) => located(forecast, warning)),
  };
}

function located({ work, input }: WorkForecast, problem: Problem): ProblemView {
  const ordinal = manifestsOf(work).findIndex((each) => feedKey(feedOf(each)) === problem.feed);
  const whole = problem.code === "NoCluster" ? ["metadata", "namespace"] : [];
  const source = input?.locate(ordinal < 0 ? whole : [...MANIFESTS, ordinal]);
  return { ...problemView(problem), source };
}

/** All that an impact says of a work, for the impact's ID. That is not keyed, so Secrets stay out. */
export function gistOf({ work, change, objects, problems, warnings }: WorkForecast): unknown {
  return [
    keyOf(work.metadata),
    change,
    [...problems, ...warnings].map(({ message }) => message),
    objects.map(({ feed, action, note, before, after }) => [
      feed,
      action,
      note,
      isSecret(feed) || [before, after].map((side) => side && contentHash(side)),
    ]),
  ];
}

/** A work in `berth plan -o json`. */
export interface WorkReport extends Pick<WorkImpact, "namespace" | "name" | "cluster" | "change"> {
  deletions: Feed[];
  changes: (Feed & Pick<WorkDiff, "action" | "note">)[];
  objects?: unknown[];
  problems: ProblemView[];
  warnings: ProblemView[];
}

export function workReport(settled: HubState, forecast: WorkForecast): WorkReport {
  const { work, cluster, change, objects, problems, warnings } = forecast;
  const { namespace = "" } = work.metadata;
  return {
    ...named(work),
    cluster: cluster?.name,
    change,
    deletions: objects.filter(({ action }) => action === "Delete").map(({ feed }) => feed),
    changes: objects.map(({ feed, action, note }) => ({ ...feed, action, note })),
    objects: manifestsOf(work).map((object) => maskedFeed(settled, namespace, object)),
    problems: problems.map((problem) => located(forecast, problem)),
    warnings: warnings.map((warning) => located(forecast, warning)),
  };
}
