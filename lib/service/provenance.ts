import type { InputOf } from "@/lib/contract/endpoint";
import type * as contract from "@/lib/contract/provenance";
import { tracerFor } from "@/lib/engine/provenance/delivered";
import { spansOf } from "@/lib/engine/provenance/lines";
import type { Earlier, Source, Trace } from "@/lib/engine/provenance/trace";
import { type DeliveredObject, type Part, readPart } from "@/lib/model/description";
import { describe, type Feed, isSecret } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { formatPointer } from "@/lib/model/json-pointer";
import { MASK } from "@/lib/model/mask";
import { byText, keyOf, namedBy } from "@/lib/model/object";
import { toYaml } from "@/lib/model/yaml-write";
import type { Context } from "./context";
import { found, refusal } from "./failures";
import { visibleState } from "./hub-view";
import { shownFeed } from "./shown";

const LONGEST_VALUE = 2000;

export interface Placed {
  part: Part;
  delivered: DeliveredObject;
}

/** By cluster. */
export function deliveriesOfFeed(state: HubState, subscriptions: string[], feed: string): Placed[] {
  const parts = subscriptions
    .flatMap((key) => state.descriptions.by("subscription", key))
    .flatMap((description) => readPart(description) ?? []);
  return parts
    .flatMap((part) =>
      part.objects.filter(({ key }) => key === feed).map((delivered) => ({ part, delivered })),
    )
    .sort(byText(({ part }) => `${part.sources.cluster} ${part.subscription}`));
}

export function placedOn(all: Placed[], cluster: string, feed: string): Placed {
  return found(
    all.find(({ part }) => part.cluster === cluster),
    `A delivery of ${feed} to ${cluster}`,
  );
}

export function lostSources({ part, delivered }: Placed): Error {
  return refusal(
    "Unavailable",
    `What ${describe(delivered.feed)} on ${part.sources.cluster} was rendered from is not on the hub.`,
  );
}

export function traceOf(tracer: ReturnType<typeof tracerFor>, placed: Placed): Trace {
  const trace = tracer(placed.part, placed.delivered);
  if (!trace) throw lostSources(placed);
  return trace;
}

export function sourceView(source: Source): contract.Source {
  if (source.type !== "Override") return source;
  const {
    metadata,
    spec: { override, sequence, content },
  } = source.revision;
  return {
    type: "Override",
    override,
    revision: metadata.name,
    sequence,
    priority: content.priority,
    patch: source.entryName || `${source.entry + 1}`,
  };
}

/** Of a Secret, only the metadata and the type may be seen. */
function isHidden(feed: Feed, [field]: string[]): boolean {
  return (
    isSecret(feed) && !["apiVersion", "kind", "metadata", "type", "immutable"].includes(field ?? "")
  );
}

export function valueView(feed: Feed, path: string[], value: unknown): string | undefined {
  if (value === undefined) return undefined;
  const text = isHidden(feed, path) ? MASK : toYaml(value).trimEnd();
  return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text;
}

export function getBlame(
  { fleet }: Context,
  input: InputOf<typeof contract.getBlame>,
): contract.Blame {
  const state = visibleState(fleet);
  const placed = placedOn(
    deliveriesOfFeed(state, [keyOf(input)], input.feed),
    input.cluster,
    input.feed,
  );
  const { feed, object } = placed.delivered;
  const cluster = namedBy(input.cluster);
  const yaml = shownFeed(state, cluster.namespace, object);
  const pastView = (path: string[], past: Earlier[]): contract.Earlier[] =>
    past.map(({ source, value }) => ({
      source: sourceView(source),
      value: valueView(feed, path, value),
    }));

  const spans = spansOf(yaml, traceOf(tracerFor(state), placed));
  const touched = spans.filter(
    ({ source, replaced, removed }) =>
      source?.type !== "Feed" || replaced.length + removed.length > 0,
  );
  // Inside a string that an override has rewritten, the feed's own lines must be told from the rest.
  const multiline = touched.filter(({ first, last }) => last > first);
  const isInside = ({ first }: (typeof spans)[number]): boolean =>
    multiline.some((span) => first > span.first && first <= span.last);
  const shown = new Set(touched);
  return {
    feed,
    cluster,
    yaml,
    spans: spans
      .filter((span) => shown.has(span) || isInside(span))
      .filter(({ path, removed }) => path.length > 0 || removed.length > 0)
      .map(({ path, first, last, source, replaced, removed }) => ({
        path: formatPointer(path),
        first,
        last,
        source: source && sourceView(source),
        replaced: pastView(path, replaced),
        removed: removed.map(({ key, ...removal }) => ({
          path: formatPointer([...path, key]),
          source: sourceView(removal.source),
          replaced: pastView([...path, key], removal.replaced),
        })),
      })),
  };
}
