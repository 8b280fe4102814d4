import { dig, type KubeObject } from "./object";
import { itemsOf } from "./workload";

/** In milliseconds, to the second. */
export interface EditTimes {
  /** The spec or template has not changed since. */
  content: number;
  /** The last change of any kind, but for the status. */
  any: number;
}

/** A symbol, so that it follows copies of the object and is never sent anywhere. */
const EDIT_TIMES = Symbol.for("berth.editTimes");

/** Keeps the little of `managedFields` that tells an edit from a change of labels. */
export function noteEditTimes(object: KubeObject): void {
  const entries = itemsOf(object.metadata.managedFields).filter(({ subresource }) => !subresource);
  const latest = (some: typeof entries): number =>
    Math.max(0, ...some.map(({ time }) => Date.parse(String(time)) || 0));
  const aboutContent = entries.filter(
    ({ fieldsV1 }) => dig(fieldsV1, "f:spec") ?? dig(fieldsV1, "f:template"),
  );
  if (aboutContent.length > 0)
    Object.assign(object, {
      [EDIT_TIMES]: { content: latest(aboutContent), any: latest(entries) },
    });
}

export function editTimesOf(object: KubeObject): EditTimes | undefined {
  return (object as { [EDIT_TIMES]?: EditTimes })[EDIT_TIMES];
}
