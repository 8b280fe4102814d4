import type { InputOf, OutputOf } from "@/lib/contract/endpoint";
import type * as contract from "@/lib/contract/foreign";
import { severity } from "@/lib/engine/delivery/health";
import { maskForeign, readingOf } from "@/lib/engine/foreign";
import { readPage } from "@/lib/kube/browse";
import { servedKinds } from "@/lib/kube/foreign";
import { FOREIGN_KINDS, type ForeignKind } from "@/lib/model/foreign";
import { keyOf, type Resource } from "@/lib/model/object";
import type { Rank } from "@/lib/model/ranking";
import { toYaml } from "@/lib/model/yaml-write";
import type { Context } from "./context";
import { found, refusal } from "./failures";
import { servedPage } from "./served-pages";

/** On a hub of Berth's own, only OCM can run beside it. */
function kindsOfOthers({ isGuest, fleet }: Context): ForeignKind[] {
  if (isGuest) return FOREIGN_KINDS;
  return FOREIGN_KINDS.filter(({ system }) => system === "OCM" && fleet.state.works.isForeign);
}

export async function listForeignKinds(
  context: Context,
): Promise<OutputOf<typeof contract.listForeignKinds>> {
  const served = await servedKinds(context.caller.hub);
  const kinds = kindsOfOthers(context);
  return { kinds: kinds.map((kind) => ({ ...kind, namespaced: served.get(kind.id)?.namespaced })) };
}

async function resourceOf(context: Context, id: string): Promise<Resource> {
  const isShown = kindsOfOthers(context).some((kind) => kind.id === id);
  const resource = isShown ? (await servedKinds(context.caller.hub)).get(id) : undefined;
  return found(resource, `Another system's kind ${id}`);
}

export async function listForeignObjects(
  context: Context,
  { kind, in: namespace, selector, ...page }: InputOf<typeof contract.listForeignObjects>,
): Promise<OutputOf<typeof contract.listForeignObjects>> {
  const resource = await resourceOf(context, kind);
  return servedPage(
    page,
    async (asked) => {
      const { items, metadata } = await readPage(context.caller.hub, resource, {
        namespace,
        selector,
        ...asked,
      });
      const rows = (items ?? []).map((object) => ({
        namespace: object.metadata.namespace,
        name: object.metadata.name,
        created: object.metadata.creationTimestamp,
        ...readingOf(object),
      }));
      return { rows, next: metadata.continue || undefined };
    },
    rankOf,
  );
}

function rankOf(row: contract.ForeignRow, sort: string): Rank {
  if (sort === "health") return row.health ? -severity(row.health) : 0;
  return sort === "namespace" || sort === "created" || sort === "message"
    ? (row[sort] ?? "")
    : row.name;
}

export async function getForeignObject(
  context: Context,
  { kind, in: namespace, name }: InputOf<typeof contract.getForeignObject>,
): Promise<OutputOf<typeof contract.getForeignObject>> {
  const resource = await resourceOf(context, kind);
  if (resource.namespaced && !namespace)
    throw refusal("BadRequest", `A ${resource.kind} is in a namespace. Name it.`);
  const object = await context.caller.hub.get(resource, { namespace, name });
  return {
    yaml: toYaml(maskForeign(found(object, `${resource.kind} ${keyOf({ namespace, name })}`))),
  };
}
