import fc from "fast-check";
import { expect, vi } from "vitest";
import type { KubeClient } from "@/lib/kube/client";
import { builtIn } from "@/lib/model/core-resources";
import { feedOf } from "@/lib/model/feed";
import { RESERVED_NAMESPACE } from "@/lib/model/labels";
import { type AnyObject, dig, type KubeObject, type Resource } from "@/lib/model/object";
import { manifests, manifestWorks, subscriptions } from "@/lib/model/resources";
import { connect } from "@/lib/sandbox/access";
import type { Sandbox } from "@/lib/sandbox/sandbox";
import { configMap, deployment, namespace, secret } from "./objects";

const SPACE = "estate";
const OWNERS = ["first", "second", "work"] as const;
type Owner = (typeof OWNERS)[number];
const NAMES = ["map-a", "map-b", "map-c", "map-d", "map-e", "secret-a", "web-a", "web-b"];
const KINDS = [
  builtIn("v1", "ConfigMap", "configmaps", true),
  builtIn("v1", "Secret", "secrets", true),
  builtIn("apps/v1", "Deployment", "deployments", true),
];

const [name, owner] = [fc.constantFrom(...NAMES), fc.constantFrom(...OWNERS)];
const step = fc.record({
  action: fc.constantFrom("edit", "edit", "claim", "claim", "drop", "move", "move", "meddle"),
  name,
  owner,
});
export const steps = fc.array(step, { minLength: 1, maxLength: 3 });
type Step = typeof step extends fc.Arbitrary<infer T> ? T : never;

/** What users want of two members, through two Subscriptions and a ManifestWork for each member. */
export class Estate {
  private readonly claims = new Map<Owner, Set<string>>([
    ["first", new Set(["map-a", "map-b", "web-a", "secret-a"])],
    ["second", new Set(["map-b", "map-c"])],
    ["work", new Set(["map-c", "map-d", "web-b"])],
  ]);
  private readonly versions = new Map(NAMES.map((name) => [name, 0]));
  /** The objects that have been wanted without a break since the round began. */
  private unbroken = new Set<string>();
  private queue: Promise<unknown> = Promise.resolve();

  private constructor(
    private readonly hub: KubeClient,
    private readonly members: KubeClient[],
  ) {}

  static async create({ hub, members }: Sandbox) {
    const estate = new Estate(connect(hub), members.map(connect));
    for (const object of [namespace(SPACE), ...NAMES.map((name) => estate.objectOf(name))])
      await estate.store(object);
    for (const owner of OWNERS) await estate.publish(owner);
    return estate;
  }

  private objectOf(name: string): AnyObject {
    const version = String(this.versions.get(name));
    const object = name.startsWith("web")
      ? deployment(SPACE, name, 1)
      : name.startsWith("secret")
        ? secret(SPACE, name, { data: { version: btoa(version) } })
        : configMap(SPACE, name, { version });
    return { ...object, metadata: { ...object.metadata, labels: { version } } };
  }

  private get wanted() {
    return NAMES.filter((name) => OWNERS.some((owner) => this.claims.get(owner)!.has(name)));
  }

  /** A user tries until the hub answers. */
  private write(resource: Resource<KubeObject>, fields: object) {
    const object = {
      apiVersion: resource.apiVersion,
      kind: resource.kind,
      ...fields,
    } as KubeObject;
    return vi.waitFor(() => this.hub.apply(resource, object), { timeout: 180_000 });
  }

  private store(template: AnyObject) {
    const metadata = { namespace: RESERVED_NAMESPACE, name: template.metadata.name };
    return this.write(manifests, { metadata, template });
  }

  private async publish(owner: Owner) {
    const objects = [
      namespace(SPACE),
      ...[...this.claims.get(owner)!].map((name) => this.objectOf(name)),
    ];
    if (owner !== "work") {
      const spec = { feeds: objects.map(feedOf), subscribers: [{ clusterAffinity: {} }] };
      return this.write(subscriptions, { metadata: { namespace: "default", name: owner }, spec });
    }
    for (const namespace of ["member-1", "member-2"])
      await this.write(manifestWorks, {
        metadata: { namespace, name: owner },
        spec: { workload: { manifests: objects } },
      });
  }

  /** Steps run in the order in which they were asked for. */
  change(all: Step[]) {
    for (const step of all) this.queue = this.queue.then(() => this.take(step));
    return this.queue;
  }

  private async take({ action, name, owner }: Step) {
    if (action === "meddle") {
      const kind = KINDS.find(({ kind }) => kind === this.objectOf(name).kind)!;
      const patch = { metadata: { labels: { version: "meddled" } } };
      const at = { namespace: SPACE, name };
      // The object may not be there, or its member may be down.
      return Promise.allSettled(
        this.members.map((member) => member.mergePatch(kind, at, patch, { manager: "meddler" })),
      );
    }
    if (action === "edit") {
      this.versions.set(name, this.versions.get(name)! + 1);
      await this.store(this.objectOf(name));
      return this.publish("work");
    }
    if (action !== "drop") await this.set(owner, name, true);
    if (action === "claim") return;
    for (const other of OWNERS)
      if ((other === owner) === (action === "drop")) await this.set(other, name, false);
  }

  private async set(owner: Owner, name: string, isClaimed: boolean) {
    const claims = this.claims.get(owner)!;
    if (claims.has(name) === isClaimed) return;
    if (isClaimed) claims.add(name);
    else claims.delete(name);
    if (!this.wanted.includes(name)) this.unbroken.delete(name);
    await this.publish(owner);
  }

  private async liveOn(member: KubeClient) {
    const lists = await Promise.all(KINDS.map((kind) => member.list(kind, { namespace: SPACE })));
    const objects = lists.flatMap(({ items }) => items);
    return objects.filter(({ metadata }) => NAMES.includes(metadata.name));
  }

  private async uids() {
    const all = await Promise.all(this.members.map((member) => this.liveOn(member)));
    return all.flatMap((objects, index) =>
      objects.map(({ metadata: { name, uid } }) => ({ member: index + 1, name, uid })),
    );
  }

  /** Call it on a fleet that has converged. An object that was deleted and made again has another UID. */
  async beginRound() {
    this.unbroken = new Set(this.wanted);
    const before = await this.uids();
    const protectedOnes = () => before.filter(({ name }) => this.unbroken.has(name));
    return {
      count: () => protectedOnes().length,
      lost: async () => {
        const now = new Set((await this.uids()).map(({ uid }) => uid));
        return protectedOnes().filter(({ uid }) => !now.has(uid));
      },
    };
  }

  async expectConverged(label: string) {
    const stored = [
      ...(await this.hub.list(subscriptions)).items,
      ...(await this.hub.list(manifestWorks)).items,
    ];
    for (const { metadata, status } of stored) {
      const current = status?.conditions?.filter(
        (each) => each.observedGeneration === metadata.generation,
      );
      const summary = Object.fromEntries((current ?? []).map(({ type, status }) => [type, status]));
      const expected =
        metadata.name === "work"
          ? { Applied: "True", Progressing: "False", Degraded: "False" }
          : { Ready: "True" };
      expect(
        summary,
        `${label}: ${metadata.namespace}/${metadata.name} ${JSON.stringify(current)}`,
      ).toMatchObject(expected);
    }
    const describe = (objects: AnyObject[]) =>
      Object.fromEntries(
        objects.map((each) => [
          each.metadata.name,
          [each.metadata.labels?.version, dig(each, "data")],
        ]),
      );
    for (const member of this.members)
      expect(describe(await this.liveOn(member)), label).toEqual(
        describe(this.wanted.map((name) => this.objectOf(name))),
      );
  }

  async close() {
    await Promise.all([this.hub, ...this.members].map((client) => client.close()));
  }
}
