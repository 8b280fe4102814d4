import type { InputOf } from "@/lib/contract/endpoint";
import type * as contract from "@/lib/contract/provenance";
import { contentHash } from "@/lib/engine/delivery/layout";
import { usersOf } from "@/lib/engine/intent/affected";
import { parsePointer, PatchError } from "@/lib/engine/overrides/json-patch";
import { tracerFor } from "@/lib/engine/provenance/delivered";
import { entriesOf, type Source, type Trace, valueOf, walk } from "@/lib/engine/provenance/trace";
import { groupBy, uniqueBy } from "@/lib/model/collections";
import { canonicalJson } from "@/lib/model/digest";
import { feedKey } from "@/lib/model/feed";
import { formatPointer } from "@/lib/model/json-pointer";
import { byText, keyOf, namedBy } from "@/lib/model/object";
import type { Context } from "./context";
import { refusal } from "./failures";
import { visibleState } from "./hub-view";
import { some } from "./lists";
import { deliveriesOfFeed, type Placed, sourceView, traceOf, valueView } from "./provenance";

const SHOWN = { places: 200, varying: 100, groups: 50, sources: 10 };

export function getFieldAcross(
  { fleet }: Context,
  { path, ...feed }: InputOf<typeof contract.getFieldAcross>,
): contract.FieldAcross {
  const state = visibleState(fleet);
  const all = deliveriesOfFeed(
    state,
    usersOf(state, [feed]).map(({ metadata }) => keyOf(metadata)),
    feedKey(feed),
  );
  const tracer = tracerFor(state);
  const distinct = uniqueBy(all, ({ delivered }) => contentHash(delivered.object)).map((placed) =>
    traceOf(tracer, placed),
  );
  const steps = path === undefined ? undefined : stepsOf(path);
  const values = steps
    ? all.map((placed) => ({ placed, ...fieldOf(traceOf(tracer, placed), steps) }))
    : [];
  const groups = [
    ...groupBy(values, ({ value }) => (value === undefined ? "" : canonicalJson(value))).values(),
  ];
  return {
    places: some(all, SHOWN.places, placeView),
    varying: some(varyingIn(distinct), SHOWN.varying, (field) => field),
    groups: some(
      groups.sort((a, b) => b.length - a.length),
      SHOWN.groups,
      (group) => ({
        value: valueView(feed, steps ?? [], group[0].value),
        sources: some(
          uniqueBy(group.flatMap(({ sources }) => sources).map(sourceView), canonicalJson),
          SHOWN.sources,
          (source) => source,
        ),
        places: some(group, SHOWN.places, ({ placed }) => placeView(placed)),
      }),
    ),
  };
}

function placeView({ part }: Placed): contract.Place {
  return { subscription: namedBy(part.subscription), cluster: namedBy(part.cluster) };
}

function stepsOf(pointer: string): string[] {
  try {
    return parsePointer(pointer, "The field");
  } catch (error) {
    throw error instanceof PatchError
      ? refusal("BadRequest", `${error.message}, as in /spec/replicas.`)
      : error;
  }
}

/** A field's value and who set its parts; or, where it is gone, who removed it. */
function fieldOf(trace: Trace, [key, ...rest]: string[]): { value?: unknown; sources: Source[] } {
  if (key === undefined) {
    const leaves = [...walk(trace)].filter(
      ([, part]) => entriesOf(part.inner ?? part).length === 0,
    );
    return { value: valueOf(trace), sources: leaves.map(([, { source }]) => source) };
  }
  const holder = trace.inner ?? trace;
  const child = entriesOf(holder).find(([name]) => name === key)?.[1];
  return child
    ? fieldOf(child, rest)
    : {
        sources: holder.removed
          .filter((removal) => removal.key === key)
          .map(({ source }) => source),
      };
}

function varyingIn(traces: Trace[]): { path: string; values: number }[] {
  const leaves = traces.flatMap((trace) =>
    [...walk(trace)]
      .filter(([, part]) => entriesOf(part.inner ?? part).length === 0)
      .map(([path, part]) => ({ path: formatPointer(path), json: canonicalJson(valueOf(part)) })),
  );
  return [...groupBy(leaves, ({ path }) => path)]
    .map(([path, same]) => ({
      path,
      values: new Set(same.map(({ json }) => json)).size + Number(same.length < traces.length),
    }))
    .filter(({ values }) => values > 1)
    .sort(byText(({ path }) => path));
}
