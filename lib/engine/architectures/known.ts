import { oncePerObject } from "@/lib/model/collections";
import type { HubState } from "@/lib/model/hub-state";
import { type AnyObject, byText } from "@/lib/model/object";
import type { ImageInspection } from "@/lib/model/resources";
import { podSpecOf } from "@/lib/model/workload";
import { commonArchitectures, imagesIn, systemOf } from "./pod";

/** Those of its init containers too. */
export const imagesOfWorkload = oncePerObject((object: AnyObject) =>
  imagesIn(podSpecOf(object)).map(({ image }) => image),
);

/** What the hub knows of an image, whoever asked: for showing and estimating, never for excluding. */
export function knownOf(state: HubState, image: string): ImageInspection["spec"] | undefined {
  const answers = state.inspections
    .by("image", image)
    .toSorted(byText(({ metadata }) => metadata.name));
  return (answers.find(({ spec }) => spec.platforms) ?? answers[0])?.spec;
}

/** What a workload's or a pod's inspected images share. Undefined if none is inspected. */
export function knownArchitectures(state: HubState, object: AnyObject): string[] | undefined {
  const known = imagesOfWorkload(object).map((image) => knownOf(state, image)?.platforms);
  const platforms = known.filter((each) => each !== undefined);
  if (platforms.length === 0) return undefined;
  return commonArchitectures(systemOf(podSpecOf(object)), platforms);
}
