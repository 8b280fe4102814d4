import fc from "fast-check";
import { applyEntries } from "@/lib/engine/overrides/apply";
import { nextRevision } from "@/lib/engine/overrides/revisions";
import { clusterOf } from "@/lib/engine/placement/cluster";
import { recipeOf, tracerFor } from "@/lib/engine/provenance/delivered";
import { isChart } from "@/lib/model/chart";
import { readPart } from "@/lib/model/description";
import { feedOf } from "@/lib/model/feed";
import { formatPointer } from "@/lib/model/json-pointer";
import { APPS } from "@/lib/model/kinds/define";
import { overrideNameOf } from "@/lib/model/names";
import { type AnyObject, isRecord, keyOf, type KubeObject } from "@/lib/model/object";
import type { OverrideEntry, OverrideSpec, SubscriptionSpec } from "@/lib/model/resources";
import { cluster, manifest, MemoryHub } from "./memory-hub";

export const CLUSTERS = ["a", "b", "c"];

export function entry(type: OverrideEntry["type"], patch: unknown, more: object = {}) {
  return { type, value: typeof patch === "string" ? patch : JSON.stringify(patch), ...more };
}
export const merge = (patch: unknown) => entry("MergePatch", patch);
export const operations = (...list: object[]) => entry("JSONPatch", list);

export const CHART = {
  apiVersion: APPS,
  kind: "HelmChart",
  metadata: { namespace: "shop", name: "db" },
  spec: { repo: "https://charts.example", chart: "db", version: "1.0.0", targetNamespace: "shop" },
};

export function widgetWith(spec: unknown): AnyObject {
  const metadata = { namespace: "shop", name: "w" };
  return { apiVersion: "example.com/v1", kind: "Widget", metadata, spec };
}

/** One feed on three clusters, of which `a` and `b` have the label env=prod. */
export class OverrideHub extends MemoryHub {
  constructor(
    readonly feed: AnyObject,
    spec: Partial<SubscriptionSpec> = {},
  ) {
    super(
      ...CLUSTERS.map((name) => cluster(name, { env: name === "c" ? "test" : "prod" })),
      isChart(feed) ? feed : manifest(feed),
    );
    this.subscribe({ subscribers: [{ clusterAffinity: {} }], feeds: [feedOf(feed)], ...spec });
  }

  /** Writes an ApplyNow override, and returns its revision. With `on`, it is a Localization. */
  override(
    name: string,
    overrides: OverrideEntry[],
    { on, ...more }: Partial<OverrideSpec> & { on?: string } = {},
  ) {
    const spec = { feed: feedOf(this.feed), priority: 500, overridePolicy: "ApplyNow", overrides };
    const kind = on ? "Localization" : "Globalization";
    const metadata = { name, namespace: on };
    const object = { apiVersion: APPS, kind, metadata, spec: { ...spec, ...more } };
    return this.write(object);
  }

  write(override: KubeObject) {
    this.put(override);
    const { revision } = nextRevision(this.state, overrideNameOf(override))!;
    this.put(revision);
    return revision;
  }

  deleteGlobalization(name: string) {
    this.state.globalizations.drop(keyOf({ name }));
    const { revision } = nextRevision(this.state, { kind: "Globalization", name })!;
    this.put(revision);
    return revision;
  }

  /** Carries the plan out, and gives what a cluster then has. */
  on(name: string) {
    const plan = this.plan();
    this.put(...plan.found.map(({ snapshot }) => snapshot));
    this.settle();
    const part = this.state.descriptions
      .by("cluster", `${name}/${name}`)
      .map((description) => readPart(description)!)
      .find(({ objects }) => objects.length > 0)!;
    const [delivered] = part.objects;
    return {
      object: delivered.object,
      trace: tracerFor(this.state)(part, delivered)!,
      recipe: recipeOf(this.state, part, delivered)!,
      cluster: clusterOf(this.state.clusters.get(part.cluster)!),
    };
  }
}

/* Random documents and patches, from few enough keys that they often meet. */

const key = fc.constantFrom("a", "b", "name", "__proto__", "x/y~", "0");
const scalar = fc.constantFrom(1, 2, true, "p", "q", "two\nlines\n", "", null);
export const { value: anyValue, record: anyRecord } = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 3 }, scalar, fc.array(tie("value"), { maxLength: 4 }), tie("record")),
  record: fc.array(fc.tuple(key, tie("value")), { maxLength: 4 }).map(Object.fromEntries),
}));

function pathsIn(value: unknown, path: string[] = []): string[][] {
  const parts = isRecord(value) || Array.isArray(value) ? Object.entries(value) : [];
  return [path, ...parts.flatMap(([step, part]) => pathsIn(part, [...path, step]))];
}

/** A patch whose paths are picked once the object is known. */
export const anyMove = fc.record({
  op: fc.constantFrom("add", "add", "remove", "replace", "move", "copy", "merge"),
  to: fc.nat(),
  from: fc.nat(),
  last: fc.option(fc.oneof(key, fc.constant("-")), { freq: 2 }),
  value: anyValue,
  record: anyRecord,
});
type Move = typeof anyMove extends fc.Arbitrary<infer T> ? T : never;

/** Undefined if the move does not apply to this object's spec. */
export function makeMove(object: AnyObject, { op, to, from, last, value, record }: Move) {
  const paths = pathsIn(object.spec, ["spec"]);
  const pointer = (pick: number, ...more: string[]) =>
    formatPointer([...paths[pick % paths.length], ...more]);
  const path = last === null || op === "remove" ? pointer(to) : pointer(to, last);
  const patch =
    op === "merge" ? merge({ spec: record }) : operations({ op, path, from: pointer(from), value });
  const result = applyEntries(object, [patch]);
  return "object" in result ? { patch, object: result.object } : undefined;
}
