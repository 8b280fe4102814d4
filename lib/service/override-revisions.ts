import type * as contract from "@/lib/contract/overrides";
import { stateOf } from "@/lib/engine/overrides/inbox";
import { approvalsOf, decisionsOn, shipsAtOnce } from "@/lib/engine/overrides/release";
import { isCurrent, patchesOf } from "@/lib/engine/overrides/revisions";
import { type Feed, feedOf } from "@/lib/model/feed";
import { type HubState, reserved } from "@/lib/model/hub-state";
import type { OverrideRevision, OverrideSpec } from "@/lib/model/resources";

export function revisionRow(hub: HubState, revision: OverrideRevision): contract.RevisionRow {
  const { override, sequence, deleted = false, content, author } = revision.spec;
  const state = stateOf(hub, revision);
  return {
    revision: revision.metadata.name,
    override,
    sequence,
    deleted,
    state,
    outcome: outcomeOf(hub, revision, state),
    feed: content.feed,
    author,
    created: revision.metadata.creationTimestamp,
    restorable: restorable(hub, revision),
  };
}

function outcomeOf(
  hub: HubState,
  revision: OverrideRevision,
  state: contract.RevisionState,
): string {
  const decision = (
    state === "Rejected" ? decisionsOn(hub, revision, "Rejected") : approvalsOf(hub, revision)
  ).at(-1);
  if (decision) {
    const { approver, clusters, reason } = decision.spec;
    return `${decision.spec.decision} by ${approver}${clusters ? " for some clusters" : ""}${reason ? `: ${reason}` : ""}`;
  }
  if (shipsAtOnce(revision)) return "Shipped at once, as ApplyNow";
  const [ride, ...others] = revision.status?.rides ?? [];
  const along =
    ride &&
    `with ${ride.cause === "Created" ? "the creation" : "an update"} of ${ride.subscription}${others.length > 0 ? ` and ${others.length} more` : ""}`;
  if (state === "Waiting")
    return along ? `Waiting for approval; already shipped ${along}` : "Waiting for approval";
  if (along) return `Shipped ${along}`;
  if (state === "Superseded") return "Edited again before it shipped";
  return revision.spec.deleted
    ? "Nothing was left to take back"
    : "Shipped with a newly placed object";
}

/** What to name in a change with the action `restore`, if that would change anything. */
export function restorable(state: HubState, revision: OverrideRevision): Feed | undefined {
  return revision.spec.deleted || isCurrent(state, revision) ? undefined : feedOf(revision);
}

export function contentOf(
  state: HubState,
  revision: OverrideRevision | undefined,
): OverrideSpec | undefined {
  if (!revision || revision.spec.deleted) return undefined;
  const isReadable =
    !revision.spec.secretRef || state.secrets.get(reserved(revision.spec.secretRef));
  return isReadable
    ? { ...revision.spec.content, overrides: patchesOf(state, revision) }
    : revision.spec.content;
}
