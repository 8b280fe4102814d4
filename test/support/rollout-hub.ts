import { baseFor, descriptionsFor, revivesReport } from "@/lib/engine/delivery/descriptions";
import { nextRevision } from "@/lib/engine/overrides/revisions";
import { deliveriesFor, removalsOf } from "@/lib/engine/plan";
import { expiredSubscriptionRevisions } from "@/lib/engine/retention";
import { keepingReplicas, planHandover } from "@/lib/engine/rollout/handover";
import { actionFor, gateDecisionFor } from "@/lib/engine/rollout/orders";
import { pauseOn } from "@/lib/engine/rollout/pause";
import { numberFor, revisionsOf } from "@/lib/engine/rollout/revision";
import { staged } from "@/lib/engine/rollout/staged";
import { readPart } from "@/lib/model/description";
import { sameJson } from "@/lib/model/digest";
import { feedOf } from "@/lib/model/feed";
import { ANNOTATION, LABEL } from "@/lib/model/labels";
import { UNREACHABLE } from "@/lib/model/maintenance";
import { overrideNameOf } from "@/lib/model/names";
import { keyOf, parseKey } from "@/lib/model/object";
import {
  type Description,
  globalizations,
  localizations,
  rolloutPolicies,
} from "@/lib/model/resources";
import { imagesOf, replicasOf } from "@/lib/model/workload";
import { cluster, manifest, MemoryHub } from "./memory-hub";
import { deployment } from "./objects";

export const MINUTE = 60_000;
export const ring = (name: string) => ({ name, clusterAffinity: { matchLabels: { ring: name } } });
export const weighted = (weights: object) => ({
  schedulingStrategy: "Dividing",
  subscribers: Object.entries(weights).map(([name, weight]) => ({
    weight,
    clusterAffinity: { matchLabels: { [LABEL.clusterName]: name } },
  })),
});

let writes = 0;
const web = (image: string, replicas: number) =>
  deployment("default", "web", replicas, { containers: [{ name: "web", image }] });

/** One app under a RolloutPolicy, with a controller, members and a clock that a test moves by hand. */
export class RolloutHub extends MemoryHub {
  now = 0;
  /** When a controller that has just started may end a soak or a deadline. */
  keepsTimeFrom = 0;

  /** `rings` gives each cluster's label. The app runs the image v1 everywhere before the policy comes. */
  constructor(rings: Record<string, string>, policy?: object, spec: object = {}, replicas = 2) {
    super();
    for (const [name, label] of Object.entries(rings)) this.join(name, label);
    this.edit("v1", replicas);
    this.subscribe({
      feeds: [feedOf(web("", 0))],
      subscribers: [{ clusterAffinity: {} }],
      ...spec,
    });
    this.run();
    if (policy) this.policy(policy);
    this.run();
  }

  override put(...objects) {
    for (const object of objects) {
      super.put({ ...object, metadata: { ...object.metadata, resourceVersion: `${++writes}` } });
    }
  }

  private get key() {
    return `default/${this.name}`;
  }

  /** Another Subscription on the same hub, with a controller of its own. `spec` is what differs. */
  sharer(name: string, policy?: object, spec: object = {}): RolloutHub {
    const other = Object.assign(Object.create(this), { name });
    const { status, ...app } = this.subscription;
    this.put({ ...app, metadata: { namespace: "default", name }, spec: { ...app.spec, ...spec } });
    other.run();
    if (policy) other.policy(policy);
    return other.run();
  }

  join(name: string, label: string, ready = "True") {
    const stored = cluster(name, { ring: label }, [], ready);
    const allocatable = { cpu: "8", memory: "8Gi", pods: "100" };
    this.put({ ...stored, status: { ...stored.status, allocatable } });
  }

  silence(name: string, silent = true) {
    const { labels } = this.state.clusters.get(`${name}/${name}`)!.metadata;
    this.join(name, labels!.ring, silent ? "Unknown" : "True");
  }

  drain(name: string, drains = true) {
    const stored = this.state.clusters.get(`${name}/${name}`)!;
    const annotations = drains ? { [ANNOTATION.maintenance]: "draining" } : {};
    this.put({ ...stored, metadata: { ...stored.metadata, annotations } });
  }

  failOver(name: string) {
    this.silence(name);
    const stored = this.state.clusters.get(`${name}/${name}`)!;
    this.put({ ...stored, spec: { ...stored.spec, taints: [UNREACHABLE] } });
  }

  edit(image: string, replicas = 2) {
    this.put(manifest(web(image, replicas)));
  }

  /** Releases an override of the image, at once: for one cluster, or for all. */
  override(image: string, only?: string) {
    const { apiVersion, kind } = only ? localizations : globalizations;
    const patch = [{ op: "replace", path: "/spec/template/spec/containers/0/image", value: image }];
    const overrides = [{ type: "JSONPatch", value: JSON.stringify(patch) }];
    const spec = { feed: feedOf(web("", 0)), overridePolicy: "ApplyNow", priority: 500, overrides };
    const object = { apiVersion, kind, metadata: { name: "image", namespace: only }, spec };
    this.put(object);
    this.put(nextRevision(this.state, overrideNameOf(object))!.revision);
  }

  policy(spec: object, name = this.name) {
    const { apiVersion, kind, body } = rolloutPolicies;
    const stored = this.state.rolloutPolicies.get(`default/${name}`);
    const metadata = stored?.metadata ?? {
      namespace: "default",
      name,
      creationTimestamp: `${writes + 1e9}`,
    };
    this.put({
      ...stored,
      apiVersion,
      kind,
      metadata,
      ...body.parse({ spec: { subscription: this.name, ...spec } }),
    });
  }

  get status() {
    return this.state.rolloutPolicies.get(this.key)!.status!;
  }

  get revisions() {
    return revisionsOf(this.state, this.key);
  }

  order(action, name?: string, sequence?: number) {
    const revision = this.revisions.findLast(
      ({ spec }) => (sequence ?? spec.sequence) === spec.sequence,
    )!;
    const skip = name ? { cluster: `${name}/${name}`, reason: "why" } : {};
    this.put(actionFor(this.state, revision, { action, user: "ada", ...skip }));
  }

  decide(stage: string, decision = "Approved" as const) {
    this.put(
      gateDecisionFor(this.state, this.revisions.at(-1)!, { stage, decision, approver: "bo" }),
    );
  }

  /** What each cluster has been given, by name. */
  get delivered() {
    const entries = [...deliveriesFor(this.state, this.key).values()].map(
      ({ cluster, objects, parts }) => {
        const [{ object, status }] = objects.values();
        const facts = {
          image: imagesOf(object)[0],
          replicas: replicasOf(object)!,
          health: status?.health,
        };
        return [parseKey(cluster).name, { ...facts, revision: parts[0].sources.revision }] as const;
      },
    );
    return Object.fromEntries(entries.sort());
  }

  each(field: "image" | "replicas" | "revision") {
    return Object.fromEntries(
      Object.entries(this.delivered).map(([name, facts]) => [name, facts[field]]),
    );
  }

  /** One run of the controller, in its order of writes. It dies after `survives` of them. */
  step(survives = Infinity) {
    const timing = { now: this.now, graceMs: 0 };
    const plan = staged(this.state, this.plan(timing), timing, this.keepsTimeFrom);
    const { revision, rollout, subscription, deliveries } = plan;
    const { giving } = planHandover(plan);
    const actions = [
      () =>
        revision?.isNew && this.put(...plan.found.map(({ snapshot }) => snapshot), revision.object),
      () => rollout && this.put({ ...rollout.policy, status: rollout.status }),
      ...plan.targets.map((target) => () => {
        const { cluster } = target;
        if (!target.objects || pauseOn(this.state, plan, cluster.key)) return;
        const delivery = deliveries.get(cluster.key);
        const objects = giving.has(cluster.key)
          ? keepingReplicas(target.objects, target, delivery)
          : target.objects;
        const content = {
          revision: target.revision ?? numberFor(revision!.object, objects, delivery),
          objects,
        };
        const base = baseFor(subscription, cluster);
        for (const description of descriptionsFor(subscription, cluster, base, content)) {
          const stored = this.state.descriptions.get(keyOf(description.metadata));
          const stands = stored && !revivesReport(stored, description);
          this.put({ ...description, status: stands ? stored.status : undefined });
        }
      }),
      ...removalsOf(plan).map(({ cluster, parts }) => () => {
        if (!giving.has(cluster))
          for (const part of parts) this.state.descriptions.drop(keyOf(part.description.metadata));
      }),
      () => {
        for (const old of expiredSubscriptionRevisions(this.state, this.key))
          this.state.subscriptionRevisions.drop(keyOf(old.metadata));
        this.record({ ...plan, deliveries: deliveriesFor(this.state, this.key) }, this.now);
      },
    ];
    for (const act of actions.slice(0, survives)) act();
    return plan;
  }

  /** A member's report on what it has. An image named bad… crashes, and one named slow… never starts. */
  report(name: string, health?: string, ready?: number) {
    for (const part of this.state.descriptions.by("delivery", `${name}/${name} ${this.key}`))
      this.reportOn(part, health, ready);
  }

  private reportOn(description: Description, health?: string, ready?: number) {
    const { objects, sources } = readPart(description)!;
    const manifestStatuses = objects.map(({ feed, object }) => {
      const [image] = imagesOf(object);
      const own =
        health ?? (/^bad/.test(image) ? "Failed" : /^slow/.test(image) ? "Progressing" : "Ready");
      // Old pods go on serving while new ones fail.
      return {
        ...feed,
        health: own,
        message: `${image} is ${own}.`,
        observedStatus: { readyReplicas: ready ?? replicasOf(object) },
      };
    });
    this.put({
      ...description,
      status: { phase: "Success", observedContent: sources.content, manifestStatuses },
    });
  }

  /** Lets the controller and every member act until nothing changes. The clock moves first. */
  run(minutes = 0) {
    this.now += minutes * MINUTE;
    const snapshot = () => [
      this.delivered,
      this.state.rolloutPolicies.all().map(({ status }) => status),
    ];
    for (let turn = 0; turn < 50; turn++) {
      const before = snapshot();
      this.step();
      for (const { metadata, status } of this.state.clusters.all())
        if (status!.conditions![0].status === "True") this.report(metadata.name);
      if (sameJson(before, snapshot())) return this;
    }
    throw new Error("The rollout never comes to rest.");
  }
}
