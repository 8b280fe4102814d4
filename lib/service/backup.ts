import type { KubeClient } from "@/lib/kube/client";
import type { Backup } from "@/lib/model/backup";
import { secretNamesOf } from "@/lib/model/chart";
import { uniqueBy } from "@/lib/model/collections";
import { namespaces, secrets } from "@/lib/model/core-resources";
import { foreignKindsOf, installLevelOf, isRestoring } from "@/lib/model/installation";
import { ANNOTATION, LABEL, PUSH_SECRET } from "@/lib/model/labels";
import { type AnyObject, byKey, keyOf, type KubeObject, parseKey } from "@/lib/model/object";
import { type HelmChart, helmCharts, hubKinds, hubs } from "@/lib/model/resources";
import { timestamp } from "@/lib/model/time";
import { found, refusal } from "./failures";

/** Reads every kind as of one moment, so that what the controllers were writing is whole or absent. */
export async function exportHub(hub: KubeClient): Promise<Backup> {
  const { items, resourceVersion: asOf } = await hub.list(hubs);
  const identity = found(items[0], "The Hub object");
  if (isRestoring(identity)) throw refusal("Unavailable", "The hub is being restored.");
  const own = hubKinds.filter(({ kind }) => !foreignKindsOf(identity).includes(kind));
  const lists = await Promise.all(own.map((kind) => hub.list(kind, { asOf })));
  const records = lists.flatMap((list) => list.items.sort(byKey));
  const hidden = await secretsFor(hub, records);
  const used = new Set([...records, ...hidden].map(({ metadata }) => metadata.namespace));
  const homes = (await hub.list(namespaces)).items.filter(({ metadata }) =>
    used.has(metadata.name),
  );
  return {
    time: timestamp(Date.now()),
    installLevel: installLevelOf(identity),
    objects: [...homes, ...hidden, ...records].map(withoutBookkeeping),
  };
}

/** A sealed Secret outlives its last reference by minutes, so a later list misses none. */
async function secretsFor(hub: KubeClient, records: KubeObject[]): Promise<KubeObject[]> {
  const charts = records.filter(({ kind }) => kind === helmCharts.kind) as HelmChart[];
  const names = new Set(charts.flatMap((chart) => Object.values(secretNamesOf(chart))));
  const [sealed, push, named] = await Promise.all([
    hub.list(secrets, { labelSelector: `${LABEL.sealed}=true` }),
    hub.list(secrets, { fieldSelector: `metadata.name=${PUSH_SECRET}` }),
    Promise.all([...names].flatMap((key?: string) => (key ? hub.get(secrets, parseKey(key)) : []))),
  ]);
  const all = [...sealed.items, ...push.items, ...named.flatMap((each) => each ?? [])];
  return uniqueBy(all, ({ metadata }) => keyOf(metadata)).sort(byKey);
}

/** The UID stays for the sake of owner references, and the version for the order of decisions. */
function withoutBookkeeping(object: KubeObject): AnyObject {
  const { managedFields, annotations, ...metadata } = object.metadata;
  const { [ANNOTATION.lastApplied]: copy, ...others } = annotations ?? {};
  return { ...object, metadata: { ...metadata, annotations: annotations && others } } as AnyObject;
}
