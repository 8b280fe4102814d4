import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";

const APPS = "apps.clusternet.io/v1alpha1";
const CLUSTER_NAME = "clusters.clusternet.io/cluster-name";

export function yaml(...documents: object[]) {
  return documents.map((one) => stringify(one, { aliasDuplicateObjects: false })).join("---\n");
}

/** The text of a file under examples/. */
export function example(path: string) {
  return readFileSync(join(import.meta.dirname, "..", "..", "examples", path), "utf8");
}

export function feedOf({ apiVersion, kind, metadata }) {
  return { apiVersion, kind, name: metadata.name, namespace: metadata.namespace };
}

export function subscription(name: string, feeds: object[], spec: object = {}) {
  const subscribers = [{ clusterAffinity: { matchLabels: { env: "prod" } } }];
  const metadata = { name, namespace: "default" };
  return {
    apiVersion: APPS,
    kind: "Subscription",
    metadata,
    spec: { subscribers, ...spec, feeds },
  };
}

export function divided(weights: Record<string, number>) {
  return {
    schedulingStrategy: "Dividing",
    dividingScheduling: { type: "Static" },
    subscribers: Object.entries(weights).map(([cluster, weight]) => ({
      weight,
      clusterAffinity: { matchLabels: { [CLUSTER_NAME]: cluster } },
    })),
  };
}

export function dynamic(rules: object = {}) {
  return {
    schedulingStrategy: "Dividing",
    dividingScheduling: { type: "Dynamic", dynamicDividing: { strategy: "Spread", ...rules } },
  };
}

export function uniqueName(prefix: string) {
  return `${prefix}-${randomBytes(3).toString("hex")}`;
}

function setImage(value: string) {
  return { op: "replace", path: "/spec/template/spec/containers/0/image", value };
}

/** A web app under a name of its own: six replicas, split 2:1 between member-1 and member-2. */
export function newApp(prefix: string, namespace = "default") {
  const name = uniqueName(prefix);
  const metadata = { name, namespace };
  const labels = { app: name };
  const deployment = (replicas = 6, image = "nginx:1.27") => ({
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata,
    spec: {
      replicas,
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: { containers: [{ name: "web", image }] } },
    },
  });
  const service = {
    apiVersion: "v1",
    kind: "Service",
    metadata,
    spec: { selector: labels, ports: [{ port: 80 }] },
  };
  const feeds = [deployment(), service].map(feedOf);
  const placed = (weights: Record<string, number> = { "member-1": 2, "member-2": 1 }) =>
    subscription(name, feeds, divided(weights));
  const override = (kind: string, scope: object, overridePolicy: string, patch: object) => ({
    apiVersion: APPS,
    kind,
    metadata: { name, ...scope },
    spec: {
      overridePolicy,
      feed: feeds[0],
      overrides: [{ type: "JSONPatch", value: yaml([patch]) }],
    },
  });

  return {
    name,
    url: `/subscriptions/default/${name}`,
    text: yaml(deployment(), service, placed()),
    deployment,
    service,
    placed,
    /** A RolloutPolicy: member-2 first, and the rest after an approval. */
    staged: () => ({
      apiVersion: "berth.dev/v1alpha1",
      kind: "RolloutPolicy",
      metadata: { name },
      spec: {
        subscription: name,
        stages: [
          { name: "canary", clusterAffinity: { matchLabels: { [CLUSTER_NAME]: "member-2" } } },
          { name: "rest", clusterAffinity: {}, requireApproval: true },
        ],
      },
    }),
    /** A Globalization that waits for an approval. */
    release: (image: string) => override("Globalization", {}, "ApplyLater", setImage(image)),
    /** A Localization that ships at once. */
    pin: (cluster: string, image: string) =>
      override("Localization", { namespace: cluster }, "ApplyNow", setImage(image)),
    /** A Localization whose patch cannot apply. */
    badPatch: (cluster: string) =>
      override("Localization", { namespace: cluster }, "ApplyNow", {
        op: "replace",
        path: "/spec/nowhere/at-all",
        value: 1,
      }),
  };
}
