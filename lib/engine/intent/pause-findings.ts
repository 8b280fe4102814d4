import { describe } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { parseKey } from "@/lib/model/object";
import { isPaused } from "@/lib/model/pause";
import { listNames } from "@/lib/model/wording";
import { lastingDrift } from "../delivery/drift";
import type { ClusterDiff } from "../diff/changes";
import type { Plan } from "../plan";
import type { Problem } from "../problem";
import { pauseOn } from "../rollout/pause";

/** A preview shows what will ship in the end. This says which of it waits for a resume. */
export function waitsIn(settled: HubState, plan: Plan, clusters: ClusterDiff[]): Problem[] {
  const waiting = clusters
    .filter(({ key, objects }) => objects.length > 0 && pauseOn(settled, plan, key))
    .map(({ name }) => name);
  if (waiting.length === 0) return [];
  const message = isPaused(plan.subscription)
    ? "The Subscription is paused, so all of this waits until it is resumed."
    : `The changes on ${listNames(waiting)} wait until ${waiting.length > 1 ? "those clusters are" : "that cluster is"} resumed.`;
  return [{ code: "Paused", message }];
}

/** A resume also undoes the drift that the pause let stand. `hub` is from before the change. */
export function noteRepairs(
  hub: HubState,
  settled: HubState,
  { plan, clusters }: { plan: Plan; clusters: ClusterDiff[] },
): void {
  const repairs = repairsIn(hub, settled, plan);
  plan.warnings.push(...repairs);
  const repaired = new Set(repairs.map(({ cluster }) => cluster));
  for (const diff of clusters)
    if (diff.change === "Unchanged" && repaired.has(diff.name)) diff.change = "Changed";
}

function repairsIn(hub: HubState, settled: HubState, plan: Plan): Problem[] {
  const subscription = hub.subscriptions.get(plan.key);
  return [...plan.deliveries.values()]
    .filter(({ cluster }) => subscription && pauseOn(hub, { subscription }, cluster))
    .filter(({ cluster }) => !pauseOn(settled, plan, cluster))
    .flatMap(({ cluster, objects }) =>
      [...objects.values()].flatMap(({ feed, key, status }): Problem[] => {
        const drift = lastingDrift(status);
        const message = `${describe(feed)}: ${drift} Resuming undoes that.`;
        return drift
          ? [{ code: "Drifted", cluster: parseKey(cluster).name, feed: key, message }]
          : [];
      }),
    );
}
