import { type TroubledPod, withCause } from "@/lib/engine/delivery/causes";
import { healthOf, type State } from "@/lib/engine/delivery/health";
import { tracesOf } from "@/lib/engine/delivery/managed-fields";
import { podFactsOf, trimPod } from "@/lib/engine/nodes/inventory";
import type { KubeClient } from "@/lib/kube/client";
import { Informer } from "@/lib/kube/informer";
import { events, pods } from "@/lib/model/core-resources";
import { sameJson } from "@/lib/model/digest";
import { type Feed, feedOf, objectIdentity } from "@/lib/model/feed";
import { type AnyObject, byText, dig, keyOf, type KubeObject } from "@/lib/model/object";
import { fieldsOf } from "@/lib/model/workload";

interface Warning extends KubeObject {
  about: Feed & { uid?: string };
  time: string;
  text: string;
}

/** Knows why objects are not ready, from a member's pods and its Warning events. */
export class Causes {
  /** The Reporter starts this one, and counts its pods too. */
  readonly pods: Informer<AnyObject, "node" | "troubled">;
  private readonly warnings: Informer<Warning, "about">;
  private started?: Promise<void>;

  constructor(
    client: KubeClient,
    private readonly signal: AbortSignal,
    /** Called with the identity of an object about which there is news. */
    onChange: (identity: string) => void,
  ) {
    this.pods = new Informer(client, pods, {
      trim: trimPod,
      indexes: { node: (pod) => [String(podFactsOf(pod).node)], troubled: explainedBy },
    });
    this.warnings = new Informer(
      client,
      { ...events, type: undefined },
      {
        fieldSelector: "type=Warning",
        trim: trimEvent,
        indexes: { about: ({ about }) => [objectIdentity(about)] },
      },
    );
    this.pods.onChange((now, before) => {
      const [is, was] = [now, before].map((pod) => pod && podFactsOf(pod).trouble);
      if (!sameJson(is, was)) [now, before].flatMap(explainedBy).forEach(onChange);
    });
    this.warnings.onChange((now, before) => {
      if (!now || now.text === before?.text) return;
      const pod = now.about.kind === "Pod" ? this.pods.get(keyOf(now.about)) : undefined;
      [objectIdentity(now.about), ...explainedBy(pod)].forEach(onChange);
    });
  }

  /** An object's health, with its cause. Events are watched once something is not ready. */
  judge(live: AnyObject): State {
    const state = healthOf(live);
    if (state.health === "Ready") return state;
    this.started ??= this.warnings.start(this.signal);

    const troubled = this.pods.by("troubled", objectIdentity(feedOf(live)));
    const applies = Object.values(tracesOf(live.metadata).applied).map(({ time = "" }) => time);
    return withCause(live, state, {
      pods: troubled.flatMap((pod): TroubledPod[] => {
        const { trouble } = podFactsOf(pod);
        return trouble ? [{ name: pod.metadata.name, trouble, warning: this.latest(pod) }] : [];
      }),
      warning: this.latest(live, applies.sort().at(-1)),
    });
  }

  private latest(object: AnyObject, since = ""): string | undefined {
    return this.warnings
      .by("about", objectIdentity(feedOf(object)))
      .filter(({ about, time }) => about.uid === object.metadata.uid && time >= since)
      .sort(byText(({ time, text }) => `${time} ${text}`))
      .at(-1)?.text;
  }
}

/** The identities of a troubled pod and of its workload. */
function explainedBy(pod: AnyObject | undefined): string[] {
  if (!pod || !podFactsOf(pod).trouble) return [];
  return [objectIdentity(feedOf(pod)), podFactsOf(pod).workload ?? []].flat();
}

function trimEvent(event: KubeObject): Warning {
  const { apiVersion, kind, metadata } = event;
  const { name, namespace, resourceVersion, creationTimestamp } = metadata;
  const { involvedObject, lastTimestamp, reason, message } = fieldsOf(event);
  const time = dig(event, "series", "lastObservedTime") ?? lastTimestamp ?? creationTimestamp;
  return {
    apiVersion,
    kind,
    metadata: { name, namespace, resourceVersion },
    about: { apiVersion: "v1", kind: "", name: "", ...fieldsOf(involvedObject) },
    time: `${String(time).slice(0, 19)}Z`,
    text: `${String(reason)}: ${String(message)}`.slice(0, 400),
  };
}
