import { type DeliveredObject, type Delivery, partsOf } from "@/lib/model/description";
import { describe, objectIdentity } from "@/lib/model/feed";
import { type HubState, reserved } from "@/lib/model/hub-state";
import type { OverrideRevision } from "@/lib/model/resources";
import { isReleased } from "./release";

/**
 * Why two Subscriptions will go on wanting one object with different content: a waiting override has
 * shipped with only one of them. An agent sees the difference, but not that it will last.
 */
export function unevenRelease(
  state: HubState,
  { subscription, cluster }: Delivery,
  own: DeliveredObject,
): string | undefined {
  const lacking = (who: string, has: string[] = [], others: string[] = []): OverrideRevision[] =>
    others
      .filter((name) => !has.includes(name))
      .flatMap((name) => state.overrideRevisions.get(reserved(name)) ?? [])
      .filter((revision) => !isReleased(state, revision, { subscription: who, cluster }));
  const rivals = state.descriptions.by("object", `${cluster} ${objectIdentity(own.feed)}`);
  for (const { subscription: rival, objects } of partsOf(rivals)) {
    const theirs = objects.find(({ snapshot }) => snapshot === own.snapshot);
    if (!theirs) continue;
    const [revision] = [
      ...lacking(rival, theirs.overrides, own.overrides),
      ...lacking(subscription, own.overrides, theirs.overrides),
    ];
    if (revision)
      return `Subscription ${rival} delivers it too, and ${describe(revision.spec.override)} has shipped with only one of them. Approve it for both.`;
  }
  return undefined;
}
