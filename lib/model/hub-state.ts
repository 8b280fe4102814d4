import { asChart, isChart, releaseOf } from "./chart";
import { secrets } from "./core-resources";
import { deliveryKey, type Part, readPart } from "./description";
import { isDrifted } from "./drift";
import { type Feed, feedKey, feedOf, isKubeObject, objectIdentity } from "./feed";
import { ANNOTATION, RESERVED_NAMESPACE } from "./labels";
import { overrideKey } from "./names";
import { keyOf, type KubeObject, type Resource } from "./object";
import * as kinds from "./resources";
import { secretRefOf } from "./sealed";
import { type Indexes, Overlay, Store, type Table } from "./table";
import { manifestsOf } from "./work";

export interface TableDefinition<T extends KubeObject = KubeObject, Name extends string = string> {
  resource: Resource<T>;
  indexes: Indexes<T, Name>;
}

function table<T extends KubeObject, Name extends string = never>(
  resource: Resource<T>,
  indexes = {} as Indexes<T, Name>,
): TableDefinition<T, Name> {
  return { resource, indexes };
}

const optional = (value: string | undefined): string[] => (value === undefined ? [] : [value]);
const target = (feed: Feed | undefined): string[] => optional(feed && feedKey(feed));

function fromTemplate(keyFor: (feed: Feed) => string): (manifest: kinds.Manifest) => string[] {
  return ({ metadata, template }) =>
    metadata.namespace === RESERVED_NAMESPACE && isKubeObject(template)
      ? [keyFor(feedOf(template))]
      : [];
}

function fromPart(
  valuesOf: (part: Part) => string[],
): (description: kinds.Description) => string[] {
  return (description) => {
    const part = readPart(description);
    return part ? valuesOf(part) : [];
  };
}

/** The hub's kinds that decisions depend on, with the indexes that keep each lookup small. */
export const TABLES = {
  hubs: table(kinds.hubs),
  grants: table(kinds.grants),
  clusters: table(kinds.managedClusters, {
    namespace: ({ metadata }) => optional(metadata.namespace),
  }),
  inventories: table(kinds.clusterInventories, {
    /** "true" while the cluster has a ClusterPodPlacementConfig in force. */
    inspecting: ({ spec }) => (spec.architectures?.scope ? ["true"] : []),
  }),
  subscriptions: table(kinds.subscriptions, {
    feed: ({ spec }) => spec.feeds.map(feedKey),
    /** Why it is not ready. */
    reason: ({ status }) => status?.conditions?.map(({ reason }) => reason) ?? [],
  }),
  manifests: table(kinds.manifests, {
    feed: fromTemplate(feedKey),
    identity: fromTemplate(objectIdentity),
    secret: ({ template }) => optional(secretRefOf(template)),
  }),
  charts: table(kinds.helmCharts, {
    secret: ({ status }) => status?.secrets?.flatMap(({ sealed }) => optional(sealed)) ?? [],
  }),
  globalizations: table(kinds.globalizations, { feed: ({ spec }) => target(spec.feed) }),
  localizations: table(kinds.localizations, { feed: ({ spec }) => target(spec.feed) }),
  overrideRevisions: table(kinds.overrideRevisions, {
    override: ({ spec }) => [overrideKey(spec.override)],
    feed: ({ spec }) => target(spec.content.feed),
    secret: ({ spec }) => optional(spec.secretRef),
  }),
  approvals: table(kinds.approvals, { revision: ({ spec }) => [spec.revision] }),
  subscriptionRevisions: table(kinds.subscriptionRevisions, {
    subscription: ({ metadata, spec }) => [
      keyOf({ namespace: metadata.namespace, name: spec.subscription }),
    ],
    snapshot: ({ spec }) => spec.feeds.map((feed) => feed.snapshot),
    secret: ({ spec }) => spec.feeds.flatMap(({ sealed }) => optional(sealed)),
    overrideRevision: ({ spec }) => spec.overrides?.map(({ revision }) => revision) ?? [],
  }),
  rolloutPolicies: table(kinds.rolloutPolicies, {
    subscription: ({ metadata, spec }) => [keyOf({ ...metadata, name: spec.subscription })],
    phase: ({ status }) => optional(status?.phase),
  }),
  rolloutActions: table(kinds.rolloutActions, {
    revision: ({ metadata, spec }) => [keyOf({ ...metadata, name: spec.revision })],
  }),
  snapshots: table(kinds.feedSnapshots, {
    secret: ({ spec }) => optional(secretRefOf(spec.object)),
  }),
  feedInventories: table(kinds.feedInventories),
  bases: table(kinds.bases, {
    subscription: ({ metadata }) => optional(metadata.annotations?.[ANNOTATION.subscription]),
  }),
  descriptions: table(kinds.descriptions, {
    subscription: fromPart((part) => [part.subscription]),
    cluster: fromPart((part) => [part.cluster]),
    /** The same, for counting room. In a team's view, this one alone has the other teams' too. */
    load: fromPart((part) => [part.cluster]),
    delivery: fromPart((part) => [deliveryKey(part)]),
    /** `<cluster> <object identity>` */
    object: fromPart(({ cluster, objects }) =>
      objects.map(({ feed }) => `${cluster} ${objectIdentity(feed)}`),
    ),
    /** `<cluster> <namespace>/<name>` of a Helm release. */
    release: fromPart(({ cluster, objects }) =>
      objects
        .filter(({ feed }) => isChart(feed))
        .map(({ object }) => `${cluster} ${keyOf(releaseOf(asChart(object)))}`),
    ),
    /** "true" while one of its objects has drift that is not repaired. */
    drifted: fromPart(({ objects }) =>
      objects.some(({ status }) => isDrifted(status)) ? ["true"] : [],
    ),
    overrideRevision: fromPart(({ objects }) =>
      objects.flatMap(({ overrides = [], passed = [] }) => [...overrides, ...passed]),
    ),
    /** `namespace/name` of a sealed Secret. */
    secret: fromPart(({ description: { metadata }, objects }) =>
      objects
        .flatMap(({ object }) => optional(secretRefOf(object)))
        .map((name) => `${metadata.namespace}/${name}`),
    ),
  }),
  releases: table(kinds.helmReleases, {
    /** `namespace/name` of the Description that it was made from. */
    description: ({ metadata: { namespace, ownerReferences = [] } }) =>
      ownerReferences
        .filter(({ kind }) => kind === kinds.descriptions.kind)
        .map(({ name }) => keyOf({ namespace, name })),
    namespace: ({ metadata }) => optional(metadata.namespace),
  }),
  works: table(kinds.manifestWorks, {
    namespace: ({ metadata }) => optional(metadata.namespace),
    /** `<hub namespace> <object identity>` */
    object: (work) =>
      manifestsOf(work).map(
        (object) => `${work.metadata.namespace} ${objectIdentity(feedOf(object))}`,
      ),
    /** `namespace/name` of a sealed Secret. */
    secret: (work) =>
      manifestsOf(work)
        .flatMap((object) => optional(secretRefOf(object)))
        .map((name) => `${work.metadata.namespace}/${name}`),
  }),
  inspections: table(kinds.imageInspections, { image: ({ spec }) => [spec.image] }),
  secrets: table(secrets),
};

export type TableName = keyof typeof TABLES;
export const TABLE_NAMES = Object.keys(TABLES) as TableName[];

export type RowOf<K extends TableName> = NonNullable<(typeof TABLES)[K]["resource"]["type"]>;
export type IndexOf<K extends TableName> = keyof (typeof TABLES)[K]["indexes"] & string;

/** Everything that the engine may read. */
export type HubState = { readonly [K in TableName]: Table<RowOf<K>, IndexOf<K>> };

/** A hub as it would be after some writes. */
export type DraftState = { readonly [K in TableName]: Overlay<RowOf<K>, IndexOf<K>> };

/** Builds one value for each table. The caller names the type of the result. */
export function perTable<Result>(
  build: (definition: TableDefinition, name: TableName) => unknown,
): Result {
  const entries = TABLE_NAMES.map((name) => [
    name,
    build(TABLES[name] as unknown as TableDefinition, name),
  ]);
  return Object.fromEntries(entries) as Result;
}

/** Without a state, a draft of an empty hub. */
export function draftOf(state?: HubState): DraftState {
  return perTable(
    ({ indexes }, name) =>
      new Overlay((state?.[name] as Table<KubeObject, string>) ?? new Store(), indexes),
  );
}

export function tableNameOf(object: { apiVersion: string; kind: string }): TableName | undefined {
  return TABLE_NAMES.find((name) => {
    const { apiVersion, kind } = TABLES[name].resource;
    return apiVersion === object.apiVersion && kind === object.kind;
  });
}

export function reserved(name: string): string {
  return `${RESERVED_NAMESPACE}/${name}`;
}
