import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Informer } from "@/lib/kube/informer";
import { ensureOwned } from "@/lib/kube/install-owned";
import { sharedCall } from "@/lib/kube/shared-call";
import type { Next, WorkQueue } from "@/lib/kube/work-queue";
import { pods } from "@/lib/model/core-resources";
import { sameJson } from "@/lib/model/digest";
import { messageOf } from "@/lib/model/errors";
import type { LabelSelector } from "@/lib/model/kinds/fields";
import type { AnyObject } from "@/lib/model/object";
import type { WebhookState } from "@/lib/model/resources";
import { queueFor } from "../../runtime";
import type { NodeController, NodeSite } from "../nodes/site";
import {
  CONFIGURATION,
  configurationOf,
  probePod,
  removeConfiguration,
  type Step,
  webhookConfigurations,
} from "./configuration";
import type { Route } from "./server";

/** One step in the admission of a member's new pods. */
export interface PodMutator {
  /** A DNS label. */
  name: string;
  /** The namespaces whose pods it wants, by the member's policies. Undefined while it wants none. */
  namespaces(): LabelSelector | undefined;
  /** It reads only caches, and leaves `pod` as it is. Exempt pods never get here. */
  mutate(pod: AnyObject): AnyObject;
}

/** An API server takes a moment to load a configuration. */
const PROBE_PATIENCE_MS = 3000;
const PROBE_PAUSE_MS = 100;

/** Keeps a member's MutatingWebhookConfiguration, and finds out whether its API server can follow it. */
export class PodWebhook implements NodeController {
  /** Undefined while nothing needs the webhook, and before the first probe. */
  state: WebhookState | undefined;

  private readonly mutators: PodMutator[] = [];
  private readonly listeners: (() => void)[] = [];
  private readonly configurations: Informer<AnyObject>;
  private readonly queue: WorkQueue;
  private route?: Route;
  /** The path that the latest probes took, when it was, and the steps that it stands for. */
  private proof?: { probe: string; at: number; steps: string[] };
  private lastHeard = "";

  constructor(private readonly site: NodeSite) {
    const { runtime, member, policies } = site;
    this.queue = queueFor(runtime, "webhook", () => this.settle(), { concurrency: 1 });
    this.configurations = new Informer(member.client, webhookConfigurations, {
      name: CONFIGURATION,
    });
    for (const cache of [this.configurations, ...policies.all]) {
      cache.onChange(() => this.review(), runtime.signal);
      cache.onHealthChange(() => this.review(), runtime.signal);
    }
    void this.configurations.start(runtime.signal);
  }

  /** Mutators run in the order in which they were added. */
  add(mutator: PodMutator): void {
    this.mutators.push(mutator);
    this.review();
  }

  private review(): void {
    this.queue.add("configuration");
  }

  /** Tells of each change to `state`, or to the steps that the member calls. */
  onChange(listener: () => void): void {
    this.listeners.push(listener);
  }

  findings(): ReturnType<NodeController["findings"]> {
    return { webhook: this.state };
  }

  /** Resolves once the member follows the policies that are now cached, or is known not to. */
  readonly settle = sharedCall(async (): Promise<Next> => {
    const { signal, settings } = this.site.runtime;
    const before = [this.state, this.proof?.steps];
    const steps = this.mutators.flatMap((mutator) => {
      const namespaces = mutator.namespaces();
      return namespaces ? [{ name: mutator.name, namespaces }] : [];
    });
    if (signal.aborted) return undefined;
    try {
      this.state = steps.length > 0 ? await this.register(steps) : await this.withdraw();
    } catch (error) {
      this.proof = undefined;
      this.state = {
        reachable: false,
        message: `The webhook cannot be set up: ${messageOf(error)}`,
      };
    }
    if (signal.aborted) return undefined;
    if (!sameJson(before, [this.state, this.proof?.steps])) {
      this.site.report();
      for (const listener of this.listeners) listener();
    }
    return this.state && { afterMs: settings.heartbeatMs };
  });

  private async withdraw(): Promise<undefined> {
    this.proof = undefined;
    const live = this.configurations.get(CONFIGURATION);
    if (live && this.site.policies.all.every(({ fresh }) => fresh))
      await removeConfiguration(this.site.member.client);
    return undefined;
  }

  private async register(steps: Step[]): Promise<WebhookState> {
    const { runtime, member, cluster, owners } = this.site;
    const admit = (step: string, pod: AnyObject): AnyObject => this.admit(step, pod);
    this.route ??= await runtime.webhook.serve(cluster, admit, runtime.signal);
    const { object, probe } = configurationOf(steps, this.route, owners);
    const { action } = await ensureOwned(member.client, {
      resource: webhookConfigurations,
      object,
    });
    const isRecent =
      this.proof?.probe === probe && Date.now() < this.proof.at + runtime.settings.heartbeatMs / 2;
    if (action === "Unchanged" && isRecent && this.state) return this.state;
    const state = await this.probe(probe);
    this.proof = { probe, at: Date.now(), steps: steps.map(({ name }) => name) };
    return state;
  }

  private admit(step: string, pod: AnyObject): AnyObject {
    if (step.startsWith("probe-")) this.lastHeard = `${step}/${pod.metadata.name}`;
    const mutator = this.mutators.find(({ name }) => name === step);
    // An API server still calls for a moment after a step has been withdrawn.
    return mutator?.namespaces() ? mutator.mutate(pod) : pod;
  }

  /** What counts is that the webhook is called. A policy of the member may refuse the pod afterwards. */
  private async probe(path: string): Promise<WebhookState> {
    const { runtime, member } = this.site;
    const name = `berth-probe-${randomUUID()}`;
    const deadline = Date.now() + PROBE_PATIENCE_MS;
    for (let tries = 1; ; tries++) {
      const refusal = await member.client
        .create(pods, probePod(name), { dryRun: true })
        .then(() => "", messageOf);
      if (this.lastHeard === `${path}/${name}`) return { reachable: true };
      if (tries > 1 && Date.now() > deadline)
        return { reachable: false, message: this.explain(refusal.replaceAll(name, "berth-probe")) };
      await sleep(PROBE_PAUSE_MS * tries, undefined, { signal: runtime.signal });
    }
  }

  private explain(refusal: string): string {
    if (refusal) return `A trial pod was refused before it reached the webhook: ${refusal}`;
    const { service } = this.site.runtime.webhook.settings;
    const address = service
      ? `the Service ${service.namespace}/${service.name}`
      : new URL(this.route?.("").url ?? "").origin;
    const command = this.site.runtime.side === "Push" ? "serve" : "agent";
    return `Its API server does not reach the webhook at ${address}. Give berth ${command} an address that it can reach, with --webhook-listen and --webhook-url or --webhook-service.`;
  }
}
