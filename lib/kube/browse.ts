import { events } from "@/lib/model/core-resources";
import type { AnyObject, KubeObject, ObjectMeta, Resource } from "@/lib/model/object";
import { fieldsEqual, type KubeClient, pathOf } from "./client";
import type { Call } from "./transport";

const DISCOVERY = ["v2", "v2beta1"]
  .map((version) => `application/json;g=apidiscovery.k8s.io;v=${version};as=APIGroupDiscoveryList`)
  .join(",");
const TABLE = "application/json;as=Table;g=meta.k8s.io;v=v1";

interface Group {
  metadata: { name?: string };
  /** The preferred one first. */
  versions?: {
    version: string;
    resources?: {
      resource: string;
      responseKind?: { kind: string };
      scope: string;
      verbs?: string[];
    }[];
  }[];
}

/** Every kind that a cluster can list, each in its preferred version. */
export async function listableKinds(client: KubeClient): Promise<Resource[]> {
  const lists = await Promise.all(
    ["/api", "/apis"].map((path) => client.json<{ items?: Group[] }>({ path, accept: DISCOVERY })),
  );
  const kinds = new Map<string, Resource>();
  for (const { metadata, versions = [] } of lists.flatMap(({ items = [] }) => items)) {
    for (const { version, resources = [] } of versions) {
      const apiVersion = metadata.name ? `${metadata.name}/${version}` : version;
      for (const { resource: plural, responseKind, scope, verbs } of resources) {
        const key = `${metadata.name}/${plural}`;
        if (!responseKind || !verbs?.includes("list") || kinds.has(key)) continue;
        const namespaced = scope === "Namespaced";
        kinds.set(key, { apiVersion, kind: responseKind.kind, plural, namespaced });
      }
    }
  }
  return [...kinds.values()];
}

export interface ServerTable {
  columnDefinitions: { name: string; priority: number }[];
  rows: { cells: unknown[]; object: { metadata: ObjectMeta } }[] | null;
  metadata: { continue?: string };
}

interface PageWanted {
  namespace?: string;
  selector?: string;
  size: number;
  after?: string;
}

function callFor(resource: Resource, { namespace, selector, size, after }: PageWanted): Call {
  const query = { labelSelector: selector, limit: String(size), continue: after };
  return { path: pathOf(resource, { namespace }), query };
}

/** One page of what `kubectl get` shows. */
export function readTable(
  client: KubeClient,
  resource: Resource,
  page: PageWanted,
): Promise<ServerTable> {
  return client.json({ ...callFor(resource, page), accept: TABLE });
}

export function readPage(
  client: KubeClient,
  resource: Resource,
  page: PageWanted,
): Promise<{ items: AnyObject[] | null; metadata: { continue?: string } }> {
  return client.json(callFor(resource, page));
}

export interface KubeEvent extends KubeObject {
  type?: string;
  reason?: string;
  message?: string;
  count?: number;
  lastTimestamp?: string | null;
  eventTime?: string | null;
  series?: { count?: number; lastObservedTime?: string };
  involvedObject: { apiVersion?: string; kind?: string; namespace?: string; name?: string };
}

/** A server lists events by name, so the latest are found only by reading many. */
const MOST_EVENTS = 2000;

export async function readEvents(
  client: KubeClient,
  namespace: string | undefined,
  fields: Record<string, string | undefined>,
): Promise<{ items: KubeEvent[]; partial: boolean }> {
  const fieldSelector = fieldsEqual(fields);
  const { items, metadata } = await client.json<{
    items: KubeEvent[] | null;
    metadata: { continue?: string };
  }>({ path: pathOf(events, { namespace }), query: { fieldSelector, limit: String(MOST_EVENTS) } });
  return { items: items ?? [], partial: Boolean(metadata.continue) };
}
