import pLimit from "p-limit";
import type { PodEvent } from "@/lib/engine/architectures/release";
import type { KubeClient } from "@/lib/kube/client";
import { events } from "@/lib/model/core-resources";
import type { AnyObject } from "@/lib/model/object";
import { timestamp } from "@/lib/model/time";

const MOST_WAITING = 5000;
const LONGEST_MESSAGE = 1000;

/** Records events about pods, in the background: no pod waits for one, and one that fails is dropped. */
export function podRecorder(client: KubeClient): (pod: AnyObject, news: PodEvent[]) => void {
  const limit = pLimit(2);
  return ({ metadata: { name, namespace, uid } }, news) => {
    if (limit.pendingCount > MOST_WAITING) return;
    const now = timestamp(Date.now());
    for (const { type, reason, message } of news) {
      const event = {
        apiVersion: events.apiVersion,
        kind: events.kind,
        // By its name, each reason is told once for a pod, also across restarts.
        metadata: { namespace, name: `${uid}.${reason.toLowerCase()}` },
        involvedObject: { apiVersion: "v1", kind: "Pod", name, namespace, uid },
        type,
        reason,
        message: message.slice(0, LONGEST_MESSAGE),
        source: { component: "berth" },
        count: 1,
        firstTimestamp: now,
        lastTimestamp: now,
      };
      limit(() => client.create(events, event)).catch(() => undefined);
    }
  };
}
