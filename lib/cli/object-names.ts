import type { Named } from "@/lib/contract/common";
import { uniqueBy } from "@/lib/model/collections";
import type { Feed } from "@/lib/model/feed";
import type { Kind } from "@/lib/model/kinds/define";
import { keyOf, parseKey, splitApiVersion } from "@/lib/model/object";
import {
  globalizations,
  hubKinds,
  localizations,
  manifestWorks,
  type OverrideName,
  rolloutPolicies,
  subscriptions,
} from "@/lib/model/resources";
import { UsageError } from "./exit";
import { SUBSCRIPTION_FORMS } from "./flags/common";

/** An object as it is named on a command line. */
export interface Reference {
  /** In lower case: a kind, its plural or a short name, with or without `.group`. */
  type: string;
  namespace: string;
  name: string;
}

/** kubectl learns these from a cluster, but a hub need not serve the kinds of its feeds. */
const SHORT_NAMES = new Map(
  Object.entries({
    cj: "cronjob",
    cluster: "managedcluster",
    cm: "configmap",
    crd: "customresourcedefinition",
    deploy: "deployment",
    ds: "daemonset",
    hpa: "horizontalpodautoscaler",
    ing: "ingress",
    netpol: "networkpolicy",
    ns: "namespace",
    pdb: "poddisruptionbudget",
    pvc: "persistentvolumeclaim",
    rs: "replicaset",
    sa: "serviceaccount",
    sts: "statefulset",
    svc: "service",
    work: "manifestwork",
  }),
);

/** `KIND/NAME`, or `KIND/NAMESPACE/NAME`. */
export function parseReference(text: string, defaultNamespace: string): Reference {
  const [, type, namespace = defaultNamespace, name] =
    /^([^/]+)\/(?:([^/]+)\/)?([^/]+)$/.exec(text) ?? [];
  if (type && name) return { type: type.toLowerCase(), namespace, name };
  throw new UsageError(`"${text}" is not of the form KIND/NAME, such as sub/shop or glob/banner.`);
}

export function answersTo(
  type: string,
  known: Pick<Kind, "apiVersion" | "kind" | "shortNames">,
): boolean {
  const [word = "", ...groupParts] = type.split(".");
  const group = groupParts.join(".");
  if (group && group !== splitApiVersion(known.apiVersion).group) return false;
  const kind = known.kind.toLowerCase();
  const plurals = [`${kind}s`, `${kind}es`, kind.replace(/y$/, "ies")];
  return [kind, ...plurals, ...(known.shortNames ?? [])].includes(SHORT_NAMES.get(word) ?? word);
}

export function hubKindNamed(type: string): Kind | undefined {
  return hubKinds.find((kind) => answersTo(type, kind));
}

export function subscriptionNamed(text: string, namespace: string): Named {
  const [first = "", ...rest] = text.split("/");
  const hasKind = rest.length > 0 && hubKindNamed(first.toLowerCase()) === subscriptions;
  const key = hasKind ? rest.join("/") : text;
  if (/^([^/]+\/)?[^/]+$/.test(key)) return { namespace, ...parseKey(key) };
  throw new UsageError(`"${text}" is not ${SUBSCRIPTION_FORMS}.`);
}

/** Undefined if the text is about another kind. */
function namedAs(kind: Kind, text: string, defaultNamespace: string): Named | undefined {
  const [type = "", ...rest] = text.split("/");
  if (rest.length === 0 || hubKindNamed(type.toLowerCase()) !== kind) return undefined;
  const { namespace, name } = parseReference(text, defaultNamespace);
  return { namespace, name };
}

export const workNamed = namedAs.bind(undefined, manifestWorks);
export const policyNamed = namedAs.bind(undefined, rolloutPolicies);

export function overrideNamed(text: string, defaultNamespace: string): OverrideName {
  const { type, namespace, name } = parseReference(text, defaultNamespace);
  const kind = hubKindNamed(type);
  if (kind === globalizations) return { kind: "Globalization", name };
  if (kind === localizations) return { kind: "Localization", namespace, name };
  throw new UsageError(
    `Only a Globalization (glob) or a Localization (loc) has revisions, not "${type}".`,
  );
}

/** `which` says what the clusters are, to follow "the clusters". */
export function clusterAmong(clusters: Named[], text: string, which: string): Named {
  const found = uniqueBy(clusters, keyOf).filter((one) => [one.name, keyOf(one)].includes(text));
  if (found.length > 1)
    throw new UsageError(`Several clusters are named ${text}. Write NAMESPACE/NAME.`);
  if (found[0]) return found[0];
  throw new Error(`${text} is not among the clusters ${which}.`);
}

/** A feed of a Subscription. Its namespace is needed only to tell two apart. */
export function feedAmong(feeds: Feed[], text: string, app: Named): Feed {
  const { type, namespace, name } = parseReference(text, "");
  const found = feeds.filter(
    (feed) =>
      feed.name === name &&
      (!namespace || feed.namespace === namespace) &&
      (answersTo(type, feed) || hubKindNamed(type)?.kind === feed.kind),
  );
  if (found.length > 1)
    throw new UsageError(`Several feeds are ${text}. Write KIND.GROUP/NAMESPACE/NAME.`);
  if (found[0]) return found[0];
  throw new Error(`${keyOf(app)} has no feed ${text}.`);
}
