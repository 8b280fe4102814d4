import { failed, READY } from "@/lib/engine/delivery/health";
import type { Outcome } from "@/lib/engine/delivery/outcome";
import { podFactsOf, type PodFacts, trimPod } from "@/lib/engine/nodes/inventory";
import { type Feed, objectIdentity } from "@/lib/model/feed";
import { type AnyObject, pluralOf, splitApiVersion } from "@/lib/model/object";
import { imagesOf, podOf, replicasOf } from "@/lib/model/workload";

/** Of one workload. No node holds more, and a million replicas must not take a million entries. */
const MOST_PODS = 2000;

/** What stands in for a cluster. It runs whatever it is given, whether or not that fits. */
export interface SimulatedMember {
  nodes: AnyObject[];
  crashes(image: string): boolean;
}

export interface Given {
  feed: Feed;
  object: AnyObject;
}

export function outcomeOn(member: SimulatedMember, { feed, object }: Given): Outcome {
  const broken = imagesOf(object).find((image) => member.crashes(image));
  const replicas = replicasOf(object);
  const ready = broken ? 0 : replicas;
  const status = {
    replicas,
    updatedReplicas: replicas,
    readyReplicas: ready,
    availableReplicas: ready,
  };
  const { kind, namespace, name } = feed;
  return {
    ...(broken ? failed(`CrashLoopBackOff: ${broken} exits with status 1.`) : READY),
    feed,
    applied: true,
    live: replicas === undefined ? object : { ...object, status },
    // There is no API server to ask for the plural.
    at: {
      ...splitApiVersion(feed.apiVersion),
      resource: pluralOf(kind),
      namespace,
      name,
    },
  };
}

/** Each node's trimmed pods. Replicas are dealt out to the nodes in turn. */
export function podsOn({ nodes }: SimulatedMember, given: Given[]): Map<string, AnyObject[]> {
  const pods = given.flatMap(({ feed, object }) => {
    const count = replicasOf(object) ?? (feed.kind === "DaemonSet" ? nodes.length : 0);
    if (count === 0) return [];
    const pod = trimPod(podOf(object));
    const facts: PodFacts = {
      ...podFactsOf(pod),
      phase: "Running",
      workload: objectIdentity(feed),
    };
    return Array<AnyObject>(Math.min(count, MOST_PODS)).fill({ ...pod, facts });
  });
  return new Map(
    nodes.map(({ metadata }, turn) => [
      metadata.name,
      pods.filter((_, index) => index % nodes.length === turn),
    ]),
  );
}
