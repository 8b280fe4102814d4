import { NEW_GROUP } from "@/components/nodes/group-template";
import { NEW_RULE } from "@/components/rules/rule-template";
import type { Feed } from "@/lib/contract/common";
import { APPS, VALET, WORK } from "@/lib/model/kinds/define";

/** Names may come from a link, so anything but a plain word is quoted. */
function scalar(text: string): string {
  const isPlain =
    /^[a-z][\w./-]*$/i.test(text) && !/^(y|n|yes|no|on|off|true|false|null)$/i.test(text);
  return isPlain ? text : JSON.stringify(text);
}

function lines(fields: Record<string, string | undefined>, indent: number): string {
  return Object.entries(fields)
    .flatMap(([key, value]) => (value ? `${key}: ${scalar(value)}` : []))
    .join(`\n${" ".repeat(indent)}`);
}

function feedLines({ apiVersion, kind, namespace, name }: Feed, indent: number): string {
  return lines({ apiVersion, kind, namespace, name }, indent);
}

export function header({ apiVersion, kind, name, namespace }: Feed): string {
  return `${lines({ apiVersion, kind }, 0)}\nmetadata:\n  ${lines({ name, namespace }, 2)}\n`;
}

interface Piece {
  feed: Feed;
  body: string;
}

/** A Subscription, then its namespace and its other feeds. */
function app(name: string, placement: string, pieces: Piece[]): string {
  const all = [{ feed: { apiVersion: "v1", kind: "Namespace", name }, body: "" }, ...pieces];
  const subscription = `${header({ apiVersion: APPS, kind: "Subscription", name, namespace: "default" })}spec:
${placement}
  feeds:
${all.map(({ feed }) => `    - ${feedLines(feed, 6)}\n`).join("")}`;
  return [subscription, ...all.map(({ feed, body }) => header(feed) + body)].join("---\n");
}

function webServer(name: string, replicas: number): Piece[] {
  const deployment = `spec:
  replicas: ${replicas}
  selector:
    matchLabels:
      app: ${name}
  template:
    metadata:
      labels:
        app: ${name}
    spec:
      containers:
        - name: web
          image: nginx:1.27
          ports:
            - containerPort: 80
          resources:
            requests:
              cpu: 100m
              memory: 64Mi
`;
  const service = `spec:
  selector:
    app: ${name}
  ports:
    - port: 80
`;
  return [
    {
      feed: { apiVersion: "apps/v1", kind: "Deployment", namespace: name, name },
      body: deployment,
    },
    { feed: { apiVersion: "v1", kind: "Service", namespace: name, name }, body: service },
  ];
}

export function dividedApp(): string {
  const placement = `  # Each cluster's share follows its weight.
  schedulingStrategy: Dividing
  dividingScheduling:
    type: Static
  subscribers:
    - weight: 2
      clusterAffinity:
        matchLabels:
          topology.kubernetes.io/region: eu-west
    - weight: 1
      clusterAffinity:
        matchLabels:
          topology.kubernetes.io/region: us-east`;
  return app("welcome", placement, webServer("welcome", 6));
}

export function dynamicApp(): string {
  const placement = `  # Each cluster's share follows its free room, counted node by node.
  schedulingStrategy: Dividing
  dividingScheduling:
    type: Dynamic
    dynamicDividing:
      # Binpack fills one cluster after another instead.
      strategy: Spread
      topologySpreadConstraints:
        # No region gets more than one replica over the emptiest.
        - topologyKey: topology.kubernetes.io/region
          maxSkew: 1
          whenUnsatisfiable: DoNotSchedule
  subscribers:
    - clusterAffinity:
        matchLabels:
          env: prod`;
  return app("gallery", placement, webServer("gallery", 8));
}

const ON_EVERY_PROD_CLUSTER = `  # Each cluster with these labels gets a full copy.
  schedulingStrategy: Replication
  subscribers:
    - clusterAffinity:
        matchLabels:
          env: prod`;

export function replicatedApp(): string {
  return app("echo", ON_EVERY_PROD_CLUSTER, webServer("echo", 2));
}

export function secretApp(): string {
  const name = "credentials";
  const feed = { apiVersion: "v1", kind: "Secret", namespace: name, name: "database" };
  const body = `# Berth masks these values on every page.
stringData:
  username: app
  password: change-me
`;
  return app(name, ON_EVERY_PROD_CLUSTER, [{ feed, body }]);
}

/** An override's name must be a DNS name; a feed's need not be. */
function overrideName({ name }: Feed, suffix: string): string {
  return `${name.toLowerCase().replace(/[^a-z0-9]+/g, "-")}-${suffix}`;
}

export function globalization(feed: Feed): string {
  const name = overrideName(feed, "tier");
  return `${header({ apiVersion: APPS, kind: "Globalization", name })}spec:
  # Waits for approval. ApplyNow ships at once.
  overridePolicy: ApplyLater
  priority: 500
  clusterAffinity:
    matchLabels:
      env: prod
  feed:
    ${feedLines(feed, 4)}
  overrides:
    - name: label-tier
      type: MergePatch
      value: |
        metadata:
          labels:
            tier: critical
`;
}

export function localization(feed: Feed): string {
  const name = overrideName(feed, "owner");
  return `# Its namespace says which cluster it changes.
${header({ apiVersion: APPS, kind: "Localization", name, namespace: "member-1" })}spec:
  overridePolicy: ApplyNow
  priority: 500
  feed:
    ${feedLines(feed, 4)}
  overrides:
    - name: annotate-owner
      type: MergePatch
      value: |
        metadata:
          annotations:
            example.com/owner: team-europe
`;
}

export function manifestWork(): string {
  const name = "landing";
  const pieces = [
    { feed: { apiVersion: "v1", kind: "Namespace", name }, body: "" },
    ...webServer(name, 2),
  ];
  const manifests = pieces.map(
    ({ feed, body }) =>
      `      - ${(header(feed) + body).trimEnd().replaceAll("\n", "\n        ")}\n`,
  );
  return `# It goes to the cluster in whose hub namespace it is.
${header({ apiVersion: WORK, kind: "ManifestWork", name, namespace: "member-1" })}spec:
  workload:
    manifests:
${manifests.join("")}  manifestConfigs:
    - resourceIdentifier:
        group: apps
        resource: deployments
        namespace: ${name}
        name: ${name}
      feedbackRules:
        - type: WellKnownStatus
`;
}

/** A node-level object, after the Subscription that delivers it. */
function nodePolicy(subscription: string, kind: string, name: string, text: string): string {
  return `${header({ apiVersion: APPS, kind: "Subscription", name: subscription, namespace: "default" })}spec:
  subscribers:
    - clusterAffinity:
        matchLabels:
          env: prod
  feeds:
    - ${feedLines({ apiVersion: VALET, kind, name }, 6)}
---
${text}`;
}

export function nodeGroup(): string {
  return nodePolicy("node-roles", "NodeAssignmentGroup", "roles", NEW_GROUP);
}

export function podRule(): string {
  return nodePolicy("pod-rules", "ClusterPodAssignmentRule", "training", NEW_RULE);
}

export function podPlacement(): string {
  return `apiVersion: multiarch.openshift.io/v1beta1
kind: ClusterPodPlacementConfig
metadata:
  name: cluster
spec:
  namespaceSelector:
    matchExpressions:
      - key: multiarch.openshift.io/exclude-pod-placement
        operator: DoesNotExist
---
apiVersion: apps.clusternet.io/v1alpha1
kind: Subscription
metadata:
  name: pod-architectures
  namespace: default
spec:
  subscribers:
    - clusterAffinity: {}
  clusterTolerations:
    - operator: Exists
  feeds:
    - { apiVersion: multiarch.openshift.io/v1beta1, kind: ClusterPodPlacementConfig, name: cluster }
`;
}
