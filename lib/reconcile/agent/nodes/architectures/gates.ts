import { giveUpAt } from "@/lib/engine/architectures/deadline";
import { ALREADY_CHOSEN, type Config, reasonToSkip } from "@/lib/engine/architectures/gate";
import { choosesArchitecture, imagesIn, isGated } from "@/lib/engine/architectures/pod";
import {
  type Finding,
  GATE_ADDED,
  liftGate,
  noteFailure,
  type PodUpdate,
  release,
  warning,
} from "@/lib/engine/architectures/release";
import { failureText } from "@/lib/engine/architectures/report";
import { isKubeError } from "@/lib/kube/errors";
import { Informer } from "@/lib/kube/informer";
import type { Next, WorkQueue } from "@/lib/kube/work-queue";
import { pods } from "@/lib/model/core-resources";
import { messageOf } from "@/lib/model/errors";
import { CONFIG_NAME, POD_LABEL } from "@/lib/model/multiarch";
import { type AnyObject, keyOf } from "@/lib/model/object";
import { fieldsOf } from "@/lib/model/workload";
import { queueFor } from "../../../runtime";
import type { NodeSite } from "../site";
import { podRecorder } from "./pod-events";
import { type Outcome, PodImages } from "./pod-images";

const MOST_ATTEMPTS = 5;
const VERBOSITIES = ["Normal", "Debug", "Trace", "TraceAll"] as const;

/** How far the work on one gated pod has got. */
interface Progress {
  uid?: string;
  giveUpAt: number;
  attempts: number;
  /** No attempt starts before this time. It is Infinity while one runs. */
  retryAt: number;
  outcome?: Outcome;
  /** Why the API server turned down the last update. */
  refusal?: string;
}

/** Inspects each gated pod and releases it, by its deadline at the latest. Nothing here waits for a registry or the hub. */
export class Gates {
  /** Those without a node. Only the gated ones are kept whole. */
  readonly pods: Informer<AnyObject, "gated">;
  readonly images: PodImages;
  private readonly progress = new Map<string, Progress>();
  private readonly queue: WorkQueue;
  private readonly record: ReturnType<typeof podRecorder>;

  constructor(private readonly site: NodeSite) {
    const { runtime, member } = site;
    this.record = podRecorder(member.client);
    this.images = new PodImages(site, (message) => this.say("Trace", message));
    this.queue = queueFor(runtime, "gates", (key) => this.reconcile(key), { concurrency: 16 });
    this.pods = new Informer(member.client, pods, {
      fieldSelector: "spec.nodeName=",
      indexes: { gated: (pod) => (isGated(pod) ? ["true"] : []) },
      trim: (pod) => {
        const { name, namespace, resourceVersion } = pod.metadata;
        const metadata = { name, namespace, resourceVersion };
        return isGated(pod) ? pod : { apiVersion: pod.apiVersion, kind: pod.kind, metadata };
      },
    });
    this.pods.onChange((now, before) => {
      const gated = [now, before].find((pod) => pod && isGated(pod));
      if (!gated) return;
      this.queue.add(keyOf(gated.metadata));
      site.report();
    });
  }

  gated(): AnyObject[] {
    return this.pods.by("gated", "true");
  }

  /** The config or the registry settings have changed. */
  review(): void {
    for (const { metadata } of this.gated()) this.queue.add(keyOf(metadata));
  }

  whyGated({ metadata }: AnyObject): string {
    const { refusal, outcome, attempts = 0 } = this.progress.get(keyOf(metadata)) ?? {};
    if (refusal) return `Its update was refused: ${refusal.slice(0, 256)}`;
    if (!outcome || !("error" in outcome)) return "Its images are being inspected.";
    return `Attempt ${attempts} of ${MOST_ATTEMPTS} failed. ${outcome.error}`;
  }

  private async reconcile(key: string): Promise<Next> {
    const pod = this.pods.get(key);
    if (!pod || !isGated(pod)) return void this.progress.delete(key);
    const progress = this.progressOn(key, pod);
    const { configs } = this.site.policies;
    const stored = configs.get(CONFIG_NAME);
    const config = stored?.spec ?? {};
    const isOff = stored ? Boolean(stored.metadata.deletionTimestamp) : configs.loaded;
    const finding: Finding | undefined = isOff
      ? { is: "Ignored", why: "no ClusterPodPlacementConfig is in force" }
      : this.findingOn(pod, config, progress);
    const remainingMs = progress.giveUpAt - Date.now();
    if (finding) {
      const update = release(pod, finding, config);
      return this.letGo(pod, update, progress, isOff ? 0 : remainingMs);
    }

    const { outcome, attempts, retryAt } = progress;
    const counted = Number(pod.metadata.labels?.[POD_LABEL.errorCount] ?? 0);
    if (outcome && "error" in outcome && attempts > counted) {
      const failure = { is: "Failed", error: outcome.error, attempts } as const;
      // Only a note: its refusal must not put off the next attempt.
      await this.write(pod, noteFailure(pod, failure)).catch(() => undefined);
    }
    if (retryAt <= Date.now()) this.attempt(key, pod, progress);
    const until = retryAt > Date.now() ? Math.min(retryAt, progress.giveUpAt) : progress.giveUpAt;
    return { afterMs: until - Date.now() + 1 };
  }

  private progressOn(key: string, pod: AnyObject): Progress {
    const { uid, labels } = pod.metadata;
    const known = this.progress.get(key);
    if (known && known.uid === uid) return known;
    const progress = {
      uid,
      giveUpAt: giveUpAt(pod, Date.now(), this.site.runtime.settings.gateDeadlineMs),
      attempts: Math.max(0, Number.parseInt(labels?.[POD_LABEL.errorCount] ?? "") || 0),
      retryAt: 0,
    };
    this.progress.set(key, progress);
    this.record(pod, [GATE_ADDED]);
    return progress;
  }

  /** Undefined while it is worth waiting. */
  private findingOn(pod: AnyObject, config: Config, progress: Progress): Finding | undefined {
    const why = reasonToSkip(pod, config);
    if (why && why !== ALREADY_CHOSEN) return { is: "Ignored", why };
    if (choosesArchitecture(fieldsOf(pod.spec))) return { is: "Chosen" };
    const { outcome, attempts } = progress;
    if (outcome && "architectures" in outcome) return { is: "Supported", ...outcome };
    const isOverdue = Date.now() >= progress.giveUpAt;
    if (outcome && (outcome.isFinal || attempts >= MOST_ATTEMPTS || isOverdue))
      return { is: "Failed", error: outcome.error, attempts };
    if (!isOverdue) return undefined;
    const images = imagesIn(fieldsOf(pod.spec)).map(({ image }) => image);
    const error = failureText(images.join(", "), "no answer came before the deadline");
    return { is: "Failed", error, attempts: attempts + 1 };
  }

  private attempt(key: string, pod: AnyObject, progress: Progress): void {
    const { registries } = this.images;
    if (!registries || !this.site.policies.configs.loaded) return;
    progress.retryAt = Infinity;
    void this.images.inspect(pod, registries).then((outcome) => {
      const pauseMs = this.site.runtime.settings.imageRetryMs * 2 ** progress.attempts;
      progress.outcome = outcome;
      progress.retryAt = Date.now() + pauseMs;
      if ("error" in outcome) progress.attempts++;
      this.queue.add(key);
    });
  }

  /** If the whole update is still refused when the time is up, only the gate goes. */
  private async letGo(
    pod: AnyObject,
    update: PodUpdate,
    progress: Progress,
    remainingMs: number,
  ): Promise<Next> {
    const { imageRetryMs } = this.site.runtime.settings;
    for (const each of remainingMs > 0 ? [update] : [update, liftGate(pod)]) {
      try {
        return void (await this.write(pod, each));
      } catch (error) {
        // The watch brings the pod's newer version, or its deletion.
        if (isKubeError(error, 404, 409)) return { afterMs: imageRetryMs };
        const refusal = messageOf(error);
        if (refusal === progress.refusal) continue;
        progress.refusal = refusal;
        this.say("Normal", `${keyOf(pod.metadata)} could not be released: ${refusal}`);
        this.record(pod, [warning("ArchAwareSchedGateRemovalFailed", refusal)]);
        this.site.report();
      }
    }
    return { afterMs: remainingMs > 0 ? Math.min(imageRetryMs, remainingMs + 1) : imageRetryMs };
  }

  private async write(pod: AnyObject, { patch, events }: PodUpdate): Promise<void> {
    const key = keyOf(pod.metadata);
    this.say("TraceAll", `${key}: ${JSON.stringify(patch)}`);
    this.pods.observe(await this.site.member.client.mergePatch(pods, pod.metadata, patch));
    this.record(pod, events);
    this.say("Debug", `${key}: ${events.map(({ message }) => message).join(" ")}`);
  }

  private say(verbosity: (typeof VERBOSITIES)[number], message: string): void {
    const wanted = this.site.policies.configs.get(CONFIG_NAME)?.spec?.logVerbosity ?? "Normal";
    if (VERBOSITIES.indexOf(verbosity) <= VERBOSITIES.indexOf(wanted))
      this.site.runtime.log.info({ controller: "gates" }, message);
  }
}
