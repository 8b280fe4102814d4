import { groupBy, remember } from "@/lib/model/collections";
import { type HubState, reserved } from "@/lib/model/hub-state";
import type { OverrideRevision } from "@/lib/model/resources";
import { timestamp } from "@/lib/model/time";
import type { Plan } from "../plan";
import { isReleased } from "./release";

const KEPT_PLACEMENTS = 20;

/** Where a plan ships a revision that has not been released there. */
export function unreleasedIn(
  state: HubState,
  { key, targets, deliveries }: Plan,
): { revision: OverrideRevision; clusters: string[] }[] {
  // Most are released for every cluster, which spares a look at each.
  const open = new Map<string, OverrideRevision[]>();
  const unlessReleased = (name: string): OverrideRevision[] =>
    remember(open, name, () => {
      const revision = state.overrideRevisions.get(reserved(name));
      return revision && !isReleased(state, revision, { subscription: key }) ? [revision] : [];
    });
  const shipped = targets.flatMap(({ cluster, objects = [] }) =>
    objects.flatMap(({ key: feed, sources: { overrides } }) => {
      if (!overrides) return [];
      const running = deliveries.get(cluster.key)?.objects.get(feed)?.overrides ?? [];
      return overrides
        .filter((name) => !running.includes(name))
        .flatMap(unlessReleased)
        .filter(
          (revision) => !isReleased(state, revision, { subscription: key, cluster: cluster.key }),
        )
        .map((revision) => ({ revision, cluster: cluster.key }));
    }),
  );
  return [...groupBy(shipped, ({ revision }) => revision.metadata.name).values()].map((all) => ({
    revision: all[0].revision,
    clusters: all.map(({ cluster }) => cluster),
  }));
}

/** The revisions that a plan ships with newly placed objects, each with that noted for its history. */
export function notePlacements(state: HubState, plan: Plan, now: number): OverrideRevision[] {
  return unreleasedIn(state, plan).flatMap(({ revision, clusters }) => {
    const noted = revision.status?.placements ?? [];
    const news = clusters
      .slice(0, KEPT_PLACEMENTS)
      .filter(
        (cluster) =>
          !noted.some((each) => each.cluster === cluster && each.subscription === plan.key),
      )
      .map((cluster) => ({ subscription: plan.key, cluster, time: timestamp(now) }));
    return news.length > 0
      ? [
          {
            ...revision,
            status: { ...revision.status, placements: [...noted, ...news].slice(-KEPT_PLACEMENTS) },
          },
        ]
      : [];
  });
}
