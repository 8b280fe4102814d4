import { isChart, splitChart } from "@/lib/model/chart";
import { oncePerObject } from "@/lib/model/collections";
import type { ObjectSources } from "@/lib/model/description";
import { canonicalJson, digest, sha256 } from "@/lib/model/digest";
import type { AnyObject } from "@/lib/model/object";
import type { Description } from "@/lib/model/resources";
import type { RenderedObject } from "../render";

/** An API server stores 1.5 MiB in an object, 256 KiB of it annotations. Statuses need room too. */
const PART = { bytes: 600 * 1024, sourceBytes: 128 * 1024, objects: 100 };

const encode = oncePerObject((object: AnyObject) => {
  const json = canonicalJson(object);
  return { raw: Buffer.from(json).toString("base64"), hash: sha256(json) };
});

export function contentHash(object: AnyObject): string {
  return encode(object).hash;
}

/** How some objects are spread over Descriptions. */
export interface Layout {
  /** Each deployer's parts count from 1. */
  parts: { spec: Description["spec"]; number: number; sources: ObjectSources[] }[];
  content: string;
}

function layOut(objects: RenderedObject[], removing?: true): Layout {
  const charts = objects.filter(({ feed }) => isChart(feed));
  const generic = split(objects.filter(({ feed }) => !isChart(feed)));
  const all = [...generic, ...(charts.length > 0 ? split(charts) : [])];
  // Part by part: parts of two different splits could together lack an object, which would be pruned.
  const hashes = all.map((part) => part.map(({ object }) => contentHash(object)));
  const parts = all.map((part, index) => ({
    spec: index < generic.length ? genericSpec(part) : helmSpec(part),
    number: index < generic.length ? index + 1 : index + 1 - generic.length,
    sources: part.map(({ sources: { overrides, passed, snapshot } }) => ({
      overrides,
      passed,
      snapshot,
    })),
  }));
  return { parts, content: digest([hashes, removing]) };
}

/** A plan gives one list to all the clusters that get the same objects. */
export const layoutOf = oncePerObject((objects: RenderedObject[]) => layOut(objects));

export const REMOVAL = layOut([], true);

function genericSpec(objects: RenderedObject[]): Description["spec"] {
  return { deployer: "Generic", raw: objects.map(({ object }) => encode(object).raw) };
}

/** The API wants one space for a chart without values. */
function helmSpec(charts: RenderedObject[]): Description["spec"] {
  const halves = charts.map(({ object }) => splitChart(object));
  const bytes = (json: string): string =>
    Buffer.from(json === "{}" ? " " : json).toString("base64");
  return {
    deployer: "Helm",
    charts: charts.map(({ feed: { namespace = "", name } }) => ({ namespace, name })),
    chartRaw: halves.map(({ chart }) => bytes(canonicalJson(chart))),
    raw: halves.map(({ values }) => bytes(canonicalJson(values))),
  };
}

function split(objects: RenderedObject[]): RenderedObject[][] {
  let part = { objects: [] as RenderedObject[], bytes: 0, sourceBytes: 0 };
  const parts = [part.objects];
  for (const object of objects) {
    const bytes = encode(object.object).raw.length;
    const sourceBytes = JSON.stringify(object.sources).length;
    const overflows =
      part.bytes + bytes > PART.bytes || part.sourceBytes + sourceBytes > PART.sourceBytes;
    if (part.objects.length === PART.objects || (overflows && part.objects.length > 0)) {
      part = { objects: [], bytes: 0, sourceBytes: 0 };
      parts.push(part.objects);
    }
    part.objects.push(object);
    part.bytes += bytes;
    part.sourceBytes += sourceBytes;
  }
  return parts;
}
