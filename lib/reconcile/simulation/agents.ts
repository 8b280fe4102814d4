import type { Logger } from "pino";
import { descriptionStatusOf } from "@/lib/engine/delivery/description-status";
import { READY } from "@/lib/engine/delivery/health";
import { ownedBy } from "@/lib/engine/delivery/metadata";
import { inventoryOf, statisticsOf } from "@/lib/engine/nodes/inventory";
import { endingStatusOf, hasCondition } from "@/lib/engine/works/deletion";
import { manifestsToApply } from "@/lib/engine/works/manifests";
import { workStatusOf } from "@/lib/engine/works/status";
import type { AgentView } from "@/lib/fleet/fleet";
import { put, putStatus } from "@/lib/kube/cached-writes";
import type { Next, WorkQueue } from "@/lib/kube/work-queue";
import { readPart } from "@/lib/model/description";
import { sameJson, sha256 } from "@/lib/model/digest";
import { type AnyObject, byText, keyOf, type KubeObject } from "@/lib/model/object";
import { isPaused } from "@/lib/model/pause";
import { hasSimulatedAgent, troubleOn } from "@/lib/model/rehearsal";
import {
  clusterInventories,
  type Description,
  type HelmRelease,
  type ManagedCluster,
  type ManifestWork,
} from "@/lib/model/resources";
import { timestamp } from "@/lib/model/time";
import { helmStatusOf } from "../agent/helm/descriptions";
import { reportStatus } from "../agent/reporter";
import { DEFAULT_SETTINGS, queueFor, whenFresh } from "../runtime";
import { type Given, outcomeOn, podsOn, type SimulatedMember } from "./member";

export interface Simulation {
  fleet: AgentView;
  log: Logger;
  signal: AbortSignal;
  memberOf(cluster: ManagedCluster): SimulatedMember;
}

const { heartbeatMs, degradedMs } = DEFAULT_SETTINGS;
const DEPLOYED = { phase: "deployed", version: 1, notes: "Simulated: helm has not run." };

/**
 * Makes the writes to the hub that the agents of all simulated clusters would make: heartbeats,
 * inventories and reports. They share one watch of each kind.
 */
export class SimulatedAgents {
  private readonly beats: WorkQueue;
  private readonly reports: WorkQueue;

  constructor(private readonly simulation: Simulation) {
    const { clusters, descriptions, releases, works } = simulation.fleet.state;
    this.beats = queueFor(simulation, "heartbeats", (key) => this.beat(key), { concurrency: 4 });
    this.reports = queueFor(simulation, "reports", (key) => this.report(key), { concurrency: 12 });
    const wake = ({ metadata }: ManagedCluster): void => {
      this.beats.add(keyOf(metadata));
      this.reports.add(keyOf(metadata));
    };
    clusters.onChange((now, before) => {
      if (now && !sameJson(now.metadata.annotations, before?.metadata.annotations)) wake(now);
    });
    const onGiven = (now?: KubeObject, before?: KubeObject): void => {
      const owners = clusters.by("namespace", (now ?? before)?.metadata.namespace ?? "");
      for (const { metadata } of owners) this.reports.add(keyOf(metadata));
    };
    for (const cache of [descriptions, releases, works]) cache.onChange(onGiven);
    whenFresh(simulation, () => clusters.all().forEach(wake));
  }

  /** Undefined unless it is a simulated cluster that is not away. */
  private served(key: string): ManagedCluster | undefined {
    const { fleet } = this.simulation;
    const cluster = fleet.fresh ? fleet.state.clusters.get(key) : undefined;
    return cluster && hasSimulatedAgent(cluster) && !troubleOn(cluster).away ? cluster : undefined;
  }

  private async beat(key: string): Promise<Next> {
    const cluster = this.served(key);
    if (!cluster) return undefined;
    const { nodes, pods } = this.loadOf(cluster);
    const ready = { status: "True", reason: "Ready", message: "" } as const;
    await reportStatus(this.simulation, key, ready, {
      ...statisticsOf(nodes, [...pods.values()].flat()),
      lastObservedTime: timestamp(Date.now()),
      heartbeatFrequencySeconds: heartbeatMs / 1000,
      k8sVersion: "simulated",
      appPusher: false,
    });
    // Each keeps to a moment of its own, as agents that started at different times do.
    const moment = parseInt(sha256(key).slice(0, 8), 16);
    return { afterMs: heartbeatMs - ((Date.now() + moment) % heartbeatMs) };
  }

  private async report(key: string): Promise<void> {
    const cluster = this.served(key);
    if (!cluster) return;
    const { descriptions, releases, works } = this.simulation.fleet.state;
    const { namespace = "" } = cluster.metadata;
    const member = this.simulation.memberOf(cluster);
    const isDue = (object: KubeObject): boolean => !isPaused(cluster) && !isPaused(object);
    for (const each of descriptions.by("cluster", key).filter(isDue))
      await this.reportDescription(member, each);
    for (const each of releases.by("namespace", namespace)) await this.reportRelease(each);
    for (const each of works.by("namespace", namespace).filter(isDue))
      await this.reportWork(member, each);
    await this.publishInventory(cluster);
  }

  private async reportDescription(member: SimulatedMember, stored: Description): Promise<void> {
    const part = readPart(stored);
    if (!part) return;
    const each = <T>(value: (object: Given) => T): Map<string, T> =>
      new Map(part.objects.map((object) => [object.key, value(object)]));
    const status =
      stored.spec.deployer === "Helm"
        ? helmStatusOf(
            part,
            each(() => ({ ...READY, applied: true, status: DEPLOYED })),
          )
        : descriptionStatusOf(
            part,
            each((object) => outcomeOn(member, object)),
            READY,
          );
    await putStatus(this.simulation.fleet.state.descriptions, stored, status);
  }

  private async reportRelease(stored: HelmRelease): Promise<void> {
    await putStatus(this.simulation.fleet.state.releases, stored, {
      ...DEPLOYED,
      chartVersion: stored.spec.version,
      observedGeneration: stored.metadata.generation,
    });
  }

  private async reportWork(member: SimulatedMember, stored: ManifestWork): Promise<void> {
    const { works } = this.simulation.fleet.state;
    const now = Date.now();
    if (!stored.metadata.deletionTimestamp) {
      const outcomes = manifestsToApply(stored).manifests.map((each) => outcomeOn(member, each));
      const report = { outcomes, pruning: READY };
      await putStatus(works, stored, workStatusOf(stored, report, { now, degradedMs }));
    } else if (hasCondition(stored, "Deleting"))
      await putStatus(works, stored, endingStatusOf(stored, READY, now));
  }

  private async publishInventory(cluster: ManagedCluster): Promise<void> {
    const { nodes, pods } = this.loadOf(cluster);
    const { apiVersion, kind } = clusterInventories;
    const { name, namespace } = cluster.metadata;
    const spec = inventoryOf(
      nodes,
      (node) => pods.get(node) ?? [],
      [],
      () => true,
    );
    await put(this.simulation.fleet.state.inventories, {
      apiVersion,
      kind,
      metadata: { name, namespace, ownerReferences: ownedBy(cluster) },
      // It takes objects for any namespace, so it names none.
      spec: { ...spec, namespaces: undefined },
    });
  }

  private loadOf(cluster: ManagedCluster): { nodes: AnyObject[]; pods: Map<string, AnyObject[]> } {
    const member = this.simulation.memberOf(cluster);
    const given = this.simulation.fleet.state.descriptions
      .by("cluster", keyOf(cluster.metadata))
      .flatMap((description) => readPart(description)?.objects ?? [])
      .sort(byText(({ key }) => key));
    return { nodes: member.nodes, pods: podsOn(member, given) };
  }
}
