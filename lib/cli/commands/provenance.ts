import { changedFields } from "@/lib/contract/blame";
import type { Feed, Named } from "@/lib/contract/common";
import type { Blame } from "@/lib/contract/provenance";
import { describe, feedKey } from "@/lib/model/feed";
import { keyOf } from "@/lib/model/object";
import type { Context } from "@/lib/service/context";
import { getFieldAcross } from "@/lib/service/field-across";
import { getBlame } from "@/lib/service/provenance";
import { getSubscription } from "@/lib/service/subscriptions";
import { UsageError } from "../exit";
import type { OutputFlags } from "../flags/common";
import { ONE_PAGE } from "../hub";
import { clusterAmong, feedAmong } from "../object-names";
import { annotatedLines, comparisonLines, fieldLines, varyingLines } from "../output/provenance";
import { type Line, print, printJson } from "../output/terminal";

export interface ProvenanceFlags extends OutputFlags {
  cluster?: string[];
  field?: string;
}

interface Answer {
  json: unknown;
  lines: Line[];
}

/** `berth explain --feed`: who set what in one feed of a Subscription. */
export function explainFeed(
  context: Context,
  app: Named,
  name: string,
  flags: ProvenanceFlags,
): void {
  const { cluster: clusters = [], field } = flags;
  if (clusters.length > 2)
    throw new UsageError("Only two clusters can be compared. --field covers them all.");
  if (clusters.length > 0 && field !== undefined)
    throw new UsageError("--field covers every cluster, so it takes no --cluster.");
  const { matrix } = getSubscription(context, { ...app, ...ONE_PAGE });
  const feed = feedAmong(
    matrix.feeds.map((row) => row.feed),
    name,
    app,
  );
  const [first, second] = clusters.map((text) => {
    const cluster = keyOf(clusterAmong(matrix.columns.items, text, `of ${keyOf(app)}`));
    return getBlame(context, { ...app, cluster, feed: feedKey(feed) });
  });
  const { json, lines } = first ? onClusters(first, second) : acrossFleet(context, feed, field);
  if (flags.output === "json") printJson(json);
  else print(lines);
}

function onClusters(first: Blame, second: Blame | undefined): Answer {
  const withFields = (blame: Blame): unknown => ({ ...blame, fields: changedFields(blame) });
  if (!second) return { json: withFields(first), lines: annotatedLines(first) };
  return {
    json: { from: withFields(first), to: withFields(second) },
    lines: comparisonLines(first, second),
  };
}

function acrossFleet(context: Context, feed: Feed, path: string | undefined): Answer {
  const json = getFieldAcross(context, { ...feed, path });
  if (json.places.total === 0) throw new Error(`${describe(feed)} is delivered to no cluster.`);
  return {
    json,
    lines: path === undefined ? varyingLines(feed, json) : fieldLines(feed, path, json),
  };
}
