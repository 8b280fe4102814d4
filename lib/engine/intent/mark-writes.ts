import { sameJson } from "@/lib/model/digest";
import type { Feed } from "@/lib/model/feed";
import type { Taint } from "@/lib/model/kinds/fields";
import type { MarkEdit } from "@/lib/model/marks";
import type { AnyObject, KubeObject } from "@/lib/model/object";
import type { ManagedCluster } from "@/lib/model/resources";
import { writtenPart } from "../authorship";
import { keepingFailover } from "./maintenance-writes";
import type { HubWrite } from "./writes";

/** The write that edits some of a cluster's labels and taints, and nothing else. */
export function writeToMark(subject: Feed, before: AnyObject, edits: MarkEdit[]): HubWrite {
  const written = writtenPart(before);
  const { metadata, spec } = written as KubeObject as ManagedCluster;
  const labels = new Map(Object.entries(metadata.labels ?? {}));
  let { taints = [] } = spec;
  for (const { key, value, effect } of edits) {
    if (effect) taints = withTaint(taints, { key, effect }, value);
    else if (value === undefined) labels.delete(key);
    else labels.set(key, value);
  }
  const edited = {
    ...written,
    metadata: { ...metadata, labels: labels.size > 0 ? Object.fromEntries(labels) : undefined },
    spec: { ...spec, taints: taints.length > 0 || spec.taints?.length === 0 ? taints : undefined },
  };
  const after = keepingFailover(edited, before);
  const action = sameJson(written, after) ? "Unchanged" : "Update";
  return { subject, table: "clusters", action, before, after };
}

/** A taint that is there already keeps its time, from which tolerations count. */
function withTaint(taints: Taint[], slot: Taint, value: string | undefined): Taint[] {
  const old = taints.find(({ key, effect }) => key === slot.key && effect === slot.effect);
  if (old && (old.value ?? "") === value) return taints;
  const others = taints.filter((each) => each !== old);
  return value === undefined ? others : [...others, { ...slot, value: value || undefined }];
}
