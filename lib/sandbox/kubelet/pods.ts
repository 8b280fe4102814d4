import { isDeepStrictEqual } from "node:util";
import type { Informer } from "@/lib/kube/informer";
import type { Next } from "@/lib/kube/work-queue";
import { events } from "@/lib/model/core-resources";
import { timestamp } from "@/lib/model/time";
import { createMissing } from "@/lib/kube/create-missing";
import { architectureOf, readiness } from "./nodes";
import { type Node, type Pod, pods } from "./objects";
import { hasEnded, podStatus } from "./pod-status";

/** How long a pod takes to start, and a job's pod to finish. */
const STEP_MS = 400;
const ADDRESSES = 254 * 256;

/** Takes the pods of one cluster through their lives. */
export class PodRunner {
  crashing: string[] = [];
  /** When each pod's next step is due. */
  private readonly due = new Map<string, number>();
  private lastAddress = 0;

  constructor(
    private readonly pods: Informer<Pod, "address" | "node">,
    private readonly nodes: Informer<Node>,
  ) {
    pods.onChange((now, before) => {
      if (!now) this.due.delete(before?.metadata.uid ?? "");
    });
  }

  async sync(key: string): Promise<Next> {
    const pod = this.pods.get(key);
    const node = this.nodes.get(pod?.spec.nodeName ?? "");
    // A node that is gone or marked as down has no kubelet.
    if (!pod || !node || readiness(node) !== "True") return undefined;
    if (pod.metadata.deletionTimestamp) return void (await this.remove(pod, node));
    if (hasEnded(pod.status)) return undefined;

    const started = pod.status?.startTime !== undefined;
    const finishes = started && pod.spec.restartPolicy !== "Always";
    if (!started || finishes) {
      const afterMs = this.timeToStep(pod);
      if (afterMs > 0) return { afterMs };
    }
    await this.report(pod, node, finishes);
    return undefined;
  }

  private timeToStep({ metadata: { uid = "" } }: Pod): number {
    const due = this.due.get(uid) ?? performance.now() + STEP_MS;
    this.due.set(uid, due);
    return due - performance.now();
  }

  private async report(pod: Pod, node: Node, finished: boolean): Promise<void> {
    const address = node.status?.addresses?.find(({ type }) => type === "InternalIP")?.address;
    const status = podStatus(pod, {
      architecture: architectureOf(node),
      hostIP: pod.status?.hostIP ?? address ?? "10.0.0.1",
      podIP: pod.status?.podIP ?? this.freeAddress(),
      now: timestamp(Date.now()),
      finished,
      crashing: this.crashing,
    });
    if (isDeepStrictEqual(status, pod.status)) return;

    const updated = { ...pod, status };
    await this.warnOfCrashes(updated);
    const written = await this.pods.client.replace(pods, updated, { subresource: "status" });
    this.due.delete(pod.metadata.uid ?? "");
    this.pods.observe(written);
  }

  private async remove(pod: Pod, node: Node): Promise<void> {
    const { uid, finalizers } = pod.metadata;
    // Whoever holds the pod back, as the Job controller does, waits to see how it ended.
    if (finalizers?.length && !hasEnded(pod.status)) await this.report(pod, node, true);
    const options = { gracePeriodSeconds: 0, preconditions: { uid } };
    await this.pods.client.delete(pods, pod.metadata, options);
  }

  private async warnOfCrashes({ metadata, spec, status }: Pod): Promise<void> {
    if (metadata.deletionTimestamp) return;
    const { name, namespace, uid } = metadata;
    const all = [...(status?.initContainerStatuses ?? []), ...(status?.containerStatuses ?? [])];
    for (const container of all) {
      if (container.state.waiting?.reason !== "CrashLoopBackOff") continue;
      const now = timestamp(Date.now());
      await createMissing(this.pods.client, events, {
        metadata: { namespace, name: `${uid}.${container.name}` },
        involvedObject: { apiVersion: "v1", kind: "Pod", name, namespace, uid },
        type: "Warning",
        reason: "BackOff",
        message: `Back-off restarting failed container ${container.name} in pod ${name}`,
        source: { component: "kubelet", host: spec.nodeName },
        count: 1,
        firstTimestamp: now,
        lastTimestamp: now,
      });
    }
  }

  private freeAddress(): string {
    for (let tried = 0; tried < ADDRESSES; tried++) {
      const number = this.lastAddress++ % ADDRESSES;
      const address = `10.244.${Math.floor(number / 254)}.${(number % 254) + 1}`;
      if (this.pods.by("address", address).length === 0) return address;
    }
    throw new Error("No pod address is free.");
  }
}
