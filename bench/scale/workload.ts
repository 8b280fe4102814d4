import { feedOf, pickFeed } from "@/lib/model/feed";
import { APPS } from "@/lib/model/kinds/define";
import { LABEL } from "@/lib/model/labels";
import type { AnyObject } from "@/lib/model/object";
import { simulatedProfile } from "@/lib/sandbox/members";

export const APP_COUNT = 10;
export const NAMESPACE = "bench";
/** The app whose feed is edited. It runs on every cluster. */
export const EDITED = "app-0";

const STATIC = "app-8";
export const DYNAMIC = "app-9";
const STRATEGIES: Record<string, object> = {
  [STATIC]: { schedulingStrategy: "Dividing", dividingScheduling: { type: "Static" } },
  [DYNAMIC]: { schedulingStrategy: "Dividing", dividingScheduling: { type: "Dynamic" } },
};

export function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

export function deployment(name: string, version: string | number = 1, replicas = 2): AnyObject {
  const labels = { app: name };
  const container = {
    name,
    image: `registry.example/${name}:${version}`,
    ports: [{ containerPort: 8080 }],
    envFrom: [{ configMapRef: { name } }],
    resources: { requests: { cpu: "50m", memory: "64Mi" } },
  };
  return {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { namespace: NAMESPACE, name },
    spec: {
      replicas,
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: { containers: [container] } },
    },
  };
}

function configMap(name: string): AnyObject {
  const metadata = { namespace: NAMESPACE, name };
  return { apiVersion: "v1", kind: "ConfigMap", metadata, data: { LOG_LEVEL: "info" } };
}

function service(name: string): AnyObject {
  const spec = { selector: { app: name }, ports: [{ port: 80, targetPort: 8080 }] };
  return { apiVersion: "v1", kind: "Service", metadata: { namespace: NAMESPACE, name }, spec };
}

function subscription(name: string, feeds: AnyObject[], spec: object): AnyObject {
  return {
    apiVersion: APPS,
    kind: "Subscription",
    metadata: { namespace: NAMESPACE, name },
    spec: { feeds: feeds.map(feedOf), ...spec },
  };
}

/** A Deployment, a Service and a ConfigMap each, with replicas enough to reach every cluster. */
export function apps(clusters: number): AnyObject[][] {
  return times(APP_COUNT, (index) => {
    const name = `app-${index}`;
    const strategy = STRATEGIES[name];
    const feeds = [deployment(name, 1, strategy && clusters * 5), service(name), configMap(name)];
    const subscribers = [{ clusterAffinity: {}, weight: name === STATIC ? 1 : undefined }];
    return [...feeds, subscription(name, feeds, { subscribers, ...strategy })];
  });
}

function override(index: number, value: string): object {
  const patch = {
    spec: { template: { metadata: { annotations: { [`tuned-${index}`]: value } } } },
  };
  return {
    overridePolicy: "ApplyNow",
    feed: pickFeed(feedOf(deployment(`app-${index % APP_COUNT}`))),
    overrides: [{ name: "tune", type: "MergePatch", value: JSON.stringify(patch) }],
  };
}

export function localization(index: number, value = "1"): AnyObject {
  const metadata = { namespace: simulatedProfile(index * 5 + 1).name, name: `local-${index}` };
  return { apiVersion: APPS, kind: "Localization", metadata, spec: override(index, value) };
}

function globalization(index: number): AnyObject {
  const matchLabels = { "topology.kubernetes.io/region": simulatedProfile(index + 1).region };
  const spec = { ...override(index, "1"), clusterAffinity: { matchLabels } };
  return { apiVersion: APPS, kind: "Globalization", metadata: { name: `global-${index}` }, spec };
}

/** One for every five clusters. A tenth of them are Globalizations, each for one region. */
export function overrides(clusters: number): AnyObject[] {
  const globals = clusters / 50;
  return [
    ...times(globals, globalization),
    ...times(clusters / 5 - globals, (index) => localization(index)),
  ];
}

/** A ConfigMap for one cluster. */
export function smallApp(index: number, clusters: number): [AnyObject, AnyObject] {
  const feed = configMap(`small-${index}`);
  const matchLabels = { [LABEL.clusterName]: simulatedProfile((index % clusters) + 1).name };
  const subscribers = [{ clusterAffinity: { matchLabels } }];
  return [feed, subscription(feed.metadata.name, [feed], { subscribers })];
}
