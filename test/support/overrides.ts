import { expect, vi } from "vitest";
import { feedOf } from "@/lib/model/feed";
import { RESERVED_NAMESPACE } from "@/lib/model/labels";
import type { KubeObject } from "@/lib/model/object";
import { approvals, globalizations, localizations, type OverrideSpec } from "@/lib/model/resources";
import { revisionsOf, write } from "./app";
import { clusterKey, type Member, nameOf } from "./clusters";
import { fleet, uniqueName } from "./fleet";

/** A list is a JSONPatch and an object a MergePatch. Text is taken as a MergePatch, unread. */
type Patch = object | string;
/** With a member, the override is a Localization. */
type Options = Partial<OverrideSpec> & { member?: Member };

export const NOW = { overridePolicy: "ApplyNow" } as const;

/** Creates an override, with the default policy ApplyLater, and returns its user's handle. */
export async function override(target: KubeObject, patch: Patch, options: Options = {}) {
  const { member, ...spec } = options;
  const resource = member ? localizations : globalizations;
  const metadata = { name: uniqueName("patch"), namespace: member && nameOf(member) };
  let edits = 0;

  async function edit(next: Patch, changes: Partial<OverrideSpec> = {}) {
    const type = Array.isArray(next) ? "JSONPatch" : "MergePatch";
    const overrides = [{ type, value: typeof next === "string" ? next : JSON.stringify(next) }];
    edits += 1;
    await write(resource, {
      metadata,
      spec: { feed: feedOf(target), overrides, ...spec, ...changes },
    });
  }

  /** Waits for the revision of the last edit. Each earlier edit must have been recorded too. */
  function recorded() {
    return vi.waitFor(async () => {
      const revisions = await revisionsOf(metadata.name);
      expect(revisions).toHaveLength(edits);
      return revisions[edits - 1];
    });
  }

  async function decide(decision: "Approved" | "Rejected", members?: Member[]) {
    await write(approvals, {
      metadata: { namespace: RESERVED_NAMESPACE, name: uniqueName("decision") },
      spec: {
        revision: (await recorded()).metadata.name,
        decision,
        approver: await fleet.hub.whoAmI(),
        clusters: members?.map(clusterKey),
      },
    });
  }

  await edit(patch);
  return {
    name: metadata.name,
    edit,
    recorded,
    approve: (members?: Member[]) => decide("Approved", members),
    reject: () => decide("Rejected"),
    async delete() {
      edits += 1;
      await fleet.hub.delete(resource, metadata);
    },
  };
}
