import { type Chart, isChart, secretNamesOf, type SecretNames } from "./chart";
import type { Feed } from "./feed";
import type { GrantSpec } from "./kinds/grant";
import { parseKey, splitApiVersion } from "./object";
import { scopeOf } from "./scope";

/** A Grant as data. It travels to consoles, and with a chart to its agent. */
export interface Terms extends Omit<GrantSpec, "clusters"> {
  /** The hub namespace that has the Grant. */
  team: string;
}

type KindName = { group: string; kind: string };

function isKind({ apiVersion, kind }: Pick<Feed, "apiVersion" | "kind">, name: KindName): boolean {
  return name.kind === kind && name.group === splitApiVersion(apiVersion).group;
}

/**
 * A member ignores the namespace of a cluster-scoped object. The hub cannot tell the scope of a custom
 * kind, so it takes the Grant's word.
 */
export function isNamespacedUnder(terms: Terms, type: Pick<Feed, "apiVersion" | "kind">): boolean {
  const scope = scopeOf(type.apiVersion, type.kind);
  if (scope) return scope === "Namespaced";
  return terms.customKinds?.some((name) => isKind(type, name)) ?? false;
}

/** Whether a feed is the team's. `lib/kube/admission-grants.ts` says the same in CEL. */
export function covers(terms: Terms, feed: Feed): boolean {
  const { team, targetNamespaces, clusterKinds = [] } = terms;
  if (isChart(feed)) return feed.namespace === team;
  if (feed.namespace)
    return targetNamespaces.includes(feed.namespace) && isNamespacedUnder(terms, feed);
  return (
    (isKind(feed, { group: "", kind: "Namespace" }) && targetNamespaces.includes(feed.name)) ||
    clusterKinds.some((each) => isKind(feed, each) && (each.names?.includes(feed.name) ?? true))
  );
}

/** Follows a feed's name in a sentence. Undefined if the Grant covers it. */
export function whyNotCovered(terms: Terms, feed: Feed): string | undefined {
  if (covers(terms, feed)) return undefined;
  const outside = `is outside the Grant of ${terms.team}`;
  if (isChart(feed)) return `${outside}, which covers only the charts of its own hub namespace`;
  const namespace = feed.kind === "Namespace" ? feed.name : feed.namespace;
  if (namespace && !terms.targetNamespaces.includes(namespace))
    return `${outside}, whose targetNamespaces lack ${namespace}`;
  if (!feed.namespace) return `${outside}, whose clusterKinds lack it`;
  return scopeOf(feed.apiVersion, feed.kind)
    ? `${outside}: a cluster-scoped object must name no namespace`
    : `${outside}, whose customKinds lack its kind`;
}

export function strayingSecret(team: string, names: SecretNames): string | undefined {
  return [names.pullSecret, names.valuesFrom].find(
    (key) => key && parseKey(key).namespace !== team,
  );
}

/** The same for what a chart says of itself. */
export function whyNotInstallable(terms: Terms, chart: Chart): string | undefined {
  const { targetNamespace } = chart.spec;
  const outside = `is outside the Grant of ${terms.team}`;
  if (!terms.targetNamespaces.includes(targetNamespace))
    return `${outside}, whose targetNamespaces lack ${targetNamespace}`;
  const secret = strayingSecret(terms.team, secretNamesOf(chart));
  return secret && `${outside}: it names the Secret ${secret}, of another namespace`;
}
