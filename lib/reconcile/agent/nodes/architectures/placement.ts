import { placementConditions } from "@/lib/engine/architectures/conditions";
import { gatePod } from "@/lib/engine/architectures/gate";
import { isGated } from "@/lib/engine/architectures/pod";
import { liftGate } from "@/lib/engine/architectures/release";
import { reportArchitectures, trimFailedPod } from "@/lib/engine/architectures/report";
import { addFinalizers, putStatus, removeFinalizers } from "@/lib/kube/cached-writes";
import type { KubeClient } from "@/lib/kube/client";
import { Informer } from "@/lib/kube/informer";
import { isForeignKind } from "@/lib/kube/install";
import type { WorkQueue } from "@/lib/kube/work-queue";
import { pods } from "@/lib/model/core-resources";
import { CONFIG_NAME, PLACEMENT_FINALIZER, POD_LABEL } from "@/lib/model/multiarch";
import type { AnyObject } from "@/lib/model/object";
import { type PodPlacementConfig, podPlacementConfigs } from "@/lib/model/resources";
import { itemsOf } from "@/lib/model/workload";
import { NotYet, queueFor } from "../../../runtime";
import { CONFIGURATION, webhookConfigurations } from "../../webhook/configuration";
import type { PodWebhook } from "../../webhook/pod-webhook";
import type { NodeController, NodeSite } from "../site";
import { Gates } from "./gates";

const STEP = "architectures";

/** Carries out a member's ClusterPodPlacementConfig: its step of the webhook, its status and its removal. */
export class PodPlacement implements NodeController {
  private readonly gates: Gates;
  private readonly failed: Informer<AnyObject>;
  private readonly queue: WorkQueue;
  private started?: Promise<unknown>;

  constructor(
    private readonly site: NodeSite,
    private readonly webhook: PodWebhook,
  ) {
    const { runtime, member, policies } = site;
    this.gates = new Gates(site);
    this.failed = new Informer(member.client, pods, {
      labelSelector: POD_LABEL.error,
      trim: trimFailedPod,
    });
    this.queue = queueFor(runtime, "pod-placement", () => this.reconcile(), { concurrency: 1 });
    const wake = (): void => this.queue.add(CONFIG_NAME);
    const review = (): void => {
      wake();
      this.gates.review();
      site.report();
    };
    for (const cache of [policies.configs, this.gates.images.settings]) {
      cache.onChange(review, runtime.signal);
      cache.onHealthChange(review, runtime.signal);
    }
    this.gates.pods.onHealthChange(review);
    this.gates.pods.onChange(() => this.config?.metadata.deletionTimestamp && wake());
    this.failed.onChange(site.report);
    this.failed.onHealthChange(site.report);
    webhook.onChange(wake);
    webhook.add({
      name: STEP,
      namespaces: () =>
        !this.config || this.config.metadata.deletionTimestamp || this.fault()
          ? undefined
          : (this.config.spec?.namespaceSelector ?? {}),
      mutate: (pod) => gatePod(pod, this.config?.spec ?? {}),
    });
    wake();
  }

  private get config(): PodPlacementConfig | undefined {
    return this.site.policies.configs.get(CONFIG_NAME);
  }

  findings(): ReturnType<NodeController["findings"]> {
    const { config, gates, site } = this;
    const { registries } = gates.images;
    // With nothing said, the last report stands.
    if (!config || !registries || !gates.pods.loaded || !this.failed.loaded) return {};
    const architectures = reportArchitectures({
      config,
      registries,
      nodes: site.member.nodes.all(),
      namespaces: site.member.namespaces.all(),
      gated: gates.gated(),
      failed: this.failed.all(),
      whyGated: (pod) => gates.whyGated(pod),
    });
    return { architectures };
  }

  async settle(): Promise<void> {
    await this.start();
    if (this.config) await this.webhook.settle();
  }

  /** It runs without a config too, for the gates that one has left behind. Another system's gates are left to it. */
  private async start(): Promise<void> {
    const { runtime, policies } = this.site;
    if (!policies.configs.loaded || policies.configs.isForeign) return;
    const caches = [this.gates.pods, this.gates.images.settings, this.failed];
    await (this.started ??= Promise.all(caches.map((cache) => cache.start(runtime.signal))));
  }

  /** Why gates would not be lifted. No pod is gated meanwhile. */
  private fault(): string | undefined {
    const blind = [this.gates.pods, this.gates.images.settings].find(({ fresh }) => !fresh);
    if (!blind) return undefined;
    return `Berth cannot read ${blind.resource.plural}: ${blind.failure?.message ?? "it is starting"}`;
  }

  private async reconcile(): Promise<void> {
    const { configs } = this.site.policies;
    await this.start();
    if (!this.config || !configs.fresh) return;
    await addFinalizers(configs, this.config, PLACEMENT_FINALIZER);
    await this.webhook.settle();
    const isRegistered = await this.isRegistered();

    const { config } = this;
    if (!config || this.site.runtime.signal.aborted) return;
    const deleting = config.metadata.deletionTimestamp !== undefined;
    const components = {
      controller: this.fault(),
      webhook: this.webhook.state?.message,
      configuration: isRegistered ? undefined : "No webhook configuration gates new pods.",
      deleting,
    };
    const conditions = placementConditions(config.status?.conditions, components, Date.now());
    const written = await putStatus(configs, config, { conditions });
    if (!deleting) return;
    if (isRegistered) throw new NotYet();
    await this.finishRemoval(written);
  }

  private async isRegistered(): Promise<boolean> {
    const live = await this.site.member.client.get(webhookConfigurations, { name: CONFIGURATION });
    return itemsOf(live?.webhooks).some(({ name }) => String(name).startsWith(`${STEP}.`));
  }

  /** Gating has stopped by now. The API server, not a cache, must say that no gate is left. */
  private async finishRemoval(config: PodPlacementConfig): Promise<void> {
    if (this.gates.gated().length > 0) return;
    await this.gates.pods.catchUp();
    if (this.gates.gated().length > 0) return;
    await removeFinalizers(this.site.policies.configs, config, PLACEMENT_FINALIZER);
  }
}

/** For an agent that leaves its member, and has stopped gating: nobody else would lift the gates or the finalizer. */
export async function abandonPlacement(client: KubeClient): Promise<void> {
  const config = await client.get(podPlacementConfigs, { name: CONFIG_NAME });
  // The operator whose API this is uses the same gate and the same finalizer.
  if (!config || (await isForeignKind(client, podPlacementConfigs))) return;
  const { items } = await client.list(pods, { fieldSelector: "spec.nodeName=" });
  await Promise.allSettled(
    items.filter(isGated).map((pod) => client.mergePatch(pods, pod.metadata, liftGate(pod).patch)),
  );
  const { name, finalizers: all, resourceVersion } = config.metadata;
  const finalizers = all?.filter((each) => each !== PLACEMENT_FINALIZER);
  await client.mergePatch(
    podPlacementConfigs,
    { name },
    { metadata: { finalizers, resourceVersion } },
  );
}
