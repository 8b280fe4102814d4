import type { Health, Named } from "@/lib/contract/common";
import type { InputOf, OutputOf } from "@/lib/contract/endpoint";
import type * as contract from "@/lib/contract/works";
import { authorOf } from "@/lib/engine/authorship";
import { severity } from "@/lib/engine/delivery/health";
import { identifierIn, strategyIn } from "@/lib/engine/works/identifiers";
import { isOrphaned } from "@/lib/engine/works/options";
import { exposuresIn } from "@/lib/engine/works/secrets";
import {
  type ManifestStanding,
  manifestStandings,
  mistakesIn,
  noCluster,
  reportsOf,
  type WorkStanding,
  workStanding,
} from "@/lib/engine/works/standing";
import { isDrifted } from "@/lib/model/drift";
import { feedKey } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import type { Condition } from "@/lib/model/kinds/fields";
import { keyOf } from "@/lib/model/object";
import type { FeedbackValue, ManifestWork } from "@/lib/model/resources";
import type { Context } from "./context";
import { found } from "./failures";
import { visibleState } from "./hub-view";
import { labelText, pageOf, type Searchable, select } from "./lists";
import { named } from "./lookups";
import { problemView } from "./problem-views";
import { shownFeed } from "./shown";

interface Judged {
  work: ManifestWork;
  standing: WorkStanding;
}

export const BY_WORK: Searchable<Judged> = {
  text: ({ work: { metadata }, standing }) =>
    `${keyOf(metadata)} ${standing.cluster?.metadata.name ?? ""} ${labelText(metadata.labels)}`,
  labels: ({ work }) => work.metadata.labels,
};

export function worksWith(
  state: HubState,
  { namespace, health }: { namespace?: string; health?: Health },
): Judged[] {
  return (namespace ? state.works.by("namespace", namespace) : state.works.all())
    .map((work) => ({ work, standing: workStanding(state, work) }))
    .filter(({ standing }) => !health || standing.health === health);
}

export function listWorks(
  { fleet }: Context,
  query: InputOf<typeof contract.listWorks>,
): OutputOf<typeof contract.listWorks> {
  const state = visibleState(fleet);
  const firstKey = {
    health: ({ standing }: Judged) => -severity(standing.health),
    name: () => 0,
    cluster: ({ standing }: Judged) => standing.cluster?.metadata.name ?? "",
    created: ({ work }: Judged) => work.metadata.creationTimestamp ?? "",
  }[query.sort];
  const selected = select(worksWith(state, query), query, {
    ...BY_WORK,
    order: (each) => [firstKey(each), each.work.metadata.name, keyOf(each.work.metadata)],
  });
  return { ...pageOf(selected, query, rowOf), foreign: fleet.state.works.isForeign };
}

function rowOf({ work, standing }: Judged): contract.WorkRow {
  const { health, message, cluster, paused } = standing;
  return {
    ...named(work),
    health,
    message,
    cluster: cluster && named(cluster),
    lastContact: cluster?.status?.lastObservedTime,
    conditions: believed({ work, standing }, work.status?.conditions),
    manifests: work.spec.workload.manifests.length,
    paused,
    drifted: [...reportsOf(work).values()].some(isDrifted),
    deleting: work.metadata.deletionTimestamp !== undefined,
    created: work.metadata.creationTimestamp,
  };
}

/** What a silent cluster last said may no longer be true, and a word on an earlier spec never was. */
function believed({ work, standing }: Judged, conditions: Condition[] = []): Condition[] {
  const { generation } = work.metadata;
  if (standing.heard)
    return conditions.filter((each) => (each.observedGeneration ?? generation) === generation);
  return conditions.map((condition) => ({
    ...condition,
    status: "Unknown",
    reason: "ClusterUnknown",
    message: `It was ${condition.status} when the cluster last reported.`,
  }));
}

function judgedAt(state: HubState, { namespace, name }: Named): Judged {
  const key = keyOf({ namespace, name });
  const work = found(state.works.get(key), `ManifestWork ${key}`);
  return { work, standing: workStanding(state, work) };
}

export function getWork(
  { fleet }: Context,
  input: InputOf<typeof contract.getWork>,
): contract.WorkDetail {
  const judged = judgedAt(visibleState(fleet), input);
  const { work, standing } = judged;
  const all = manifestStandings(work, standing);
  const sort = input.sort ?? (all.length > input.size ? "health" : undefined);
  const manifests = select(all, input, {
    text: ({ feed, health }) => `${feedKey(feed)} ${health}`,
    labels: ({ object }) => object.metadata.labels,
    order: ({ feed, health }) =>
      sort ? { name: [feed.kind, feed.name], health: [-severity(health)] }[sort] : [],
  });
  const problems = [...(standing.cluster ? [] : [noCluster(work)]), ...mistakesIn(work)];
  return {
    ...rowOf(judged),
    problems: problems.slice(0, 50).map(problemView),
    warnings: exposuresIn(work).slice(0, 50).map(problemView),
    propagation: work.spec.deleteOption?.propagationPolicy ?? "Foreground",
    author: authorOf(work),
    objects: pageOf(manifests, input, (manifest) => manifestRow(judged, manifest)),
  };
}

function manifestRow(
  { work, standing }: Judged,
  { feed, health, message, status }: ManifestStanding,
): contract.ManifestRow {
  const orphaned = isOrphaned(work, identifierIn(work, feed)) ? "Orphaned" : undefined;
  return {
    feed,
    health,
    message,
    strategy: strategyIn(work, feed).type,
    stays: status?.preexisting ? "Preexisting" : orphaned,
    conditions: believed({ work, standing }, status?.conditions),
    feedback: (status?.statusFeedback?.values ?? []).map(feedbackOf),
    drift: status?.drift ?? [],
  };
}

function feedbackOf({ name, fieldValue }: FeedbackValue): { name: string; value: string } {
  const { integer, string, boolean, jsonRaw } = fieldValue;
  return { name, value: String(integer ?? string ?? boolean ?? jsonRaw ?? "") };
}

export function getManifest(
  { fleet }: Context,
  input: InputOf<typeof contract.getManifest>,
): contract.ManifestDetail {
  const state = visibleState(fleet);
  const judged = judgedAt(state, input);
  const manifest = found(
    manifestStandings(judged.work, judged.standing).find(
      ({ feed }) => feedKey(feed) === input.feed,
    ),
    `The manifest ${input.feed}`,
  );
  return {
    ...manifestRow(judged, manifest),
    yaml: shownFeed(state, input.namespace, manifest.object),
  };
}
