import pLimit from "p-limit";
import { liveGroupNodes } from "@/lib/engine/nodes/groups/live";
import type { GroupNode } from "@/lib/engine/nodes/groups/node";
import type { Closing } from "@/lib/engine/nodes/groups/pack-left";
import {
  afterChange,
  type NodeChange,
  planGroup,
  statusOfGroup,
} from "@/lib/engine/nodes/groups/plan";
import { podFactsOf } from "@/lib/engine/nodes/inventory";
import { addFinalizers, putStatus, removeFinalizers } from "@/lib/kube/cached-writes";
import type { KubeClient } from "@/lib/kube/client";
import { isKubeError } from "@/lib/kube/errors";
import { isForeignKind } from "@/lib/kube/install";
import { sharedCall } from "@/lib/kube/shared-call";
import type { Next, WorkQueue } from "@/lib/kube/work-queue";
import { nodes as nodeResource } from "@/lib/model/core-resources";
import { sameJson } from "@/lib/model/digest";
import { messageOf } from "@/lib/model/errors";
import { GROUP_FINALIZERS, GROUP_PREFIX, PACK_LEFT_PREFIX } from "@/lib/model/node-marks";
import { type AnyObject, byText, dig } from "@/lib/model/object";
import {
  type ClusterInventory,
  type NodeAssignmentGroup,
  nodeAssignmentGroups,
} from "@/lib/model/resources";
import { itemsOf } from "@/lib/model/workload";
import { queueFor } from "../../runtime";
import type { NodeController, NodeSite } from "./site";

/** Pods and nodes change in bursts, and each pass reads them all. */
const BURST_MS = 200;
const PARALLEL_NODES = 8;
const MOST_REPORTED_BYTES = 100_000;

/** Labels and taints nodes for a member's NodeAssignmentGroups. */
export class GroupController implements NodeController {
  private readonly queue: WorkQueue;
  /** By group. After a restart the wait begins again, which only keeps a node open a little longer. */
  private closing = new Map<string, Closing>();
  /** Groups that were seen to go. One whose finalizers were forced off has left its marks behind. */
  private readonly gone = new Set<string>();

  /** Groups take turns, since two that wrote one node at once would only conflict. */
  private readonly pass = sharedCall(() => this.reconcileAll());

  constructor(private readonly site: NodeSite) {
    const { runtime, member, policies } = site;
    this.queue = queueFor(runtime, "node groups", () => this.pass() as Promise<Next>, {
      concurrency: 1,
    });
    const { pods } = member.causes;
    const factsOf = (pod?: AnyObject): unknown => {
      const facts = pod && podFactsOf(pod);
      return facts && [facts.node, facts.phase, facts.load];
    };
    const { signal } = runtime;
    policies.groups.onChange((now, before) => {
      if (now) this.gone.delete(now.metadata.name);
      else if (before && !policies.groups.isForeign) this.gone.add(before.metadata.name);
      this.queue.add("all");
    }, signal);
    member.nodes.onChange(() => this.soon(), signal);
    pods.onChange((now, before) => sameJson(factsOf(now), factsOf(before)) || this.soon(), signal);
    for (const cache of [policies.groups, member.nodes, pods])
      cache.onHealthChange(() => this.soon(), signal);
    this.queue.add("all");
  }

  findings(): Partial<ClusterInventory["spec"]> {
    let bytes = 0;
    const groups = this.groups()
      .map(({ metadata, spec, status }) => ({
        name: metadata.name,
        spec,
        status: status?.observedGeneration === metadata.generation ? status : undefined,
        deleting: metadata.deletionTimestamp !== undefined || undefined,
      }))
      .filter((group) => (bytes += JSON.stringify(group).length) <= MOST_REPORTED_BYTES);
    return { groups: groups.length > 0 ? groups : undefined };
  }

  /** A pod that starts before its node is tainted would stay there. */
  async settle(): Promise<void> {
    const isNew = ({ metadata, status }: NodeAssignmentGroup): boolean =>
      status?.observedGeneration !== metadata.generation;
    if (this.groups().some(isNew)) await this.pass().catch(() => undefined);
  }

  private groups(): NodeAssignmentGroup[] {
    return this.site.policies.groups.all().sort(byText(({ metadata }) => metadata.name));
  }

  private soon(): void {
    this.queue.addWithin("all", BURST_MS);
  }

  private nodes(): GroupNode[] {
    const { nodes, causes } = this.site.member;
    const podsOn = (node?: string): AnyObject[] => causes.pods.by("node", String(node));
    return liveGroupNodes(nodes.all(), causes.pods.fresh ? podsOn : undefined);
  }

  /** One group's failure stops no other. */
  private async reconcileAll(): Promise<Next> {
    const { policies, runtime } = this.site;
    if (!policies.groups.fresh) return undefined;
    const earlier = this.closing;
    this.closing = new Map();
    const errors: unknown[] = [];
    for (const group of this.groups())
      await this.reconcile(group, earlier.get(group.metadata.name)).catch((error) =>
        errors.push(error),
      );
    for (const name of this.gone) errors.push(...(await this.sweep(name)));
    if (errors.length > 0) throw errors[0];
    const waits = [...this.closing.values()].flatMap((closing) => [...closing.values()]);
    const since = waits.reduce((a, b) => Math.min(a, b), Infinity);
    return since < Infinity
      ? { afterMs: since + runtime.settings.packLeftSettleMs - Date.now() }
      : undefined;
  }

  private async reconcile(
    stored: NodeAssignmentGroup,
    closing: Closing = new Map(),
  ): Promise<void> {
    const { policies, member, runtime } = this.site;
    const group = await addFinalizers(policies.groups, stored, ...GROUP_FINALIZERS);
    const { name, generation, deletionTimestamp } = group.metadata;
    const report = (error?: string): Promise<unknown> =>
      putStatus(policies.groups, group, {
        ...statusOfGroup(name, group.spec, this.nodes(), error),
        observedGeneration: generation,
      });
    if (member.nodes.failure)
      await report(`The nodes cannot be read: ${member.nodes.failure.message}`);
    if (!member.nodes.fresh) return;

    // An edit of the group is meant to show at once.
    const settleMs =
      group.status?.observedGeneration === generation ? runtime.settings.packLeftSettleMs : 0;
    const spec = deletionTimestamp ? undefined : group.spec;
    const plan = planGroup(name, spec, this.nodes(), { closing, now: Date.now(), settleMs });
    this.closing.set(name, plan.closing);
    const errors = await this.write(name, plan.changes);
    const refusal = errors.find((error) => !isKubeError(error, 0, 409));
    if (refusal) await report(messageOf(refusal).slice(0, 1000));
    if (errors.length > 0) throw refusal ?? errors[0];

    if (deletionTimestamp) await removeFinalizers(policies.groups, group, ...GROUP_FINALIZERS);
    else await report();
  }

  /** Resolves to the failures. */
  private async sweep(group: string): Promise<unknown[]> {
    if (!this.site.member.nodes.fresh) return [];
    const errors = await this.write(group, planGroup(group, undefined, this.nodes()).changes);
    if (errors.length === 0) this.gone.delete(group);
    return errors;
  }

  /** Taints are one list, so each write names the version that was planned on. Resolves to the failures. */
  private async write(group: string, changes: NodeChange[]): Promise<unknown[]> {
    const { nodes, client } = this.site.member;
    const patches = changes.map((change) => {
      const { assignment = null, pack = null } = change.after;
      const { name } = change.node;
      const labels = { [GROUP_PREFIX + group]: assignment, [PACK_LEFT_PREFIX + group]: pack };
      const metadata = { name, labels, resourceVersion: nodes.get(name)?.metadata.resourceVersion };
      return { metadata, spec: { taints: afterChange(group, change).taints } };
    });
    const errors: unknown[] = [];
    await pLimit(PARALLEL_NODES).map(patches, async (patch) => {
      if (this.site.runtime.signal.aborted)
        return void errors.push(this.site.runtime.signal.reason);
      await client.mergePatch(nodes.resource, patch.metadata, patch).then(
        (node) => nodes.observe(node),
        (error: unknown) => isKubeError(error, 404) || errors.push(error),
      );
    });
    return errors;
  }
}

/** For an agent that leaves its member: nobody else would open the nodes that PackLeft has closed. */
export async function abandonPacking(client: KubeClient): Promise<void> {
  if (await isForeignKind(client, nodeAssignmentGroups)) return;
  const groups = await client.list(nodeAssignmentGroups);
  const keys = groups.items.map(({ metadata }) => PACK_LEFT_PREFIX + metadata.name);
  if (keys.length === 0) return;
  const labels = Object.fromEntries(keys.map((key) => [key, null]));
  await pLimit(PARALLEL_NODES).map((await client.list(nodeResource)).items, async (node) => {
    const { name, resourceVersion, labels: own = {} } = node.metadata;
    if (!keys.some((key) => key in own)) return;
    const taints = itemsOf(dig(node, "spec", "taints")).filter(
      ({ key }) => !keys.includes(String(key)),
    );
    const patch = { metadata: { labels, resourceVersion }, spec: { taints } };
    await client.mergePatch(nodeResource, { name }, patch).catch(() => undefined);
  });
}
