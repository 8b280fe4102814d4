import { expect, vi } from "vitest";
import { builtIn, configMaps } from "@/lib/model/core-resources";
import { feedOf } from "@/lib/model/feed";
import { LABEL, RESERVED_NAMESPACE } from "@/lib/model/labels";
import { manifestNames } from "@/lib/model/names";
import { type AnyObject, dig, type KubeObject, pluralOf, type Resource } from "@/lib/model/object";
import * as kinds from "@/lib/model/resources";
import { clientOf, type Member, MEMBERS, nameOf } from "./clusters";
import { createNamespace, fleet, uniqueName } from "./fleet";
import { namespace } from "./objects";

const { hub } = fleet;

/** What the current test has put on the hub. */
const written = new Map<string, { resource: Resource<KubeObject>; object: KubeObject }>();

/** Creates or updates a hub object, as `kubectl apply --server-side` would. */
export function write<T extends KubeObject>(resource: Resource<T>, fields: object): Promise<T> {
  const object = { apiVersion: resource.apiVersion, kind: resource.kind, ...fields } as T;
  const { namespace, name } = object.metadata;
  written.set(`${resource.kind}/${namespace}/${name}`, { resource, object });
  return hub.apply(resource, object, { strict: true });
}

export function manifestOf(template: KubeObject) {
  return { namespace: RESERVED_NAMESPACE, name: manifestNames(feedOf(template))[0] };
}

/** Stores objects as Manifests. */
export async function store(...templates: KubeObject[]) {
  await Promise.all(
    templates.map((template) =>
      write(kinds.manifests, { metadata: manifestOf(template), template }),
    ),
  );
}

export function resourceOf({ apiVersion, kind, metadata }: KubeObject) {
  return builtIn(apiVersion, kind, pluralOf(kind), metadata.namespace !== undefined);
}

/** The object as the member itself has it. */
export function live(member: Member, object: KubeObject) {
  return clientOf(member).get(resourceOf(object), object.metadata);
}

/** One field of an object on each of the three members. */
export function fieldOnMembers(object: KubeObject, ...path: string[]) {
  return Promise.all(MEMBERS.map(async (member) => dig(await live(member, object), ...path)));
}

export const uidsOf = (object: KubeObject) => fieldOnMembers(object, "metadata", "uid");
export const replicasOf = (object: KubeObject) => fieldOnMembers(object, "spec", "replicas");

/** The members that have the object. */
export async function holdersOf(object: KubeObject) {
  const uids = await uidsOf(object);
  return MEMBERS.filter((member) => uids[member - 1]);
}

/** The UID of each ConfigMap in a member's namespace, by name. */
export async function configMapsOn(member: Member, namespace: string) {
  const { items } = await clientOf(member).list(configMaps, { namespace, metadataOnly: true });
  const own = items.filter(({ metadata }) => metadata.name !== "kube-root-ca.crt");
  return Object.fromEntries(own.map(({ metadata }) => [metadata.name, metadata.uid]));
}

type Spec = Partial<kinds.SubscriptionSpec>;

/** A Subscription, as its user handles it. Its Namespace feed and its hub namespace are `space`. */
export class App {
  readonly at;
  readonly key;
  private feeds: KubeObject[] = [];
  private spec: Spec = { subscribers: [{ clusterAffinity: {} }] };

  constructor(
    readonly space: string,
    name = "app",
  ) {
    this.at = { namespace: space, name };
    this.key = `${space}/${name}`;
  }

  static async create() {
    return new App(await createNamespace(hub, "app"));
  }

  /** Stores the objects and their Namespace, and subscribes to them all. */
  async deliver(objects: KubeObject[], spec: Spec = {}) {
    const feeds = [namespace(this.space), ...objects];
    await store(...feeds);
    await this.subscribe(feeds, spec);
  }

  async subscribe(feeds: KubeObject[], spec: Spec = {}) {
    this.feeds = feeds;
    await this.edit(spec);
  }

  async edit(spec: Spec) {
    this.spec = { ...this.spec, ...spec };
    const feeds = this.feeds.map(feedOf);
    await write(kinds.subscriptions, { metadata: this.at, spec: { ...this.spec, feeds } });
  }

  get() {
    return hub.get(kinds.subscriptions, this.at);
  }

  /** Waits for a status that is about the current spec and has these fields. */
  until(fields: object) {
    return vi.waitFor(async () => {
      const { metadata, status } = (await this.get())!;
      const { reason, message } = status?.conditions?.[0] ?? {};
      expect({ ...status, reason, message }, message).toMatchObject({
        ...fields,
        observedGeneration: metadata.generation,
      });
      return { ...status, message };
    });
  }

  ready(fields: object = {}) {
    return this.until({ health: "Ready", ...fields });
  }

  /** The hub objects of one kind that were generated for it. */
  async generated<T extends KubeObject>(resource: Resource<T>, member?: Member) {
    const labelSelector = `${LABEL.subscriptionNamespace}=${this.space},${LABEL.subscriptionName}=${this.at.name}`;
    const namespace = member && nameOf(member);
    return (await hub.list(resource, { labelSelector, namespace })).items;
  }

  delete() {
    return hub.delete(kinds.subscriptions, this.at);
  }

  async gone() {
    await vi.waitFor(async () => expect(await this.get()).toBeUndefined());
  }

  async remove() {
    await this.delete();
    await this.gone();
  }
}

/** Delivers a new app to these members. By then, their agents have worked off what came before. */
export async function deliverCanary(space: string, subscriber: object = { clusterAffinity: {} }) {
  const name = uniqueName("canary");
  const canary = new App(space, name);
  const metadata = { namespace: "default", name };
  const object: AnyObject = { apiVersion: "v1", kind: "ConfigMap", metadata };
  await store(object);
  await canary.subscribe([object], { subscribers: [subscriber] } as Spec);
  await canary.ready();
}

/** Removes what the test wrote, and the history of its overrides. The controllers must be running. */
export async function clearApps() {
  const all = [...written.values()];
  written.clear();
  const remove = ({ resource, object }: (typeof all)[number]) =>
    hub.delete(resource, object.metadata);
  const apps = all.filter(
    ({ resource }) => resource === kinds.subscriptions || resource === kinds.manifestWorks,
  );
  await Promise.all(apps.map(remove));
  for (const { resource, object } of apps)
    await vi.waitFor(async () => expect(await hub.get(resource, object.metadata)).toBeUndefined());
  await Promise.all(all.map(remove));

  const overrides = all.filter(({ object }) => /^(Glob|Loc)alization$/.test(object.kind));
  for (const { object } of overrides) await forgetHistory(object.metadata.name);
}

/** Oldest first. Tests give their overrides unique names. */
export async function revisionsOf(override: string) {
  const { items } = await hub.list(kinds.overrideRevisions);
  return items
    .filter(({ spec }) => spec.override.name === override)
    .sort((a, b) => a.spec.sequence - b.spec.sequence);
}

/** The deletion must be on record and go last, or the controllers would record it again. */
export async function forgetHistory(override: string) {
  const history = await vi.waitFor(async () => {
    const revisions = await revisionsOf(override);
    expect(revisions.at(-1)?.spec.deleted).toBe(true);
    return revisions;
  });
  for (const { metadata } of history) await hub.delete(kinds.overrideRevisions, metadata);
}
