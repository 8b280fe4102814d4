import { remember } from "@/lib/model/collections";
import type { DeliveredObject, ObjectSources, Part } from "@/lib/model/description";
import { isSecret } from "@/lib/model/feed";
import { type HubState, reserved } from "@/lib/model/hub-state";
import { RESERVED_NAMESPACE } from "@/lib/model/labels";
import type { AnyObject } from "@/lib/model/object";
import type { OverrideRevision } from "@/lib/model/resources";
import { unsealFeed } from "@/lib/model/sealed";
import { replicasOf } from "@/lib/model/workload";
import { revisionsOf } from "../rollout/revision";
import { type Recipe, replay } from "./replay";
import { childOf, entriesOf, pastOf, stamp, type Trace, walk } from "./trace";

/** Undefined if one of them is no longer on the hub. */
export function revisionsIn(
  state: HubState,
  { overrides = [] }: ObjectSources,
): OverrideRevision[] | undefined {
  const revisions = overrides.flatMap((name) => state.overrideRevisions.get(reserved(name)) ?? []);
  return revisions.length === overrides.length ? revisions : undefined;
}

/** What a delivered object was rendered from, by its Description's own record. */
export function recipeOf(
  state: HubState,
  part: Part,
  delivered: DeliveredObject,
): Recipe | undefined {
  const snapshot = state.snapshots.get(reserved(delivered.snapshot));
  const revisions = revisionsIn(state, delivered);
  const spec = revisionsOf(state, part.subscription).find(
    (each) => each.spec.sequence === part.sources.revision,
  )?.spec.content;
  if (!snapshot || !revisions || !spec) return undefined;
  const feed = unsealFeed(state.secrets, RESERVED_NAMESPACE, snapshot.spec.object as AnyObject);
  return {
    feed,
    revisions,
    replicas: spec.schedulingStrategy === "Dividing" ? replicasOf(delivered.object) : undefined,
  };
}

/** Traces delivered objects. Those with the same sources share one trace. */
export function tracerFor(
  state: HubState,
): (part: Part, delivered: DeliveredObject) => Trace | undefined {
  const known = new Map<string, Trace | undefined>();
  return (part, delivered) =>
    remember(
      known,
      `${part.subscription} ${part.sources.revision} ${delivered.snapshot} ${delivered.overrides} ${replicasOf(delivered.object)}`,
      () => {
        const recipe = recipeOf(state, part, delivered);
        const trace = recipe && replay(state, recipe);
        return trace && isSecret(delivered.feed) ? withPlainData(trace) : trace;
      },
    );
}

/** A Secret is delivered with `stringData` folded into `data`. What is inside its values stays unseen. */
function withPlainData(secret: Trace): Trace {
  const data = childOf(secret, "data") ?? stamp({}, secret.source);
  const text = childOf(secret, "stringData");
  const values = new Map(entriesOf(data));
  for (const [key, value] of text ? entriesOf(text) : []) {
    const beaten = values.get(key);
    values.set(key, { ...value, replaced: [...value.replaced, ...(beaten ? pastOf(beaten) : [])] });
  }
  const children = new Map(
    [...values].map(([key, value]) => [
      key,
      {
        ...value,
        source: value.inner ? lastSetter(value.inner, value) : value.source,
        inner: undefined,
      },
    ]),
  );
  const folded = { ...data, children, removed: [...data.removed, ...(text?.removed ?? [])] };
  return {
    ...secret,
    children: new Map(entriesOf(secret).filter(([key]) => key !== "stringData")).set(
      "data",
      folded,
    ),
  };
}

function lastSetter(inner: Trace, { source }: Trace): Trace["source"] {
  const sources = [...walk(inner)].flatMap(([, part]) => [
    part.source,
    ...part.removed.map((removal) => removal.source),
  ]);
  return sources.findLast((each) => each !== source) ?? source;
}
