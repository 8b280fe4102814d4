import { answerTo } from "@/lib/engine/architectures/questions";
import { type Forecast, forecastApproval } from "@/lib/engine/intent/forecast";
import type { Fleet } from "@/lib/fleet/fleet";
import { uniqueBy } from "@/lib/model/collections";
import { draftOf, type HubState, reserved } from "@/lib/model/hub-state";
import type { OverrideRevision } from "@/lib/model/resources";

/**
 * Works something out as the controllers would, who inspect an image before they place it. If its
 * forecasts meet an image that the hub has no answer about, the registry is asked and it is run again.
 */
export async function withImagesInspected<T>(
  { images }: Fleet,
  state: HubState,
  run: (state: HubState) => T,
  forecastsOf: (result: T) => Forecast[],
): Promise<T> {
  const first = run(state);
  const open = forecastsOf(first)
    .flatMap(({ subscriptions }) => subscriptions.flatMap(({ plan }) => plan.questions ?? []))
    .filter(({ name }) => !state.inspections.get(reserved(name)));
  if (open.length === 0) return first;
  const draft = draftOf(state);
  await Promise.all(
    uniqueBy(open, ({ name }) => name).map(async (question) =>
      draft.inspections.put(answerTo(question, await images.inspect(question))),
    ),
  );
  return run(draft);
}

export function inspectedApproval(
  fleet: Fleet,
  state: HubState,
  revisions: OverrideRevision[],
  clusters?: string[],
): Promise<Forecast> {
  const run = (known: HubState): Forecast => forecastApproval(known, revisions, clusters);
  return withImagesInspected(fleet, state, run, (forecast) => [forecast]);
}
