import type { Change, Impact, ObjectChange, Preview } from "@/lib/contract/changes";
import type { Some } from "@/lib/contract/common";

/** An answer stays under 200 kB, with room for what wraps it. */
export const MOST_PREVIEW_BYTES = 190_000;

/** How many of each to keep. */
interface Cut {
  /** The objects that are written to the hub, and those of them that keep their diff. */
  writes: number;
  diffs: number;
  apps: number;
  /** Of each app's lists: its clusters, its changes and its problems. */
  each: number;
  variants: number;
}

/** Detail goes first. Which objects are written, and which apps that touches, goes last. */
const CUTS: Cut[] = [
  { writes: 200, diffs: 20, apps: 50, each: 50, variants: 3 },
  { writes: 200, diffs: 10, apps: 50, each: 20, variants: 1 },
  { writes: 200, diffs: 5, apps: 50, each: 10, variants: 0 },
  { writes: 200, diffs: 0, apps: 50, each: 3, variants: 0 },
  { writes: 50, diffs: 0, apps: 10, each: 3, variants: 0 },
  { writes: 10, diffs: 0, apps: 2, each: 1, variants: 0 },
];

export function isToBeCut({ action, matching, objects, brief = false }: Change): boolean {
  return brief && action !== "apply" && (matching !== undefined || objects.length > 1);
}

export function bytesOf(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value));
}

/** Shortens a preview's lists until it fits. Its ID, its reach and each list's total still cover everything. */
export function fitted(preview: Preview, bytes = MOST_PREVIEW_BYTES): Preview {
  let shown = preview;
  for (const cut of CUTS) {
    if (bytesOf(shown) <= bytes) break;
    shown = previewCut(shown, cut);
  }
  return shown;
}

function first<T>(
  list: Some<T>,
  limit: number,
  cut: (item: T, index: number) => T = (item) => item,
): Some<T> {
  return { items: list.items.slice(0, limit).map(cut), total: list.total };
}

function previewCut(preview: Preview, cut: Cut): Preview {
  return {
    ...preview,
    hub: first(preview.hub, cut.writes, (write, index) =>
      index < cut.diffs ? write : { object: write.object, action: write.action },
    ),
    impact: impactCut(preview.impact, cut),
    waiting: first(preview.waiting, cut.each, (revision) => ({
      ...revision,
      impact: impactCut(revision.impact, cut),
    })),
  };
}

function impactCut(impact: Impact, cut: Cut): Impact {
  const few = <T>(list: Some<T>): Some<T> => first(list, cut.each);
  const changes = (list: Some<ObjectChange>): Some<ObjectChange> =>
    first(list, cut.each, (change) => ({
      ...change,
      clusters: few(change.clusters),
      variants: first(change.variants, cut.variants, (each) => ({
        ...each,
        clusters: few(each.clusters),
      })),
    }));
  return {
    ...impact,
    subscriptions: first(impact.subscriptions, cut.apps, (app) => ({
      ...app,
      clusters: few(app.clusters),
      excluded: few(app.excluded),
      changes: changes(app.changes),
      problems: few(app.problems),
      warnings: few(app.warnings),
      rollout: app.rollout && {
        ...app.rollout,
        stages: app.rollout.stages.map((stage) => ({ ...stage, changing: few(stage.changing) })),
      },
    })),
    works: first(impact.works, cut.apps, (work) => ({
      ...work,
      changes: changes(work.changes),
      problems: few(work.problems),
      warnings: few(work.warnings),
    })),
    groups:
      impact.groups &&
      first(impact.groups, cut.each, (group) => ({
        ...group,
        nodes: few(group.nodes),
        evictions: few(group.evictions),
      })),
  };
}
