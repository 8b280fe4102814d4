import { isChart } from "@/lib/model/chart";
import { oncePerObject, uniqueBy } from "@/lib/model/collections";
import type { Secret } from "@/lib/model/core-resources";
import { messageOf } from "@/lib/model/errors";
import {
  describe,
  type Feed,
  feedKey,
  feedOf,
  isSecret,
  objectIdentity,
  pickFeed,
} from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { withoutServerFields } from "@/lib/model/input-strip";
import { RESERVED_NAMESPACE } from "@/lib/model/labels";
import { snapshotName } from "@/lib/model/names";
import { type AnyObject, keyOf, type KubeObject } from "@/lib/model/object";
import {
  type FeedSnapshot,
  feedSnapshots,
  type HelmChart,
  type Manifest,
  type Subscription,
} from "@/lib/model/resources";
import { sealFeed, secretRefOf, unsealFeed } from "@/lib/model/sealed";
import { hasValidReplicas } from "@/lib/model/workload";
import { writtenPart } from "./authorship";
import { breachBy } from "./grants";
import { flawOfChart } from "./helm/flaws";
import { obstacleTo, withVersion } from "./helm/lookups";
import type { Problem, ProblemCode } from "./problem";

/** A feed of a Subscription, found and ready to render. */
export interface FoundFeed {
  feed: Feed;
  key: string;
  stored: Manifest | HelmChart;
  /** A Secret is open here, and sealed in the snapshot. */
  object: AnyObject;
  snapshot: FeedSnapshot;
  secret?: Secret;
}

/** The hub object that holds a feed. */
export function storedFeed(state: HubState, feed: Feed): Manifest | HelmChart | undefined {
  return isChart(feed)
    ? state.charts.get(keyOf(feed))
    : state.manifests.by("feed", feedKey(feed))[0];
}

export function feedsOf({ spec }: Subscription): Feed[] {
  return uniqueBy(spec.feeds, feedKey).map(pickFeed);
}

/** `assumed`: a chart that has not been looked up counts as found. */
export function findFeeds(
  state: HubState,
  subscription: Subscription,
  assumed = true,
): { found: FoundFeed[]; problems: Problem[] } {
  const results = feedsOf(subscription).map((feed) => findFeed(state, feed, subscription, assumed));
  return {
    found: results.filter((result) => "stored" in result),
    problems: results.filter((result) => "code" in result),
  };
}

function findFeed(
  state: HubState,
  feed: Feed,
  subscription: Subscription,
  assumed: boolean,
): FoundFeed | Problem {
  const breach = breachBy(state, subscription.metadata.namespace, feed);
  if (breach) return breach;
  const key = feedKey(feed);
  const problem = (code: ProblemCode, text: string): Problem => ({
    code,
    feed: key,
    message: `${describe(feed)} ${text}`,
  });
  const chart = isChart(feed) && state.charts.get(keyOf(feed));
  const flaw = chart && flawOfChart(chart);
  if (flaw) return problem("InvalidFeed", `is invalid: ${flaw}.`);
  if (chart)
    return obstacleTo(chart, chart, assumed) ?? { feed, key, stored: chart, ...openChart(chart) };
  if (isChart(feed)) return problem("MissingFeed", "is not stored on the hub.");

  // In a request's path, such a name would address the whole kind, or something else.
  if (/^\.{0,2}$|[/%]/.test(feed.name))
    return problem("InvalidFeed", "has a name that Kubernetes does not allow.");

  const [manifest] = state.manifests.by("feed", key);
  if (!manifest)
    return problem("MissingFeed", `is not stored on the hub.${hint(state, feed, subscription)}`);
  const holders = state.manifests
    .by("identity", objectIdentity(feed))
    .map(({ metadata }) => metadata.name);
  if (holders.length > 1)
    return problem("InvalidFeed", `is in several Manifests: ${holders.sort().join(", ")}.`);
  if (!hasValidReplicas(manifest.template as AnyObject)) {
    return problem(
      "InvalidFeed",
      "has a spec.replicas that is not a whole number from 0 to 2147483647.",
    );
  }
  try {
    return {
      feed,
      key,
      stored: manifest,
      ...(isSecret(feed) ? openSecret(state, manifest) : openPlain(manifest)),
    };
  } catch (error) {
    return problem("SecretUnreadable", `cannot be used: ${messageOf(error)}.`);
  }
}

const openPlain = oncePerObject(({ template }: Manifest) => {
  const object = withoutServerFields(template as AnyObject);
  return { object, snapshot: snapshotOf(object) };
});

const openChart = oncePerObject((chart: HelmChart) => {
  const object = withVersion(chart, writtenPart(chart as KubeObject as AnyObject));
  return { object, snapshot: snapshotOf(object) };
});

function openSecret(
  state: HubState,
  { template }: Manifest,
): Pick<FoundFeed, "object" | "snapshot" | "secret"> {
  const object = unsealFeed(
    state.secrets,
    RESERVED_NAMESPACE,
    withoutServerFields(template as AnyObject),
  );
  const sealed = sealFeed(state.secrets, RESERVED_NAMESPACE, object);
  return { object, snapshot: snapshotOf(sealed.object), secret: sealed.secret };
}

function snapshotOf(object: AnyObject): FeedSnapshot {
  const { apiVersion, kind } = feedSnapshots;
  const metadata = { namespace: RESERVED_NAMESPACE, name: snapshotName(object) };
  return { apiVersion, kind, metadata, spec: { feed: feedOf(object), object } };
}

/** A feed is matched exactly, so a near miss is worth pointing out. */
function hint(state: HubState, feed: Feed, { metadata }: Subscription): string {
  const [near] = [feed.namespace, undefined, metadata.namespace, "default"].flatMap((namespace) =>
    state.manifests.by("identity", objectIdentity({ ...feed, namespace })),
  );
  if (!near) return "";
  const { apiVersion, namespace } = feedOf(near.template as AnyObject);
  if (apiVersion !== feed.apiVersion)
    return ` It is stored as ${apiVersion}, not ${feed.apiVersion}.`;
  return namespace
    ? ` There is one in the namespace ${namespace}.`
    : " There is one without a namespace.";
}

/** Berth seals the Secrets that it stores; a Manifest written by hand may hold one in the open. */
export function exposureOf(stored: Manifest | HelmChart): Problem[] {
  if (!("template" in stored)) return [];
  const { template, metadata } = stored;
  const object = template as AnyObject;
  if (!isSecret(object) || (secretRefOf(object) && !object.data && !object.stringData)) return [];
  const message = `The Manifest ${metadata.name} holds Secret data that anyone who reads Manifests can see. Store it with berth apply instead.`;
  return [{ code: "ExposedSecret", feed: feedKey(feedOf(object)), message }];
}
