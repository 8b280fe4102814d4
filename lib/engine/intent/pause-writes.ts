import { describe, type Feed } from "@/lib/model/feed";
import type { TableName } from "@/lib/model/hub-state";
import { ANNOTATION } from "@/lib/model/labels";
import { type AnyObject, withAnnotations } from "@/lib/model/object";
import { isPaused } from "@/lib/model/pause";
import { type HubWrite, tableFor } from "./writes";

const PAUSABLE: TableName[] = ["subscriptions", "works", "clusters"];

/** Why something cannot be paused, if it cannot. */
export function unpausable(subject: Feed): string | undefined {
  if (PAUSABLE.includes(tableFor(subject))) return undefined;
  return `${describe(subject)} cannot be paused: only a Subscription, a ManifestWork or a cluster can.`;
}

/** The write that pauses or resumes a stored object. It is no edit, so it leaves the author alone. */
export function writeToPause(subject: Feed, before: AnyObject, pauses: boolean): HubWrite {
  const annotations = { [ANNOTATION.paused]: pauses ? "true" : null };
  return {
    subject,
    table: tableFor(subject),
    action: isPaused(before) === pauses ? "Unchanged" : "Update",
    before,
    after: withAnnotations(before, annotations),
    annotations,
  };
}
