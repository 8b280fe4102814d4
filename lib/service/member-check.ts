import pLimit from "p-limit";
import type { Problem } from "@/lib/contract/common";
import { withoutBlanks } from "@/lib/engine/delivery/blanks";
import { takesAlong } from "@/lib/engine/delivery/lifecycle";
import { marksOn } from "@/lib/engine/delivery/ownership";
import { leavingAlone, type Strategy } from "@/lib/engine/delivery/strategy";
import { hashesOf } from "@/lib/engine/diff/changes";
import type { Forecast } from "@/lib/engine/intent/forecast";
import { clusterOf } from "@/lib/engine/placement/cluster";
import { ignoredPaths } from "@/lib/engine/works/diff";
import type { WorkForecast } from "@/lib/engine/works/forecast";
import { strategyIn } from "@/lib/engine/works/identifiers";
import { KubeClient } from "@/lib/kube/client";
import { Discovery } from "@/lib/kube/discovery";
import { isFieldConflict, isKubeError } from "@/lib/kube/errors";
import { pushAccessIn } from "@/lib/kube/push-access";
import { refusalText } from "@/lib/kube/refusal";
import { isChart } from "@/lib/model/chart";
import { groupBy, remember } from "@/lib/model/collections";
import { secrets } from "@/lib/model/core-resources";
import { describe, type Feed, feedOf } from "@/lib/model/feed";
import { PUSH_SECRET } from "@/lib/model/labels";
import { type AnyObject, parseKey, type Resource } from "@/lib/model/object";
import { unsealFeed } from "@/lib/model/sealed";
import { listNames } from "@/lib/model/wording";
import { manifestsOf } from "@/lib/model/work";
import { clientFor } from "./member-access";

const MOST_RESULTS = 100;
const CLUSTERS_TRIED = 2;
/** For the whole check. A member that is slow must not hold up a preview. */
const PATIENCE_MS = 5000;

interface Member {
  client: KubeClient;
  discovery: Discovery;
}

interface Candidate {
  cluster: string;
  feed: Feed;
  after?: { object: AnyObject };
}

/** One distinct result, and the clusters that get it. */
interface Trial {
  diffs: [Candidate, ...Candidate[]];
  /** What the same plan delivers beside it. */
  beside: AnyObject[];
  /** A work's own way to write it. `isNew`: the work did not have it before. */
  terms?: { strategy: Strategy; isNew: boolean };
}

/** Asks members, in dry runs, whether they would take the objects of some forecasts: one cluster for each distinct result. */
export async function checkOnMembers(hub: KubeClient, forecasts: Forecast[]): Promise<Problem[]> {
  const trials = forecasts.flatMap((forecast) =>
    [...trialsIn(forecast), ...forecast.works.flatMap(trialsOfWork)].map((trial) => ({
      forecast,
      trial,
    })),
  );
  const members = new Members(hub);
  const timer = setTimeout(() => members.close(), PATIENCE_MS);
  const verdicts = await pLimit(8)
    .map(trials.slice(0, MOST_RESULTS), ({ forecast, trial }) => tryOut(members, forecast, trial))
    .finally(() => {
      clearTimeout(timer);
      members.close();
    });

  const unchecked = trials.length - verdicts.filter((verdict) => verdict !== "Unchecked").length;
  const message = `${unchecked} of ${trials.length} distinct objects were not tried on a member: theirs are in Pull mode or did not answer in time, or there are over ${MOST_RESULTS}.`;
  return [
    ...verdicts.filter((verdict) => typeof verdict === "object"),
    ...(unchecked > 0 ? [{ code: "NotChecked", message }] : []),
  ];
}

function trialsIn({ subscriptions }: Forecast): Trial[] {
  return subscriptions.flatMap(({ plan, clusters }) => {
    const diffs = clusters
      .flatMap(({ objects }) => objects)
      .filter(({ after, feed }) => after && !isChart(feed));
    const beside = plan.found.map(({ object }) => object);
    return [...groupBy(diffs, hashesOf).values()].map((same) => ({ diffs: same, beside }));
  });
}

function trialsOfWork({ work, cluster, objects }: WorkForecast): Trial[] {
  const beside = manifestsOf(work);
  return objects.flatMap(({ feed, action, before, after }): Trial[] => {
    if (!cluster || !after || action === "Skip") return [];
    const terms = { strategy: strategyIn(work, feed), isNew: !before };
    return [{ diffs: [{ cluster: cluster.key, feed, after: { object: after } }], beside, terms }];
  });
}

async function tryOut(
  members: Members,
  { settled }: Forecast,
  trial: Trial,
): Promise<Problem | "Accepted" | "Unchecked"> {
  const { diffs } = trial;
  const isReady = ({ cluster }: Candidate): boolean => {
    const stored = settled.clusters.get(cluster);
    return stored !== undefined && clusterOf(stored).health === "Ready";
  };
  for (const { cluster, feed, after } of diffs.filter(isReady).slice(0, CLUSTERS_TRIED)) {
    const { namespace = "", name } = parseKey(cluster);
    try {
      const member = await members.reach(namespace);
      if (!member || !after) continue;
      const why = await refusalBy(
        member,
        unsealFeed(settled.secrets, namespace, after.object),
        trial,
      );
      if (!why) return "Accepted";
      const others =
        diffs.length > 1
          ? ` The same object goes to ${listNames(diffs.filter((diff) => diff.cluster !== cluster).map((diff) => parseKey(diff.cluster).name))}.`
          : "";
      return {
        code: "WouldBeRefused",
        cluster: name,
        message: `${describe(feed)} would be refused: ${why}.${others}`,
      };
    } catch (error) {
      if (!isKubeError(error)) throw error;
    }
  }
  return "Unchecked";
}

/** Undefined if the member would take it. Throws if its answer says nothing about the object. */
async function refusalBy(
  { client, discovery }: Member,
  object: AnyObject,
  { beside, terms }: Trial,
): Promise<string | undefined> {
  const resource = await discovery.find(object);
  if (!resource) {
    const isComing = beside.some(
      (other) => other.kind === "CustomResourceDefinition" && takesAlong(other, feedOf(object)),
    );
    return isComing
      ? undefined
      : `the cluster does not serve ${object.kind} in ${object.apiVersion}`;
  }
  if (resource.namespaced && !object.metadata.namespace)
    return "it needs a namespace, and has none";
  try {
    await dryRun(client, resource, withoutBlanks(object), terms);
    return undefined;
  } catch (error) {
    if (isKubeError(error, 404)) return refusalElsewhere(client, resource, object);
    // What an object refers to, such as a pod's ServiceAccount, may come with the same change.
    if (isKubeError(error, 403) && / not found/.test(error.message)) return undefined;
    if (
      isKubeError(error, 400, 403, 422) ||
      (isKubeError(error) && isFieldConflict(error)) ||
      (isKubeError(error, 500) && /typed patch object/.test(error.message))
    )
      return refusalText(error, object);
    throw error;
  }
}

/** The write that the agent would make. */
async function dryRun(
  client: KubeClient,
  resource: Resource,
  object: AnyObject,
  terms: Trial["terms"],
): Promise<unknown> {
  const live =
    terms?.strategy.type !== "Update" && terms && (await client.get(resource, object.metadata));
  if (!live) return client.apply(resource, object, { dryRun: true });
  const { strategy, isNew } = terms;
  if (strategy.type === "CreateOnly") return undefined;
  const { manager } = strategy;
  // A work that changes its manager hands its fields on first.
  const force = strategy.force || (!isNew && !marksOn(live, manager).hash);
  const written = leavingAlone(object, ignoredPaths(object, strategy), live);
  return client.apply(resource, written, { dryRun: true, manager, force });
}

/** Its namespace is still to come. In any other, its schema is the same. */
async function refusalElsewhere(
  client: KubeClient,
  resource: Resource,
  object: AnyObject,
): Promise<string | undefined> {
  try {
    await client.create(
      resource,
      { ...object, metadata: { ...object.metadata, namespace: "default" } },
      { dryRun: true, strict: true },
    );
    return undefined;
  } catch (error) {
    if (isKubeError(error, 403, 409)) return undefined;
    if (isKubeError(error, 400, 422)) return refusalText(error, object);
    throw error;
  }
}

/** Connections to members, by hub namespace, for the length of one check. */
class Members {
  private readonly open = new Map<string, Promise<Member | undefined>>();
  private isClosed = false;

  constructor(private readonly hub: KubeClient) {}

  async reach(namespace: string): Promise<Member | undefined> {
    return this.isClosed
      ? undefined
      : remember(this.open, namespace, () => this.connect(namespace));
  }

  /** Requests under way fail at once. */
  close(): void {
    this.isClosed = true;
    for (const member of this.open.values())
      member.then((each) => each?.client.close()).catch(() => undefined);
  }

  private async connect(namespace: string): Promise<Member | undefined> {
    const secret = await this.hub.get(secrets, { namespace, name: PUSH_SECRET });
    const access = secret && pushAccessIn(secret);
    const client = access && clientFor(access);
    return client && { client, discovery: new Discovery(client) };
  }
}
