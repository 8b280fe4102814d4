import { feedKey, feedOf } from "@/lib/model/feed";
import { ANNOTATION } from "@/lib/model/labels";
import { clusterInventories } from "@/lib/model/resources";
import { cluster, countsOf, manifest, MemoryHub } from "./memory-hub";
import { deployment } from "./objects";

export function node(name: string, allocatable: object, fields: object = {}) {
  return {
    name,
    ready: "True",
    labels: {},
    allocatable: { pods: "110", ...allocatable },
    requested: {},
    ...fields,
  };
}

export function inventory(name: string, nodes: object[], scheduled?: object) {
  const { apiVersion, kind } = clusterInventories;
  return {
    apiVersion,
    kind,
    metadata: { namespace: name, name },
    spec: { nodes, requested: {}, scheduled },
  };
}

/** A cluster of one node that holds `size` replicas of anything, running ones included. */
export function sized(name: string, size: number, labels = {}, taints = []) {
  return [
    cluster(name, labels, taints),
    inventory(name, [node(name, { cpu: "100M", pods: `${size}` })]),
  ];
}

export function needing(name: string, replicas: number, requests: object, pod: object = {}) {
  return deployment("shop", name, replicas, {
    containers: [{ name, image: name, resources: { requests } }],
    ...pod,
  });
}

export function spread(topologyKey: string, maxSkew = 1, rest: object = {}) {
  return { topologyKey, maxSkew, whenUnsatisfiable: "DoNotSchedule", ...rest };
}

export function prefer(key: string, value: string, weight: number) {
  return { weight, preference: { matchExpressions: [{ key, operator: "In", values: [value] }] } };
}

export function dynamic(dynamicDividing: object = {}) {
  return {
    schedulingStrategy: "Dividing",
    dividingScheduling: { type: "Dynamic", dynamicDividing },
  } as const;
}

export const WEB = feedKey(feedOf(deployment("shop", "web", 0)));

/** A hub with one Dynamic Subscription to the Deployment `web`. */
export class DynamicApp extends MemoryHub {
  constructor(fleet: object[][], replicas: number, rules: object = {}) {
    super(...fleet.flat());
    this.scale(replicas);
    this.subscribe({
      feeds: [feedOf(deployment("shop", "web", 0))],
      subscribers: [{ clusterAffinity: {} }],
      ...dynamic(rules),
    });
  }

  scale(replicas: number) {
    this.put(manifest(deployment("shop", "web", replicas)));
    return this;
  }

  edit(rules: object) {
    this.subscribe(dynamic(rules));
    return this;
  }

  rebalance() {
    const [stored] = this.state.subscriptions.all();
    const annotations = { [ANNOTATION.rebalance]: `${(stored.status?.rebalanced ?? 0) + 1}` };
    this.put({ ...stored, metadata: { ...stored.metadata, annotations } });
    return this;
  }

  /** Plans, records the binding, and gives the counts by cluster name. */
  place() {
    const plan = this.plan();
    this.record(plan);
    return countsOf(plan);
  }
}
