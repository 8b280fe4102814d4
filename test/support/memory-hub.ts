import { baseFor, descriptionsFor } from "@/lib/engine/delivery/descriptions";
import type { Timing } from "@/lib/engine/placement/place";
import { type Plan, planSubscription } from "@/lib/engine/plan";
import { standingOf } from "@/lib/engine/standing";
import { statusOf } from "@/lib/engine/status";
import { readPart } from "@/lib/model/description";
import { feedOf } from "@/lib/model/feed";
import { draftOf, tableNameOf } from "@/lib/model/hub-state";
import type { Taint } from "@/lib/model/kinds/fields";
import { RESERVED_NAMESPACE } from "@/lib/model/labels";
import { manifestNames } from "@/lib/model/names";
import { dig, type KubeObject } from "@/lib/model/object";
import * as kinds from "@/lib/model/resources";
import type { Overlay } from "@/lib/model/table";
import type { Context } from "@/lib/service/context";

const typeOf = ({ apiVersion, kind }: { apiVersion: string; kind: string }) => ({
  apiVersion,
  kind,
});

export function cluster(name: string, labels = {}, taints: Taint[] = [], status = "True") {
  return {
    ...typeOf(kinds.managedClusters),
    metadata: { namespace: name, name, labels },
    spec: { clusterId: name, syncMode: "Push", taints },
    status: { conditions: [{ type: "Ready", status }] },
  };
}

export function manifest(template: KubeObject) {
  const metadata = { namespace: RESERVED_NAMESPACE, name: manifestNames(feedOf(template))[0] };
  return { ...typeOf(kinds.manifests), metadata, template };
}

/** The engine's input for one Subscription, held in memory. */
export class MemoryHub {
  readonly state = draftOf();
  /** The name of its Subscription. */
  name = "app";

  constructor(...objects: KubeObject[]) {
    this.put(...objects);
  }

  put(...objects: KubeObject[]) {
    for (const object of objects)
      (this.state[tableNameOf(object)!] as Overlay<KubeObject, string>).put(object);
  }

  /** For use cases that only read, as a user with all rights. */
  get context() {
    return { fleet: { state: this.state, stale: [] }, caller: { name: "admin" } } as Context;
  }

  protected get subscription() {
    const { subscriptions } = this.state;
    return subscriptions.get(`default/${this.name}`) ?? subscriptions.all()[0];
  }

  /** Creates the Subscription, or edits its spec. */
  subscribe(spec: Partial<kinds.SubscriptionSpec>) {
    const edited = {
      ...this.subscription,
      ...typeOf(kinds.subscriptions),
      metadata: { namespace: "default", name: this.name },
      spec: kinds.subscriptionSpec.parse({ ...this.subscription?.spec, ...spec }),
    };
    this.put(edited);
  }

  plan(timing?: Timing) {
    return planSubscription(this.state, this.subscription, timing);
  }

  /** Stores a plan's revision and status, and returns the status. */
  record(plan: Plan, now = 0) {
    const status = statusOf(plan, standingOf(this.state, plan), now);
    this.state.subscriptions.put({ ...this.subscription, status });
    if (plan.revision) this.put(plan.revision.object);
    return status;
  }

  /** Stores one cluster's Description, with a report that all its replicas are ready, or none. */
  deliver(plan: Plan, name: string, { ready = true } = {}) {
    const { cluster, objects } = plan.targets.find(({ cluster }) => cluster.name === name)!;
    const base = baseFor(plan.subscription, cluster);
    const content = { revision: plan.revision!.object.spec.sequence, objects: objects! };
    for (const description of descriptionsFor(plan.subscription, cluster, base, content)) {
      const part = readPart(description)!;
      const manifestStatuses = part.objects.map(({ feed, object }) => ({
        ...feed,
        health: ready ? ("Ready" as const) : ("Progressing" as const),
        observedStatus: ready ? { readyReplicas: dig(object, "spec", "replicas") } : {},
      }));
      const observedContent = part.sources.content;
      const status = { phase: "Success" as const, observedContent, manifestStatuses };
      this.state.descriptions.put({ ...description, status });
    }
  }

  /** As if the plan had been carried out, and every replica had started. */
  settle(timing?: Timing) {
    const plan = this.plan(timing);
    for (const { cluster, objects } of plan.targets) if (objects) this.deliver(plan, cluster.name);
    return this.record(plan, timing?.now);
  }
}

/** The divided count of a plan's one workload, by cluster name. */
export function countsOf({ targets }: Plan) {
  return Object.fromEntries(
    targets.map(({ cluster, replicas }) => [cluster.name, [...replicas.values()][0]]),
  );
}
