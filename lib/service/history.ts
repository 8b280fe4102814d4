import type { InputOf, OutputOf } from "@/lib/contract/endpoint";
import type * as contract from "@/lib/contract/history";
import { counts } from "@/lib/engine/overrides/policy";
import { decisionsOn, shipsAtOnce } from "@/lib/engine/overrides/release";
import { historyOf } from "@/lib/engine/overrides/revisions";
import { groupBy } from "@/lib/model/collections";
import { feedKey } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { overrideKey } from "@/lib/model/names";
import { namedBy } from "@/lib/model/object";
import type { Approval, OverrideRevision, Ride } from "@/lib/model/resources";
import type { Context } from "./context";
import { visibleState } from "./hub-view";
import { pageOf, select, some } from "./lists";
import { restorable } from "./override-revisions";

const CLUSTERS_SHOWN = 20;

type Event = Pick<contract.Release, "how" | "who" | "when" | "why" | "subscription" | "clusters">;

export function listReleases(
  { fleet }: Context,
  { kind, namespace, name, ...query }: InputOf<typeof contract.listReleases>,
): OutputOf<typeof contract.listReleases> {
  const state = visibleState(fleet);
  const revisions =
    kind && name ? historyOf(state, { kind, namespace, name }) : state.overrideRevisions.all();
  const events = revisions.flatMap((revision) =>
    eventsOf(state, revision).map((event, place) => ({ revision, event, place })),
  );
  const selected = select(events, query, {
    text: ({ revision: { spec }, event }) =>
      `${overrideKey(spec.override)} ${spec.content.feed ? feedKey(spec.content.feed) : ""} ${event.who ?? ""} ${event.why}`,
    order: ({ revision: { spec }, event, place }) => [
      { when: 0, name: spec.override.name, who: event.who ?? "" }[query.sort],
      // To the second, which is all that the hub's own times tell.
      -Math.floor(Date.parse(event.when ?? "") / 1000) || 0,
      overrideKey(spec.override),
      -spec.sequence,
      -place,
    ],
  });
  return pageOf(selected, query, ({ revision, event }) => {
    const { override, sequence, deleted = false } = revision.spec;
    return {
      revision: revision.metadata.name,
      override,
      sequence,
      deleted,
      ...event,
      restorable: restorable(state, revision),
    };
  });
}

function eventsOf(state: HubState, revision: OverrideRevision): Event[] {
  const { metadata, spec, status } = revision;
  const decisions = [
    ...decisionsOn(state, revision, "Approved").filter((each) => counts(state, revision, each)),
    ...decisionsOn(state, revision, "Rejected"),
  ];
  const placements = groupBy(
    status?.placements ?? [],
    ({ subscription, time }) => `${subscription} ${time}`,
  );
  return [
    ...(shipsAtOnce(revision)
      ? [
          {
            how: "ApplyNow",
            who: spec.author,
            when: metadata.creationTimestamp,
            why: "Shipped at once, as ApplyNow",
          } as const,
        ]
      : []),
    ...(status?.rides ?? []).map(rideEvent),
    ...[...placements.values()].map((same): Event => ({
      how: "Placement",
      when: same[0].time,
      why: `Came with the first placement of ${same[0].subscription} on a cluster`,
      subscription: namedBy(same[0].subscription),
      clusters: some(same, CLUSTERS_SHOWN, ({ cluster }) => namedBy(cluster)),
    })),
    ...decisions.map(decisionEvent),
  ];
}

const UPDATES = {
  Created: "the creation of",
  SubscriptionUpdate: "an edit of",
  FeedUpdate: "a feed update in",
  OverrideUpdate: "an override update in",
  Rollback: "a rollback of",
  Upgrade: "an upgrade of",
};

function rideEvent({ subscription, revision, cause, author, time }: Ride): Event {
  const why = `Rode along with ${UPDATES[cause]} ${subscription}, its revision ${revision}`;
  return { how: "Update", who: author, when: time, why, subscription: namedBy(subscription) };
}

function decisionEvent({
  metadata,
  spec: { decision, approver, clusters, reason },
}: Approval): Event {
  return {
    how: decision === "Approved" ? "Approval" : "Rejection",
    who: approver,
    when: metadata.creationTimestamp,
    why: reason ? `${decision}: ${reason}` : decision,
    clusters:
      decision === "Approved" && clusters ? some(clusters, CLUSTERS_SHOWN, namedBy) : undefined,
  };
}
