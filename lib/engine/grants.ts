import { type Chart, CHART_ANNOTATION, isChart } from "@/lib/model/chart";
import { canonicalJson } from "@/lib/model/digest";
import { describe, type Feed, feedKey, feedOf, pickFeed } from "@/lib/model/feed";
import { isNamespacedUnder, type Terms, whyNotCovered, whyNotInstallable } from "@/lib/model/grant";
import type { HubState } from "@/lib/model/hub-state";
import { type AnyObject, keyOf, type KubeObject, withAnnotations } from "@/lib/model/object";
import { type Grant, GRANT_NAME, type Subscription } from "@/lib/model/resources";
import { firstMiss } from "@/lib/model/selector";
import type { Cluster } from "./placement/cluster";
import type { Problem } from "./problem";

/* Admission keeps a team's writes within its Grant. This keeps what is delivered there, whoever wrote it. */

export function grantOver(
  state: Pick<HubState, "grants">,
  namespace: string | undefined,
): Grant | undefined {
  return state.grants.get(keyOf({ namespace, name: GRANT_NAME }));
}

export function termsOfGrant({ metadata, spec: { clusters, ...rest } }: Grant): Terms {
  return { team: metadata.namespace ?? "", ...rest };
}

/** Undefined where there is no Grant, and so no limit. */
export function clusterTestOf(
  grant: Grant | undefined,
): ((cluster: Pick<Cluster, "labels">) => boolean) | undefined {
  const miss = grant && firstMiss(grant.spec.clusters);
  return miss && (({ labels }) => !miss(labels));
}

function notGranted(feed: Feed, why: string): Problem {
  return { code: "NotGranted", feed: feedKey(feed), message: `${describe(feed)} ${why}.` };
}

/** Why a Subscription in a hub namespace may not deliver a feed. It does not tell whether the feed exists. */
export function breachBy(
  state: HubState,
  namespace: string | undefined,
  feed: Feed,
): Problem | undefined {
  const grant = grantOver(state, namespace);
  if (!grant) return undefined;
  // Without its Grant, a team's Subscription would spread to every cluster that it matches.
  const why = grant.metadata.deletionTimestamp
    ? `is held as it is: the Grant of ${namespace} is being deleted`
    : whyNotCovered(termsOfGrant(grant), feed);
  return why === undefined ? undefined : notGranted(feed, why);
}

/*
 * A chart is under the Grant of its own namespace, whichever Subscription names it, since that team
 * decides what it renders.
 */

/** For a chart after overrides. */
export function chartBreach(state: HubState, chart: Chart): Problem | undefined {
  const grant = grantOver(state, chart.metadata.namespace);
  const why = grant && whyNotInstallable(termsOfGrant(grant), chart);
  return why === undefined ? undefined : notGranted(feedOf(chart), why);
}

/** Gives a chart the terms that its agent must hold it to. */
export function withTerms(state: HubState, chart: AnyObject): AnyObject {
  const grant = grantOver(state, chart.metadata.namespace);
  if (!grant) return chart;
  return withAnnotations(chart, { [CHART_ANNOTATION.grant]: canonicalJson(termsOfGrant(grant)) });
}

/** The terms that a delivered chart carries. */
export function termsOn({ metadata }: Chart): Terms | undefined {
  const text = metadata.annotations?.[CHART_ANNOTATION.grant];
  return text === undefined ? undefined : (JSON.parse(text) as Terms);
}

/** The first of the objects that a chart has rendered which its Grant does not cover, in words. */
export function renderedBreach(chart: Chart, objects: AnyObject[]): string | undefined {
  const terms = termsOn(chart);
  if (!terms) return undefined;
  for (const object of objects) {
    const written = feedOf(object);
    const namespace = isNamespacedUnder(terms, written)
      ? (written.namespace ?? chart.spec.targetNamespace)
      : undefined;
    const feed = pickFeed({ ...written, namespace });
    const why = whyNotCovered(terms, feed);
    const hint = why?.includes("clusterKinds")
      ? " (a namespaced custom kind goes in customKinds)"
      : "";
    if (why) return `renders ${describe(feed)}, which ${why}${hint}`;
  }
  return undefined;
}

/** Those in a Grant's namespace, and those that name one of its charts. */
export function subscriptionsUnder(state: HubState, grant: KubeObject): Subscription[] {
  const { namespace } = grant.metadata;
  return state.subscriptions
    .all()
    .filter(
      ({ metadata, spec }) =>
        metadata.namespace === namespace ||
        spec.feeds.some((feed) => isChart(feed) && feed.namespace === namespace),
    );
}
