import { z } from "zod";
import { impact } from "./changes";
import { feed, health, listQuery, named, overrideName, pageOf, problem, some } from "./common";
import { get, post } from "./endpoint";

/** Superseded: edited again before it was released. */
export const revisionState = z.enum(["Released", "Waiting", "Rejected", "Superseded"]);
export type RevisionState = z.output<typeof revisionState>;

export const revisionRow = z.object({
  /** The name of the OverrideRevision. */
  revision: z.string(),
  override: overrideName,
  sequence: z.int(),
  /** This revision deletes the override. */
  deleted: z.boolean(),
  state: revisionState,
  /** Such as "Approved by reviewer" or "Rode along with an update of default/shop". */
  outcome: z.string(),
  feed: feed.optional(),
  /** Absent if it was not written through Berth. */
  author: z.string().optional(),
  created: z.string().optional(),
  /** Naming this in a change with the action `restore` brings its content back. Absent if it is the current one. */
  restorable: feed.optional(),
});
export type RevisionRow = z.output<typeof revisionRow>;

export const overrideRow = z.object({
  override: overrideName,
  feed: feed.optional(),
  policy: z.enum(["ApplyNow", "ApplyLater"]),
  priority: z.int(),
  /** Absent for the moment before Berth has recorded it. */
  latest: revisionRow.optional(),
  /** The Subscriptions that deliver its feed. */
  subscriptions: some(named.extend({ health })),
  /** The clusters on which some revision of it is in use. */
  clusters: some(named),
});
export type OverrideRow = z.output<typeof overrideRow>;

export const listOverrides = get(
  "/api/overrides",
  listQuery.extend({
    sort: z.enum(["name", "feed", "priority", "kind", "policy"]).default("name"),
  }),
  pageOf(overrideRow),
  "read",
);

export const overrideDetail = overrideRow.extend({
  /** The override is gone from the hub; only its revisions remain. */
  deleted: z.boolean(),
  /** Newest first. */
  revisions: z.array(revisionRow),
  problems: some(problem),
  warnings: z.array(problem),
});
export type OverrideDetail = z.output<typeof overrideDetail>;

export const getOverride = get("/api/overrides/one", overrideName, overrideDetail, "read");

export const inboxRow = revisionRow.extend({
  /** How many clusters and Subscriptions an approval would change. */
  clusters: z.int(),
  subscriptions: z.int(),
  /** Its patch cannot apply somewhere. */
  broken: z.boolean(),
  /** An approval would replace running pods. */
  restarts: z.boolean(),
  /** Why the caller may not approve it. */
  cannotApprove: z.string().optional(),
});
export type InboxRow = z.output<typeof inboxRow>;

/** Oldest first. */
export const listApprovals = get(
  "/api/approvals",
  listQuery.extend({ sort: z.enum(["written", "name", "feed", "author"]).default("written") }),
  pageOf(inboxRow),
  "read",
);

export const approvalDetail = revisionRow.extend({
  /** The override's spec as YAML: last released, and in this revision. */
  before: z.string().optional(),
  after: z.string().optional(),
  /** What an approval would do. Present only while the revision is waiting. */
  impact: impact.optional(),
  /** The clusters that wait for it, and those that run it already. */
  awaitedOn: some(named),
  runsOn: some(named),
  /** The newest revision's name, if this one has been edited since. */
  supersededBy: z.string().optional(),
  /** Why the caller may not approve it. */
  cannotApprove: z.string().optional(),
});
export type ApprovalDetail = z.output<typeof approvalDetail>;

const revision = z.object({ revision: z.string() });

export const getApproval = get("/api/approvals/:revision", revision, approvalDetail, "read");

const choice = z.object({
  revisions: z.array(z.string()).min(1).max(200),
  /** Approve only for these, as `namespace/name`. The revisions go on waiting for the others. */
  clusters: z.array(z.string()).min(1).optional(),
});

export const decisionPreview = z.object({
  impact,
  /** What applies cleanly but is probably not meant, and what members say of the results in a dry run. */
  findings: z.array(problem),
  /** Why the caller may not approve them. */
  cannotApprove: z.string().optional(),
});
export type DecisionPreview = z.output<typeof decisionPreview>;

/** What approving some revisions together would do. Fails as Stale if one no longer waits. */
export const previewDecision = post("/api/decisions/previews", choice, decisionPreview, "read");

/** Fails as Stale, deciding nothing, if one no longer waits or their impact is no longer `impactId`. */
export const decide = post(
  "/api/decisions",
  choice.extend({
    decision: z.enum(["Approved", "Rejected"]),
    reason: z.string().max(2000).optional(),
    impactId: z.string().optional(),
  }),
  z.object({ decided: z.array(revisionRow) }),
  "approve",
);
