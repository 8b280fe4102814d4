import { baseFor, descriptionsFor } from "@/lib/engine/delivery/descriptions";
import { deliveriesFor, removalsOf } from "@/lib/engine/plan";
import { progressOn } from "@/lib/engine/rollout/drain";
import { keepingReplicas, planHandover } from "@/lib/engine/rollout/handover";
import { staged } from "@/lib/engine/rollout/staged";
import { standingOf } from "@/lib/engine/standing";
import { sum } from "@/lib/model/collections";
import { readPart } from "@/lib/model/description";
import { keyOf } from "@/lib/model/object";
import { replicasOf } from "@/lib/model/workload";
import { MemoryHub } from "./memory-hub";

/** A MemoryHub with a controller and members that take one step at a time. */
export class MemoryFleet extends MemoryHub {
  now = 1_000_000;
  /** By `cluster workload`: ready pods, and the counts that autoscalers hold. */
  readonly ready = new Map<string, number>();
  readonly autoscaled = new Map<string, number>();

  get timing() {
    return { now: this.now, graceMs: 30_000 };
  }

  private get deliveries() {
    return deliveriesFor(this.state, "default/app");
  }

  /** One run of the controller. A member stops pods at once, and starts none before `start`. */
  reconcile() {
    const plan = staged(this.state, this.plan(this.timing), this.timing, true);
    if (plan.rollout) this.put({ ...plan.rollout.policy, status: plan.rollout.status });
    this.put(...plan.found.map(({ snapshot }) => snapshot));
    const { giving } = planHandover(plan);
    for (const target of plan.targets.filter(({ objects }) => objects)) {
      const { cluster } = target;
      const objects = giving.has(cluster.key)
        ? keepingReplicas(target.objects!, target, plan.deliveries.get(cluster.key))
        : target.objects!;
      const base = baseFor(plan.subscription, cluster);
      for (const part of descriptionsFor(plan.subscription, cluster, base, {
        revision: target.revision ?? plan.revision!.object.spec.sequence,
        objects,
      }))
        this.put(part);
    }
    for (const { cluster, parts } of removalsOf(plan))
      if (!giving.has(cluster))
        for (const { description } of parts)
          this.state.descriptions.drop(keyOf(description.metadata));
    this.report();
    return this.record({ ...plan, deliveries: this.deliveries }, this.now);
  }

  /** The pods of these clusters become ready. */
  start(...names: string[]) {
    for (const [at, count] of this.wanted())
      if (names.includes(at.split(" ")[0])) this.ready.set(at, count);
    this.report();
  }

  converge() {
    for (let round = 0; round < 3; round++) {
      this.reconcile();
      this.start(...this.state.clusters.all().map(({ metadata }) => metadata.name));
    }
    return this.reconcile();
  }

  /** What each cluster is told to run of a workload. */
  counts(workload = "web") {
    const own = [...this.wanted()].filter(([at]) => at.endsWith(` ${workload}`));
    return Object.fromEntries(own.map(([at, count]) => [at.split(" ")[0], count]));
  }

  delivered(cluster: string, kind: string) {
    const objects = [...this.deliveries.get(`${cluster}/${cluster}`)!.objects.values()];
    return objects.find(({ feed }) => feed.kind === kind)?.object;
  }

  readyInAll() {
    return sum(this.ready.values());
  }

  progress(name: string) {
    const plan = this.plan(this.timing);
    const standing = standingOf(this.state, plan);
    const here = standing.clusters.find(({ cluster }) => cluster.name === name);
    return here && progressOn(plan, standing, here, this.now);
  }

  private wanted() {
    const counts = new Map<string, number>();
    for (const { parts, objects } of this.deliveries.values()) {
      for (const { feed, object } of objects.values()) {
        const at = `${parts[0].sources.cluster} ${feed.name}`;
        const count = replicasOf(object);
        if (count !== undefined) counts.set(at, count && (this.autoscaled.get(at) ?? count));
      }
    }
    return counts;
  }

  private report() {
    const wanted = this.wanted();
    for (const [at, count] of this.ready) this.ready.set(at, Math.min(count, wanted.get(at) ?? 0));
    for (const description of this.state.descriptions.all()) {
      const { objects, sources } = readPart(description)!;
      const manifestStatuses = objects.map(({ feed, object }) => {
        if (replicasOf(object) === undefined) return { ...feed, health: "Ready" };
        const at = `${sources.cluster} ${feed.name}`;
        const [replicas, ready] = [wanted.get(at)!, this.ready.get(at) ?? 0];
        return {
          ...feed,
          health: ready === replicas ? "Ready" : "Progressing",
          autoscaler: replicas > 0 && this.autoscaled.has(at) ? "scaler" : undefined,
          observedStatus: { replicas, readyReplicas: ready, availableReplicas: ready },
        };
      });
      const status = { phase: "Success", observedContent: sources.content, manifestStatuses };
      this.put({ ...description, status } as typeof description);
    }
  }
}
