import { isChart } from "@/lib/model/chart";
import { remember } from "@/lib/model/collections";
import type { DeliveredObject, ObjectSources, Part } from "@/lib/model/description";
import { isSecret } from "@/lib/model/feed";
import { type HubState, reserved } from "@/lib/model/hub-state";
import { ANNOTATION, RESERVED_NAMESPACE } from "@/lib/model/labels";
import type { AnyObject } from "@/lib/model/object";
import type { OverrideRevision } from "@/lib/model/resources";
import { unsealFeed } from "@/lib/model/sealed";
import { replicasOf } from "@/lib/model/workload";
import { withPins } from "../helm/lookups";
import { revisionAt } from "../rollout/revision";
import type { Recipe } from "./recipe";
import { keepOnly, replay } from "./replay";
import { childOf, entriesOf, pastOf, type Trace } from "./trace";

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
  const spec = revisionAt(state, part.subscription, part.sources.revision)?.spec.content;
  if (!snapshot || !revisions || !spec) return undefined;
  const feed = unsealFeed(state.secrets, RESERVED_NAMESPACE, snapshot.spec.object as AnyObject);
  return {
    feed: isChart(feed) ? withPins(feed, delivered.object.metadata.annotations ?? {}) : feed,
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
        if (!trace || !isSecret(delivered.feed)) return trace;
        // Sealing drops the annotations that hold a copy of the data.
        keepOnly(childOf(trace, "metadata") as Trace, ownMetadataOf(delivered.object));
        return withPlainData(trace);
      },
    );
}

function ownMetadataOf({ metadata: { annotations, ...metadata } }: AnyObject): object {
  const { [ANNOTATION.secretRef]: reference, ...own } = annotations ?? {};
  return Object.keys(own).length > 0 ? { ...metadata, annotations: own } : metadata;
}

/** A Secret is delivered with `stringData` folded into `data`. What is inside its values stays unseen. */
function withPlainData(secret: Trace): Trace {
  const [data, text] = [childOf(secret, "data"), childOf(secret, "stringData")];
  const holder = data ?? text;
  if (!holder) return secret;
  const values = new Map<string, Trace>(
    (data ? entriesOf(data) : []).map(([key, value]) => [key, { ...value, inner: undefined }]),
  );
  for (const [key, part] of text ? entriesOf(text) : []) {
    const beaten = values.get(key);
    values.set(key, {
      source: part.source,
      replaced: [...part.replaced, ...(beaten ? pastOf(beaten) : [])],
      removed: [],
      value: Buffer.from(String(part.value ?? "")).toString("base64"),
    });
  }
  const removed = [...(data?.removed ?? []), ...(text?.removed ?? [])];
  const children = new Map(entriesOf(secret).filter(([key]) => key !== "stringData"));
  return { ...secret, children: children.set("data", { ...holder, children: values, removed }) };
}
