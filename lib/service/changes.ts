import type * as contract from "@/lib/contract/changes";
import type { InputOf, OutputOf } from "@/lib/contract/endpoint";
import { Refusal } from "@/lib/contract/errors";
import { InputError } from "@/lib/model/source";
import { withRenderedCharts } from "./chart-previews";
import type { Context } from "./context";
import { refusal } from "./failures";
import { checkFeeds } from "./feed-check";
import { withNodeChanges } from "./group-previews";
import { currentState } from "./hub-view";
import { commit, refresh } from "./hub-writer";
import { withImagesInspected } from "./inspected";
import { objectsOf } from "./matching";
import { checkOnMembers } from "./member-check";
import { readChange, type Rehearsal, rehearse, writesFor } from "./preview";
import { bytesOf, fitted, isToBeCut, MOST_PREVIEW_BYTES } from "./preview-size";
import { whyNotWriter } from "./write-rights";

export async function rehearseOnHub(context: Context, asked: contract.Change): Promise<Rehearsal> {
  const change = { ...asked, objects: objectsOf(context, asked) };
  const inputs = readChange(change);
  const writes = writesFor(currentState(context.fleet), change, inputs);
  const forbidden = await whyNotWriter(context, writes);
  await Promise.all([checkFeeds(context.caller.hub, writes), refresh(context, writes)]);
  const state = currentState(context.fleet);
  const rehearsal = await withImagesInspected(
    context.fleet,
    state,
    (known) => rehearse(known, writesFor(known, change, inputs)),
    ({ forecast, onceApproved, eachApproved }) => [forecast, ...onceApproved, ...eachApproved],
  );
  return { ...rehearsal, preview: { ...rehearsal.preview, forbidden } };
}

/** With what members say of the results, and what charts render. That is advice, so a commit does not wait for it again. */
export async function rehearseOnFleet(
  context: Context,
  change: contract.Change,
): Promise<Rehearsal> {
  const rehearsal = await rehearseOnHub(context, change);
  const { forecast, onceApproved, eachApproved, locator, preview } = rehearsal;
  // Members are asked with the hub's credentials, which must try out only what the caller could ship.
  if (!preview.forbidden)
    preview.warnings.unshift(
      ...(await checkOnMembers(context.fleet.hub, [forecast, ...onceApproved])),
    );
  const shown = [preview, ...preview.waiting.items];
  await Promise.all(
    [forecast, ...eachApproved].map(async (each, index) => {
      const part = shown[index];
      if (!part) return;
      const rendered = await withRenderedCharts(
        context,
        each,
        part.impact,
        locator.view.bind(locator),
      );
      part.impact = await withNodeChanges(context, each, rendered);
    }),
  );
  return rehearsal;
}

export async function previewChange(
  context: Context,
  change: contract.Change,
): Promise<contract.Preview> {
  const { preview } = await rehearseOnFleet(context, change);
  return isToBeCut(change) ? fitted(preview) : preview;
}

export async function commitChange(
  context: Context,
  input: InputOf<typeof contract.commitChange>,
): Promise<OutputOf<typeof contract.commitChange>> {
  const { writes, forecast, preview } = await rehearseOnHub(context, input);
  if (preview.forbidden) throw refusal("Forbidden", preview.forbidden);
  if (input.previewId !== undefined && input.previewId !== preview.id) {
    const message =
      "The hub has changed since this preview, so nothing was written. Look at the new one.";
    throw new Refusal({
      code: "Stale",
      message,
      preview: isToBeCut(input) ? fitted(preview) : preview,
    });
  }
  if (preview.blockers.length > 0) throw new InputError(preview.blockers);
  await commit(
    context,
    writes,
    forecast.subscriptions.map(({ plan }) => plan.subscription),
  );
  const results = writes.map(({ subject, action }) => ({ object: subject, action }));
  const room = MOST_PREVIEW_BYTES - bytesOf(results);
  return { results, preview: isToBeCut(input) ? fitted(preview, room) : preview };
}
