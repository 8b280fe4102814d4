import type { KubeClient } from "@/lib/kube/client";
import { type Feed, feedOf, isKubeObject, pickFeed } from "@/lib/model/feed";
import { RESERVED_NAMESPACE } from "@/lib/model/labels";
import { managedClusters, manifests } from "@/lib/model/resources";
import { named } from "@/lib/service/lookups";
import { UsageError } from "./exit";
import { answersTo, clusterAmong, hubKindNamed, type Reference } from "./object-names";

/* Names on a command line that only the hub can resolve. */

/** A cluster is known by its name alone, whatever its hub namespace. */
export async function clusterNamed(client: KubeClient, text: string): Promise<Feed> {
  const { items } = await client.list(managedClusters, { metadataOnly: true });
  return pickFeed({ ...managedClusters, ...clusterAmong(items.map(named), text, "of the fleet") });
}

/** Finds out which objects are meant. `unknown` are the names that match no stored feed. */
export async function resolveReferences(
  client: KubeClient,
  references: Reference[],
): Promise<{ objects: Feed[]; unknown: Reference[] }> {
  const needsFeeds = references.some(({ type }) => (hubKindNamed(type) ?? manifests) === manifests);
  const stored = needsFeeds ? await storedFeeds(client) : [];
  const found = references.map((reference) => resolve(reference, stored));
  return {
    objects: found.filter((feed) => feed !== undefined),
    unknown: references.filter((_, index) => !found[index]),
  };
}

interface StoredFeed {
  manifest: string;
  feed: Feed;
}

async function storedFeeds(client: KubeClient): Promise<StoredFeed[]> {
  const { items } = await client.list(manifests, { namespace: RESERVED_NAMESPACE });
  return items.flatMap(({ metadata, template }) =>
    isKubeObject(template) ? { manifest: metadata.name, feed: feedOf(template) } : [],
  );
}

function resolve({ type, namespace, name }: Reference, stored: StoredFeed[]): Feed | undefined {
  const kind = hubKindNamed(type);
  if (kind === manifests) return stored.find(({ manifest }) => manifest === name)?.feed;
  if (kind && !kind.userWritten)
    throw new UsageError(`Berth looks after every ${kind.kind} itself.`);
  if (kind) return pickFeed({ ...kind, name, namespace: kind.namespaced ? namespace : undefined });

  const matches = stored
    .map(({ feed }) => feed)
    .filter((feed) => feed.name === name && (feed.namespace ?? namespace) === namespace)
    .filter((feed) => answersTo(type, feed));
  if (matches.length <= 1) return matches[0];
  const versions = matches.map(({ apiVersion }) => apiVersion).join(" and ");
  throw new UsageError(`${type}/${name} is stored under ${versions}. Write KIND.GROUP/NAME.`);
}
