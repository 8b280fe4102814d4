import type { Feed, Named, OverrideName } from "@/lib/contract/common";
import type { ForeignScope } from "@/lib/contract/foreign";
import type { Place } from "@/lib/contract/provenance";
import { feedKey, pickFeed } from "@/lib/model/feed";
import { APPS, BERTH, CLUSTERS, WORK } from "@/lib/model/kinds/define";
import { overrideRevisions } from "@/lib/model/kinds/history";
import { RESERVED_NAMESPACE } from "@/lib/model/labels";
import { keyOf, namedBy } from "@/lib/model/object";
import type { Supposition } from "@/lib/model/supposition";
import { toParam } from "./suppositions";

export type Params = Record<string, unknown>;

/** Sets query parameters on a path, and removes those that are undefined or empty. A list repeats. */
export function withParams(url: string, params: Params): string {
  const [path = "", query] = url.split("?");
  const search = new URLSearchParams(query);
  for (const [name, value] of Object.entries(params)) {
    if (Array.isArray(value)) {
      search.delete(name);
      for (const item of value) search.append(name, String(item));
    } else if (value === undefined || value === "") search.delete(name);
    else search.set(name, String(value));
  }
  const text = search.toString().replaceAll("%2F", "/");
  return text ? `${path}?${text}` : path;
}

function path(...segments: (string | undefined)[]): string {
  const present = segments.filter((segment): segment is string => Boolean(segment));
  return `/${present.map(encodeURIComponent).join("/")}`;
}

export const urls = {
  overview: "/",
  clusters: "/clusters",
  fleetMap: "/clusters/map",
  subscriptions: "/subscriptions",
  newSubscription: "/subscriptions/new",
  rollouts: "/rollouts",
  works: "/works",
  nodes: "/nodes",
  nodeRules: "/nodes/rules",
  nodeArchitectures: "/nodes/architectures",
  feeds: "/feeds",
  overrides: "/overrides",
  approvals: "/approvals",
  activity: "/activity",
  whatIf: "/what-if",
  editor: "/editor",

  cluster: ({ namespace, name }: Named): string => path("clusters", namespace, name),
  subscription: ({ namespace, name }: Named): string => path("subscriptions", namespace, name),
  subscriptionForm: (app: Named): string => `${urls.subscription(app)}/edit`,
  rollout: ({ namespace, name }: Named): string => path("rollouts", namespace, name),
  work: ({ namespace, name }: Named): string => path("works", namespace, name),
  /** With a cluster, the verdict on that one. Its key tells `a-1` from `a-10`, as its name would not. */
  placement: (app: Named, cluster?: Named): string =>
    withParams(urls.subscription(app), { tab: "placement", q: cluster && keyOf(cluster) }),
  suppose: (suppositions: Supposition[]): string =>
    withParams(urls.whatIf, { if: suppositions.map(toParam) }),
  override: ({ kind, namespace, name }: OverrideName): string =>
    path("overrides", kind, namespace, name),
  feed: (feed: Feed): string => withParams("/feeds/object", pickFeed(feed)),
  field: (feed: Feed, field: string): string =>
    withParams(urls.feed(feed), { tab: "fields", field }),
  compare: (feed: Feed, from: Place): string =>
    withParams(urls.feed(feed), { tab: "compare", from: placeParam(from) }),
  delivered: ({ subscription, cluster }: Place, feed: Feed): string =>
    withParams(urls.subscription(subscription), cellParams(cluster, feed)),
  example: ({ subscription, cluster }: Place, feed: Feed): string =>
    withParams(`${urls.subscription(subscription)}/example`, cellParams(cluster, feed)),
  foreign: (scope?: ForeignScope): string => withParams("/foreign", { ...scope }),
  approval: (revision: string): string => path("approvals", revision),
  edit: (object: Feed): string => withParams("/editor", pickFeed(object)),
  /** An override's template aims at `feed`, if one is given. */
  template: (template: string, feed?: Feed): string =>
    withParams("/editor", { template, ...(feed && pickFeed(feed)) }),
};

/** On a Subscription's page: marks a cluster's column and, with a feed, opens that cell. */
export function cellParams(cluster: Named, feed?: Feed): Params {
  return { cluster: keyOf(cluster), feed: feed && feedKey(feed) };
}

export function placeParam({ subscription, cluster }: Place): string {
  return `${keyOf(cluster)} ${keyOf(subscription)}`;
}

export function placeIn(param = ""): Place | undefined {
  const [cluster, subscription] = param.split(" ").map(namedBy);
  return cluster?.name && subscription?.name ? { cluster, subscription } : undefined;
}

/** On any object's page: opens the preview of its deletion. */
export const DELETE_PANEL = { panel: "delete" };

/** On the list of clusters, and on the page of one. */
export const JOIN_PANEL = { panel: "join" };

/** The hub objects behind the pages, named as `getSource` and deletions want them. */
export const objects = {
  subscription: ({ namespace, name }: Named): Feed =>
    pickFeed({ apiVersion: APPS, kind: "Subscription", namespace, name }),
  cluster: ({ namespace, name }: Named): Feed =>
    pickFeed({ apiVersion: CLUSTERS, kind: "ManagedCluster", namespace, name }),
  work: ({ namespace, name }: Named): Feed =>
    pickFeed({ apiVersion: WORK, kind: "ManifestWork", namespace, name }),
  rollout: ({ namespace, name }: Named): Feed =>
    pickFeed({ apiVersion: BERTH, kind: "RolloutPolicy", namespace, name }),
  override: (override: OverrideName): Feed => pickFeed({ apiVersion: APPS, ...override }),
  revision: (name: string): Feed =>
    pickFeed({ ...overrideRevisions, namespace: RESERVED_NAMESPACE, name }),
};

/** The page of any stored object. */
export function pageOfObject(object: Feed): string {
  const { apiVersion, kind, name, namespace = "" } = object;
  if (apiVersion === CLUSTERS) return urls.cluster({ namespace, name });
  if (apiVersion === WORK) return urls.work({ namespace, name });
  if (apiVersion === BERTH && kind === "RolloutPolicy") return urls.rollout({ namespace, name });
  if (apiVersion === BERTH && kind === "Grant") return urls.edit(object);
  if (apiVersion !== APPS) return urls.feed(object);
  if (kind === "Subscription") return urls.subscription({ namespace, name });
  if (kind === "Globalization" || kind === "Localization") {
    return urls.override({ kind, namespace, name });
  }
  return urls.feed(object);
}
