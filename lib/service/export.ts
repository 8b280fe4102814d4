import type * as contract from "@/lib/contract/changes";
import type { InputOf, OutputOf } from "@/lib/contract/endpoint";
import { storedObject } from "@/lib/engine/intent/writes";
import { describe } from "@/lib/model/feed";
import { TABLE_NAMES, TABLES } from "@/lib/model/hub-state";
import { type AnyObject, byKey } from "@/lib/model/object";
import { hubKindOf } from "@/lib/model/resources";
import type { Context } from "./context";
import { found, refusal } from "./failures";
import { currentState } from "./hub-view";
import { objectsOf } from "./matching";
import { shownSource } from "./shown";

/** What users wrote, as documents that `berth apply` takes. Secret values are masked. */
export function exportWritten({ fleet }: Context): string[] {
  const state = currentState(fleet);
  return TABLE_NAMES.filter((table) => hubKindOf(TABLES[table].resource)?.userWritten)
    .flatMap((table) => fleet.cache(table).all().sort(byKey) as AnyObject[])
    .filter(({ metadata }) => !metadata.deletionTimestamp)
    .map((object) => shownSource(state, object));
}

export function exportObjects(
  context: Context,
  input: InputOf<typeof contract.exportObjects>,
): OutputOf<typeof contract.exportObjects> {
  const state = currentState(context.fleet);
  const documents = objectsOf(context, input).map((subject) =>
    shownSource(state, found(storedObject(state, subject), describe(subject))),
  );
  if (documents.length === 0) throw refusal("BadRequest", "The input holds no objects.");
  return { name: "berth-export.yaml", text: documents.join("---\n") };
}
