import { z } from "zod";
import { updateCause } from "@/lib/model/kinds/history";
import { feed, named, some } from "./common";
import { get } from "./endpoint";

export const appRevision = z.object({
  sequence: z.int(),
  /** Naming this in a change with the action `rollback` restores it. */
  object: feed,
  cause: updateCause,
  /** For a rollback: the revision that it brought back. */
  restores: z.int().optional(),
  /** Absent if the change was not made through Berth. */
  author: z.string().optional(),
  created: z.string().optional(),
  /** The kept revision before it, and what differs from that. */
  previous: z.int().optional(),
  changed: some(feed),
  /** How many clusters have been given it. */
  clusters: z.int(),
});
export type AppRevision = z.output<typeof appRevision>;

/** Newest first. */
export const listRevisions = get(
  "/api/subscriptions/:namespace/:name/revisions",
  named,
  z.object({ revisions: z.array(appRevision) }),
  "read",
);

/** The Subscription itself, a feed or an override, as YAML with Secret values masked. */
export const revisionChange = z.object({
  object: feed,
  before: z.string().optional(),
  after: z.string().optional(),
});

const sequence = z.coerce.number<number>().int().min(1);

/** Without `from`, everything in `to` counts as new. */
export const compareRevisions = get(
  "/api/subscriptions/:namespace/:name/revisions/diff",
  named.extend({ from: sequence.optional(), to: sequence }),
  z.object({ changes: some(revisionChange), note: z.string().optional() }),
  "read",
);

const CAUSES = {
  Created: "Created",
  SubscriptionUpdate: "Subscription edited",
  FeedUpdate: "Feed updated",
  OverrideUpdate: "Override released",
  Rollback: "Rollback",
  Upgrade: "Berth upgraded",
};

export function causeInWords({ cause, restores }: Pick<AppRevision, "cause" | "restores">): string {
  return restores ? `Rollback to ${restores}` : CAUSES[cause];
}
