import { setTimeout as sleep } from "node:timers/promises";
import type { Impact } from "@/lib/contract/changes";
import type { ClusterDiff, ObjectDiff } from "@/lib/engine/diff/changes";
import { claimantsOf } from "@/lib/engine/diff/claimants";
import { renderedBreach } from "@/lib/engine/grants";
import { diffRenderings, withRendered } from "@/lib/engine/helm/rendered-diff";
import type { Forecast } from "@/lib/engine/intent/forecast";
import type { Plan } from "@/lib/engine/plan";
import type { Problem } from "@/lib/engine/problem";
import { heirsOf } from "@/lib/engine/rollout/succession";
import { isChart } from "@/lib/model/chart";
import { groupBy } from "@/lib/model/collections";
import { messageOf } from "@/lib/model/errors";
import { describe, type Feed, feedKey, feedOf } from "@/lib/model/feed";
import { listNames } from "@/lib/model/wording";
import { ChartRenderer } from "./chart-renderer";
import type { Context } from "./context";
import { impactOf, type ViewProblem } from "./impact";

/** For the whole preview, the first download of helm included. */
const PATIENCE_MS = 45_000;
const LONGEST_MESSAGE = 1000;

interface Job {
  plan: Plan;
  cluster: ClusterDiff;
  diff: ObjectDiff;
}

/**
 * Adds to a forecast the objects that its changed charts render, and what keeps one from rendering.
 * The impact keeps its ID: a commit does not render again, and a template may be random.
 */
export async function withRenderedCharts(
  context: Context,
  forecast: Forecast,
  impact: Impact,
  viewProblem?: ViewProblem,
): Promise<Impact> {
  const jobs = forecast.subscriptions.flatMap(({ plan, clusters }) =>
    clusters.flatMap((cluster) =>
      cluster.objects
        .filter(({ feed, action }) => isChart(feed) && action !== "Leave")
        .map((diff): Job => ({ plan, cluster, diff })),
    ),
  );
  if (jobs.length === 0) return impact;

  const renderer = new ChartRenderer(context, forecast.settled);
  const done = new AbortController();
  const overdue = sleep(PATIENCE_MS, undefined, { signal: done.signal }).then(() => {
    throw new Error("its repository or helm took too long");
  });
  const outcomes = await Promise.allSettled(
    jobs.map(({ diff: { cluster, before, after } }) =>
      Promise.race([renderer.bothSides(cluster, before?.object, after?.object), overdue]),
    ),
  );
  done.abort();

  const failures = jobs.flatMap((job, index) => {
    const outcome = outcomes[index];
    if (outcome?.status !== "fulfilled") return [{ ...job, ...complaintOf(outcome?.reason) }];
    const [, after] = outcome.value;
    const breach = after && renderedBreach(after.chart, after.objects);
    if (breach) return [{ ...job, code: "NotGranted" as const, text: `${breach}.` }];
    const { cluster } = job;
    cluster.objects = withRendered(
      cluster.objects,
      diffRenderings(cluster.key, ...outcome.value),
      (feed) => heirTo(forecast, job, feed),
    );
    return [];
  });
  for (const same of groupBy(
    failures,
    ({ plan, diff, text }) => `${plan.key} ${feedKey(diff.feed)} ${text}`,
  ).values()) {
    const [{ plan, diff, code, text }] = same;
    const where = listNames(same.map(({ cluster }) => cluster.name));
    const message = `${describe(diff.feed)}, on ${where}, ${text}`;
    (code === "NotChecked" ? plan.warnings : plan.problems).push({
      code,
      feed: feedKey(diff.feed),
      message,
    });
  }
  return { ...impactOf(forecast, viewProblem), id: impact.id };
}

/** A paused Subscription has claimed nothing yet, but the chart waits for it. */
function heirTo({ settled }: Forecast, { plan, cluster }: Job, feed: Feed): string | undefined {
  const [claimant] = claimantsOf(settled, cluster.key, feed);
  const [heir] = heirsOf(settled, plan, cluster.key, feed);
  return claimant?.title ?? (heir && describe(feedOf(heir)));
}

/** Only a missing chart is certain: a member has more to go on than a preview has. */
function complaintOf(error: unknown): { code: Problem["code"]; text: string } {
  const why = messageOf(error).slice(0, LONGEST_MESSAGE).replace(/\.$/, "");
  const name = error instanceof Error && error.name;
  if (name === "NoSuchChart") return { code: "ChartNotFound", text: `was not found: ${why}.` };
  return {
    code: "NotChecked",
    text: `could not be rendered, so its objects are not shown: ${why}.`,
  };
}
