import type { Named } from "@/lib/contract/common";
import type { InputOf, OutputOf } from "@/lib/contract/endpoint";
import type * as contract from "@/lib/contract/live";
import { maskLive } from "@/lib/engine/diff/mask-live";
import {
  type KubeEvent,
  listableKinds,
  readEvents,
  readTable,
  type ServerTable,
} from "@/lib/kube/browse";
import { Discovery } from "@/lib/kube/discovery";
import { isKubeError } from "@/lib/kube/errors";
import { describe } from "@/lib/model/feed";
import { LABEL } from "@/lib/model/labels";
import { byText, compareText, keyOf } from "@/lib/model/object";
import { toYaml } from "@/lib/model/yaml-write";
import type { Context } from "./context";
import { found, refusal } from "./failures";
import { pageOf, select } from "./lists";
import { askMember } from "./member-access";
import { servedPage } from "./served-pages";

const EVENTS_OF_OBJECT = 50;
/** Rows have fields of their own for these. */
const OWN_COLUMNS = ["Name", "Age", "Created At"];

export function listLiveKinds(
  context: Context,
  cluster: Named,
): Promise<OutputOf<typeof contract.listLiveKinds>> {
  return askMember(context, cluster, async (member) => ({
    kinds: (await listableKinds(member))
      .map(({ apiVersion, kind, namespaced }) => ({ apiVersion, kind, namespaced }))
      .sort(byText(({ kind }) => kind)),
    namespaces: context.fleet.state.inventories.get(keyOf(cluster))?.spec.namespaces ?? [],
  }));
}

export function listLiveObjects(
  context: Context,
  input: InputOf<typeof contract.listLiveObjects>,
): Promise<OutputOf<typeof contract.listLiveObjects>> {
  return askMember(context, input, async (member) => {
    const resource = found(
      await new Discovery(member).find(input),
      `The kind ${input.kind} of ${input.apiVersion}`,
    );
    const scope = { namespace: input.in, selector: input.selector };
    const page = await servedPage(
      input,
      async (asked) => chunkOf(await readTable(member, resource, { ...scope, ...asked })),
      ({ cells, ...row }: contract.LiveRow, sort, { columns }) =>
        cells[columns.indexOf(sort)] ??
        (sort === "created" || sort === "namespace" ? (row[sort] ?? "") : row.name),
    );
    return { ...page, namespaced: resource.namespaced };
  });
}

function chunkOf(table: ServerTable): {
  columns: string[];
  rows: contract.LiveRow[];
  next?: string;
} {
  const columns = [...table.columnDefinitions.entries()].filter(
    ([, { name, priority }]) => priority === 0 && !OWN_COLUMNS.includes(name),
  );
  return {
    columns: columns.map(([, { name }]) => name),
    rows: (table.rows ?? []).map(({ cells, object: { metadata } }) => ({
      namespace: metadata.namespace,
      name: metadata.name,
      created: metadata.creationTimestamp,
      delivered: metadata.labels?.[LABEL.delivered] === "true",
      cells: columns.map(([index]) => String(cells[index] ?? "")),
    })),
    next: table.metadata.continue || undefined,
  };
}

export function getLiveObject(
  context: Context,
  input: InputOf<typeof contract.getLiveObject>,
): Promise<OutputOf<typeof contract.getLiveObject>> {
  return askMember(context, input, async (member) => {
    const resource = await new Discovery(member).find(input);
    if (!resource) return { events: [] };
    if (resource.namespaced && !input.in)
      throw refusal("BadRequest", `A ${input.kind} is in a namespace. Name it.`);
    const namespace = resource.namespaced ? input.in : undefined;
    const about = { "involvedObject.kind": input.kind, "involvedObject.name": input.object };
    const [object, events] = await Promise.all([
      member.get(resource, { namespace, name: input.object }),
      readEvents(member, namespace, about).catch((error: unknown) => {
        if (!isKubeError(error, 403)) throw error;
      }),
    ]);
    return {
      yaml: object && toYaml(maskLive(object)),
      events: events ? latestFirst(events.items).slice(0, EVENTS_OF_OBJECT) : undefined,
    };
  });
}

export function listLiveEvents(
  context: Context,
  input: InputOf<typeof contract.listLiveEvents>,
): Promise<OutputOf<typeof contract.listLiveEvents>> {
  return askMember(context, input, async (member) => {
    const { items, partial } = await readEvents(member, input.in, { type: input.type });
    const selected = select(latestFirst(items), input, {
      text: ({ reason, object, message }) => `${reason} ${describe(object)} ${message}`,
      order: ({ reason, object, count }) => [
        { last: 0, reason, object: describe(object), count: -count }[input.sort ?? "last"],
      ],
    });
    return { events: pageOf(selected, input, (event) => event), partial };
  });
}

function latestFirst(events: KubeEvent[]): contract.LiveEvent[] {
  return events
    .map(eventView)
    .sort((a, b) => compareText(b.last ?? "", a.last ?? "") || compareText(b.id, a.id));
}

function eventView(event: KubeEvent): contract.LiveEvent {
  const { metadata, series, involvedObject } = event;
  const { apiVersion = "v1", kind = "", namespace, name = "" } = involvedObject;
  return {
    id: keyOf(metadata),
    warning: event.type === "Warning",
    reason: event.reason ?? "",
    message: event.message ?? "",
    count: series?.count ?? event.count ?? 1,
    last:
      series?.lastObservedTime ??
      event.lastTimestamp ??
      event.eventTime ??
      metadata.creationTimestamp,
    object: { apiVersion, kind, namespace, name },
  };
}
