import { ANNOTATION } from "./labels";
import { dig, type KubeObject } from "./object";
import { itemsOf } from "./workload";

/** In milliseconds, to the second. */
export interface EditTimes {
  /** The spec or template has not changed since. */
  content: number;
  /** The last change of any kind, but for the status. */
  any: number;
  /** Another tool has edited it since the last change through Berth. */
  isPastStamp: boolean;
}

/** A symbol, so that it follows copies of the object and is never sent anywhere. */
const EDIT_TIMES = Symbol.for("berth.editTimes");

const CONTENT = [["f:spec"], ["f:template"]];
const MARKS = ["f:labels", "f:annotations"].map((field) => ["f:metadata", field]);
const STAMP = ["f:metadata", "f:annotations", `f:${ANNOTATION.changedBy}`];

/** Keeps the little of `managedFields` that tells an edit from a change of labels. */
export function noteEditTimes(object: KubeObject): void {
  const entries = itemsOf(object.metadata.managedFields).filter(({ subresource }) => !subresource);
  const latest = (some: typeof entries): number =>
    Math.max(0, ...some.map(({ time }) => Date.parse(String(time)) || 0));
  const owning = (...paths: string[][]): typeof entries =>
    entries.filter(({ fieldsV1 }) => paths.some((path) => dig(fieldsV1, ...path)));
  const aboutContent = owning(...CONTENT);
  if (aboutContent.length === 0) return;
  const times: EditTimes = {
    content: latest(aboutContent),
    any: latest(entries),
    isPastStamp: latest(owning(...CONTENT, ...MARKS)) > latest(owning(STAMP)),
  };
  Object.assign(object, { [EDIT_TIMES]: times });
}

export function editTimesOf(object: KubeObject): EditTimes | undefined {
  return (object as { [EDIT_TIMES]?: EditTimes })[EDIT_TIMES];
}
