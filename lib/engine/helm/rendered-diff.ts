import type { Chart } from "@/lib/model/chart";
import { sameJson } from "@/lib/model/digest";
import { describe, type Feed, feedKey, feedOf, objectIdentity } from "@/lib/model/feed";
import { ANNOTATION } from "@/lib/model/labels";
import type { AnyObject } from "@/lib/model/object";
import { scopeOf } from "@/lib/model/scope";
import { holdsMore } from "../delivery/lifecycle";
import type { ObjectDiff } from "../diff/changes";
import { RESOURCE_POLICY } from "./marks";

/** A chart, and the objects that it renders. */
export interface Rendering {
  chart: Chart;
  objects: AnyObject[];
}

/** An object without a namespace goes into the release's. */
function placed({ chart, objects }: Rendering): Map<string, AnyObject> {
  const entries = objects.map((object): [string, AnyObject] => {
    const isNamespaced = scopeOf(object.apiVersion, object.kind) !== "Cluster";
    const namespace = object.metadata.namespace || chart.spec.targetNamespace;
    const metadata = { ...object.metadata, namespace: isNamespaced ? namespace : undefined };
    return [objectIdentity(feedOf({ ...object, metadata })), { ...object, metadata }];
  });
  return new Map(entries);
}

function whyKept(object: AnyObject, { metadata }: Chart): string | undefined {
  if (object.metadata.annotations?.[RESOURCE_POLICY] === "keep")
    return "Its chart says to keep it.";
  return holdsMore(object) && metadata.annotations?.[ANNOTATION.prune] !== "true"
    ? `A ${object.kind} is deleted only if its HelmChart has the annotation ${ANNOTATION.prune}: "true".`
    : undefined;
}

/** What a change of a chart does to its objects on one cluster. */
export function diffRenderings(
  cluster: string,
  before?: Rendering,
  after?: Rendering,
): ObjectDiff[] {
  const [old, next] = [before, after].map((side) =>
    side ? placed(side) : new Map<string, AnyObject>(),
  );
  const chart = (after ?? before)?.chart;
  if (!chart || !old || !next) return [];
  return [...new Map([...old, ...next])].flatMap(([identity, object]): ObjectDiff[] => {
    const [was, is] = [old.get(identity), next.get(identity)];
    if (sameJson(was, is)) return [];
    const feed = feedOf(object);
    const key = feedKey(feed);
    const kept = is ? undefined : whyKept(object, chart);
    return [
      {
        cluster,
        feed,
        action: is ? (was ? "Update" : "Create") : kept ? "Leave" : "Delete",
        note: kept ?? `From ${describe(feedOf(chart))}.`,
        before: was && { feed, key, object: was, snapshot: "" },
        after: is && { feed, key, object: is, sources: { snapshot: "" } },
      },
    ];
  });
}

/**
 * A cluster's changes, with those of one chart. An object that passes between the chart and plain
 * feeds is not deleted. `heirOf` names whoever delivers an object once the change is through.
 */
export function withRendered(
  plain: ObjectDiff[],
  rendered: ObjectDiff[],
  heirOf: (feed: Feed) => string | undefined,
): ObjectDiff[] {
  const deleted = new Map(
    plain.flatMap((diff) =>
      diff.action === "Delete" && diff.before?.snapshot ? [[objectIdentity(diff.feed), diff]] : [],
    ),
  );
  const replaced = new Set<ObjectDiff>();
  const own = rendered.map((diff): ObjectDiff => {
    const heir = diff.action === "Delete" && heirOf(diff.feed);
    if (heir) return { ...diff, action: "Leave", note: `${heir} still delivers it.` };
    const feed = diff.action === "Create" && deleted.get(objectIdentity(diff.feed));
    if (!feed) return diff;
    replaced.add(feed);
    const note = `${diff.note} It replaces the feed.`;
    return { ...diff, action: "Update", before: feed.before, note };
  });
  return [...plain.filter((diff) => !replaced.has(diff)), ...own];
}
