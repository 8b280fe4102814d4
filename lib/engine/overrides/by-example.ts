import { isChart, splitChart } from "@/lib/model/chart";
import { sameJson } from "@/lib/model/digest";
import { describe, type Feed, feedKey, feedOf } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { withoutServerFields } from "@/lib/model/input-strip";
import { APPS } from "@/lib/model/kinds/define";
import type { LabelSelector } from "@/lib/model/kinds/fields";
import { LABEL } from "@/lib/model/labels";
import { stem } from "@/lib/model/names";
import { type AnyObject, byText, compareText, keyOf } from "@/lib/model/object";
import type {
  Override,
  OverrideEntry,
  OverrideName,
  OverrideRevision,
  OverrideSpec,
} from "@/lib/model/resources";
import { labelOf } from "@/lib/model/selector";
import { listNames } from "@/lib/model/wording";
import { replicasOf } from "@/lib/model/workload";
import { toYaml } from "@/lib/model/yaml-write";
import { type Cluster, fleetOf } from "../placement/cluster";
import { type Recipe, renderRecipe } from "../provenance/recipe";
import { applyEntries } from "./apply";
import { PatchError } from "./json-patch";
import { type Operation, retarget } from "./retarget";
import { historyOf } from "./revisions";
import { mergePatchBetween, smallestPatch } from "./smallest-patch";

const HIGHEST_PRIORITY = 1000;

/** An example that no override can produce. */
export class ExampleError extends Error {
  override readonly name = "ExampleError";
}

/** One cluster, and how its object is made. */
export interface Specimen {
  cluster: Cluster;
  recipe: Recipe;
}

export interface Example {
  /** The cluster whose object was edited comes first. The others are to get the same edit. */
  group: [Specimen, ...Specimen[]];
  edited: AnyObject;
  /** The group is every cluster that has the feed. */
  isEverywhere: boolean;
  policy: OverrideSpec["overridePolicy"];
}

/** The fewest and smallest overrides that make an edit on a group of clusters, and nowhere else. */
export function draftOverrides(
  state: HubState,
  { group, edited, isEverywhere, policy }: Example,
): Override[] {
  const [shown] = group;
  const feed = feedOf(shown.recipe.feed);
  const edit = editOf(finalOf(state, shown.recipe), edited, shown.recipe);
  const edits = new Map(group.map((each) => [each, editOn(state, each, edit)]));

  // A Globalization applies before every Localization, which may undo it or shift what it aims at.
  const plainest = group.find(({ recipe }) => !recipe.revisions.some(isLocal)) ?? shown;
  const entriesOn = (specimen: Specimen): OverrideEntry[] => edits.get(specimen)?.entries ?? [];
  const reached = group.filter((each) =>
    sameJson(renderRecipe(state, each.recipe, entriesOn(plainest)), edits.get(each)?.result),
  );
  const global = reached.length > 1 ? reached : [];
  const draft = (override: OverrideName, more: Partial<OverrideSpec>): Override => {
    const { name, priority } = lastInLine(state, override, feed);
    const spec = { feed, priority, overridePolicy: policy, ...more };
    return {
      apiVersion: APPS,
      kind: override.kind,
      metadata: { name, namespace: override.namespace },
      spec,
    };
  };
  const name = stem(`${feed.name}-${edit.subject}`);
  const clusterAffinity =
    isEverywhere && global.length === group.length
      ? undefined
      : selectorFor(
          state,
          global.map(({ cluster }) => cluster),
        );
  return [
    ...(global.length > 0
      ? [
          draft(
            { kind: "Globalization", name },
            { clusterAffinity, overrides: entriesOn(plainest) },
          ),
        ]
      : []),
    ...group
      .filter((each) => !global.includes(each))
      .map((each) =>
        draft(
          { kind: "Localization", namespace: each.cluster.namespace, name },
          { overrides: entriesOn(each) },
        ),
      ),
  ];
}

function isLocal({ spec }: OverrideRevision): boolean {
  return spec.override.kind === "Localization";
}

/** The patches that make an edit on one cluster's final object, and what they make of it. */
function editOn(
  state: HubState,
  { cluster, recipe }: Specimen,
  { before, entries, operations }: Edit,
): { entries: OverrideEntry[]; result: AnyObject } {
  const final = finalOf(state, recipe);
  try {
    const aimed: OverrideEntry[] = operations
      ? [{ type: "JSONPatch", value: toYaml(retarget(operations, before, final)) }]
      : entries;
    const result = applyEntries(final, aimed);
    if ("failure" in result) throw new PatchError(result.failure.message);
    return { entries: aimed, result: result.object };
  } catch (error) {
    if (!(error instanceof PatchError)) throw error;
    throw new ExampleError(`The same edit cannot be made on ${cluster.name}: ${error.message}.`);
  }
}

export function finalOf(state: HubState, recipe: Recipe): AnyObject {
  return renderRecipe(state, recipe) ?? recipe.feed;
}

interface Edit {
  before: AnyObject;
  entries: OverrideEntry[];
  /** What the entries say, if they reach into lists. */
  operations?: Operation[];
  /** The name of the first field that changes. */
  subject: string;
}

function editOf(before: AnyObject, after: AnyObject, { replicas }: Recipe): Edit {
  const title = describe(feedOf(before));
  if (feedKey(feedOf(after)) !== feedKey(feedOf(before)))
    throw new ExampleError(
      `An override cannot change the apiVersion, kind, name or namespace of ${title}.`,
    );
  if (replicas !== undefined && replicasOf(after) !== replicas) {
    throw new ExampleError(
      `The replicas of ${title} are divided, so no override can set them. Change the feed or the weights.`,
    );
  }
  if (!sameJson(withoutServerFields(after), after))
    throw new ExampleError("An override cannot set the status, or metadata that a server keeps.");
  const patch = smallestPatch(before, after);
  if (!patch) throw new ExampleError("The object has not been changed.");

  const entries = isChart(before)
    ? chartEntries(before, after)
    : [{ type: patch.type, value: toYaml(patch.value) }];
  const result = applyEntries(before, entries);
  if ("failure" in result || !sameJson(result.object, after)) {
    throw new ExampleError(
      "No override can make this change: a chart's name and targetNamespace are fixed, and a value that is set cannot become null.",
    );
  }
  return {
    before,
    entries,
    operations: entries[0]?.type === "JSONPatch" ? (patch.value as Operation[]) : undefined,
    subject: patch.paths[0]?.findLast((step) => !/^(\d+|-)$/.test(step)) ?? "patch",
  };
}

function chartEntries(before: AnyObject, after: AnyObject): OverrideEntry[] {
  const [old, next] = [splitChart(before), splitChart(after)];
  return (["chart", "values"] as const)
    .filter((part) => !sameJson(old[part], next[part]))
    .map((part) => ({
      type: "Helm",
      value: toYaml(mergePatchBetween(old[part], next[part])),
      overrideChart: part === "chart" || undefined,
    }));
}

/** A free name and a priority with which an override applies after all others of its kind. */
function lastInLine(
  state: HubState,
  wanted: OverrideName,
  feed: Feed,
): { name: string; priority: number } {
  const table = wanted.kind === "Localization" ? state.localizations : state.globalizations;
  const others = [
    ...table
      .by("feed", feedKey(feed))
      .map(({ metadata, spec }) => ({ ...metadata, priority: spec.priority })),
    ...state.overrideRevisions
      .by("feed", feedKey(feed))
      .map(({ spec }) => ({ ...spec.override, priority: spec.content.priority })),
  ].filter(({ namespace }) => namespace === wanted.namespace);
  const priority = Math.min(
    HIGHEST_PRIORITY,
    Math.max(500, ...others.map((other) => other.priority + 1)),
  );
  const last = others
    .filter((other) => other.priority === priority)
    .sort(byText(({ name }) => name))
    .at(-1)?.name;
  const base = last && compareText(last, wanted.name) >= 0 ? last : wanted.name;

  const isTaken = (name: string): boolean =>
    Boolean(table.get(keyOf({ ...wanted, name }))) ||
    historyOf(state, { ...wanted, name }).length > 0;
  let name = base;
  for (let number = 2; isTaken(name); number++) name = `${base}-${number}`;
  return { name, priority };
}

/** One label, if one picks exactly these clusters out of the fleet. Otherwise their names. */
function selectorFor(state: HubState, clusters: Cluster[]): LabelSelector {
  const isExact = ([key, value]: [string, string]): boolean =>
    clusters.every(({ labels }) => labelOf(labels, key) === value) &&
    fleetOf(state).filter(({ labels }) => labelOf(labels, key) === value).length ===
      clusters.length;
  const label = Object.entries(clusters[0]?.labels ?? {})
    .sort(byText(([key]) => key))
    .find(isExact);
  if (label) return { matchLabels: Object.fromEntries([label]) };

  const key = [LABEL.clusterName, LABEL.clusterId].find((each) => {
    const values = new Set(clusters.map(({ labels }) => labelOf(labels, each)));
    return (
      !values.has(undefined) &&
      fleetOf(state).filter(({ labels }) => values.has(labelOf(labels, each))).length ===
        clusters.length
    );
  });
  if (!key)
    throw new ExampleError(
      `No label tells ${listNames(clusters.map(({ name }) => name))} from the other clusters.`,
    );
  return {
    matchExpressions: [
      {
        key,
        operator: "In",
        values: clusters.map(({ labels }) => labelOf(labels, key) ?? "").sort(),
      },
    ],
  };
}
