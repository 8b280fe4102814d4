import {
  floorOf,
  liveCountOf,
  targetOf,
  wasAutoscaled,
  yieldsToAutoscaler,
} from "@/lib/engine/delivery/autoscaling";
import type { KubeClient } from "@/lib/kube/client";
import { Informer } from "@/lib/kube/informer";
import { builtIn } from "@/lib/model/core-resources";
import { feedOf, objectIdentity } from "@/lib/model/feed";
import { type AnyObject, dig } from "@/lib/model/object";

const autoscalers = builtIn(
  "autoscaling/v2",
  "HorizontalPodAutoscaler",
  "horizontalpodautoscalers",
  true,
);

/** A member's HorizontalPodAutoscalers, whoever made them. The first question starts their watch. */
export class Autoscalers {
  private readonly cache: Informer<AnyObject, "target">;
  /** The floor to which each workload was last raised, by its UID. */
  private readonly raised = new Map<string | undefined, number>();
  private started?: Promise<void>;

  constructor(
    client: KubeClient,
    private readonly signal: AbortSignal,
    /** Called with the identity of an object that has gained or lost its autoscaler. */
    onChange: (identity: string) => void,
  ) {
    this.cache = new Informer(client, autoscalers, {
      indexes: { target: (autoscaler) => [targetOf(autoscaler)] },
      trim: ({ status, ...rest }) => rest as AnyObject,
    });
    this.cache.onChange((now, before) => {
      const targets = [now, before].map((each) => each && targetOf(each));
      if (targets[0] !== targets[1]) for (const target of targets) if (target) onChange(target);
    });
  }

  /** The name of the autoscaler to which the live object's replicas are to be left, if any. */
  async ownerOf(wanted: AnyObject, live: AnyObject): Promise<string | undefined> {
    if (dig(live, "spec", "replicas") === undefined || !yieldsToAutoscaler(wanted, live))
      return undefined;
    await (this.started ??= this.cache.start(this.signal));
    const [autoscaler] = this.cache.by("target", objectIdentity(feedOf(live)));
    if (autoscaler) return autoscaler.metadata.name;
    return !this.cache.fresh && wasAutoscaled(live) ? "(cannot be read)" : undefined;
  }

  /** Scales a workload up to its floor. Only once, so as not to fight an autoscaler that objects. */
  async raise(
    wanted: AnyObject,
    live: AnyObject,
    scaleTo: (replicas: number) => Promise<unknown>,
  ): Promise<void> {
    const { uid } = live.metadata;
    const floor = floorOf(wanted);
    if (!floor) return void this.raised.delete(uid);
    const [autoscaler] = this.cache.by("target", objectIdentity(feedOf(live)));
    const replicas = Math.min(floor, Number(dig(autoscaler, "spec", "maxReplicas") ?? floor));
    if (this.raised.get(uid) === replicas) return;
    if ((liveCountOf(live) ?? 0) < replicas) await scaleTo(replicas);
    this.raised.set(uid, replicas);
  }
}
