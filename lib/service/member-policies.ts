import type { InputOf } from "@/lib/contract/endpoint";
import type * as contract from "@/lib/contract/node-groups";
import { clusterOf } from "@/lib/engine/placement/cluster";
import type { KubeClient } from "@/lib/kube/client";
import { isKubeError } from "@/lib/kube/errors";
import { digest, sameJson } from "@/lib/model/digest";
import { describe, feedOf } from "@/lib/model/feed";
import { readInput } from "@/lib/model/input";
import type { Kind } from "@/lib/model/kinds/define";
import { type AnyObject, keyOf } from "@/lib/model/object";
import { nodeKindOf, nodeKinds } from "@/lib/model/resources";
import { toYaml } from "@/lib/model/yaml-write";
import type { Context } from "./context";
import { found, refusal } from "./failures";
import { editOf, groupImpactOf } from "./group-previews";
import { visibleState } from "./hub-view";
import { clusterAt } from "./lookups";
import { askMember } from "./member-access";
import { sourceOn } from "./node-groups";

type Change = InputOf<typeof contract.previewPolicy>;

export async function previewPolicy(
  context: Context,
  change: Change,
): Promise<contract.PolicyPreview> {
  const { preview, after } = await write(context, change);
  const [edit] = preview.action === "Unchanged" ? [] : editOf(keyOf(change), preview.object, after);
  return {
    ...preview,
    group: edit && (await groupImpactOf(context, visibleState(context.fleet), edit)),
  };
}

export async function writePolicy(
  context: Context,
  change: InputOf<typeof contract.writePolicy>,
): Promise<contract.PolicyPreview> {
  return (await write(context, change, change.previewId)).preview;
}

/** The only objects that Berth writes to a member on a user's word are those of the node-level kinds. */
function readPolicy(context: Context, change: Change): { object: AnyObject; kind: Kind } {
  const [input, another] = readInput([{ name: "YAML", text: change.yaml }], "default");
  const kind = input && !another ? nodeKindOf(input.object) : undefined;
  if (!input || !kind) {
    const kinds = nodeKinds.map((each) => each.kind).join(", ");
    throw refusal("BadRequest", `Write exactly one object, of one of these kinds: ${kinds}.`);
  }
  const state = visibleState(context.fleet);
  const cluster = clusterOf(clusterAt(state, change));
  const feed = feedOf(input.object);
  if (sourceOn(state, cluster, feed))
    throw refusal(
      "BadRequest",
      `The hub delivers ${describe(feed)} to ${cluster.name}, and would undo this. Edit it there.`,
    );
  return { object: input.object, kind };
}

interface Written {
  preview: contract.PolicyPreview;
  after?: AnyObject;
}

/** A dry run, unless it is given the ID of a preview that still holds. */
async function write(context: Context, change: Change, previewId?: string): Promise<Written> {
  const { object, kind } = readPolicy(context, change);
  const answer = await askMember(context, change, async (member): Promise<Written> => {
    const live = (await member.get(kind, object.metadata)) as AnyObject | undefined;
    const id = digest([change.action, object, live?.metadata.uid, live?.metadata.generation]);
    if (previewId !== undefined && previewId !== id)
      throw refusal(
        "Stale",
        `${describe(feedOf(object))} has changed since this preview, so nothing was written.`,
      );
    const dryRun = previewId === undefined;
    const sides = { id, object: feedOf(object), before: live && shown(live) };
    if (change.action === "delete") {
      const { uid } = found(live, describe(feedOf(object))).metadata;
      await member.delete(kind, object.metadata, { preconditions: { uid }, dryRun });
      return { preview: { ...sides, action: "Delete" } };
    }
    const after = await put(member, kind, object, live, dryRun);
    const action = !live ? "Create" : sameJson(sides.before, shown(after)) ? "Unchanged" : "Update";
    return { preview: { ...sides, action, after: shown(after) }, after };
  });
  if ("outOfReach" in answer) throw refusal("Unavailable", answer.outOfReach);
  return answer;
}

async function put(
  member: KubeClient,
  kind: Kind,
  object: AnyObject,
  live: AnyObject | undefined,
  dryRun: boolean,
): Promise<AnyObject> {
  const options = { dryRun, strict: true };
  try {
    if (!live) return (await member.create(kind, object, options)) as AnyObject;
    const { labels, annotations } = object.metadata;
    const metadata = {
      ...live.metadata,
      labels: { ...live.metadata.labels, ...labels },
      annotations: { ...live.metadata.annotations, ...annotations },
    };
    return (await member.replace(kind, { ...object, metadata }, options)) as AnyObject;
  } catch (error) {
    throw isKubeError(error, 400, 422) ? refusal("BadRequest", error.message) : error;
  }
}

function shown({
  apiVersion,
  kind,
  metadata: { name, namespace, labels },
  spec,
}: AnyObject): string {
  return toYaml({ apiVersion, kind, metadata: { name, namespace, labels }, spec });
}
