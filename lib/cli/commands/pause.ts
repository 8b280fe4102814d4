import { type Feed, pickFeed } from "@/lib/model/feed";
import { managedClusters, manifestWorks, subscriptions } from "@/lib/model/resources";
import { type Exit, UsageError } from "../exit";
import type { ConfirmFlags } from "../flags/common";
import { type Hub, requireInstalled, withHub } from "../hub";
import { hubKindNamed, parseReference } from "../object-names";
import { clusterNamed } from "../stored-objects";
import { carryOut, report } from "./carry-out";
import { namesPolicy, order } from "./rollouts";

export const pause = (flags: ConfirmFlags, names: string[]): Promise<Exit> =>
  run("pause", flags, names);
export const resume = (flags: ConfirmFlags, names: string[]): Promise<Exit> =>
  run("resume", flags, names);

function run(action: "pause" | "resume", flags: ConfirmFlags, names: string[]): Promise<Exit> {
  if (namesPolicy(names)) return order(action === "pause" ? "Pause" : "Resume", flags, names);
  return withHub(flags, async (hub) => {
    const { client, namespace } = hub;
    await requireInstalled(client);
    const objects = await Promise.all(names.map((name) => pausableNamed(hub, name)));
    const outcome = await carryOut(client, { action, files: [], objects, namespace }, flags);
    return report(outcome, flags, `${action}d`);
  });
}

async function pausableNamed({ client, namespace }: Hub, text: string): Promise<Feed> {
  const { type, ...name } = parseReference(text, namespace);
  const kind = hubKindNamed(type);
  if (kind === managedClusters) return clusterNamed(client, text.slice(text.indexOf("/") + 1));
  if (kind === subscriptions || kind === manifestWorks) return pickFeed({ ...kind, ...name });
  throw new UsageError(
    `Only a Subscription (sub), a ManifestWork (work), a rollout (rp) or a cluster can be paused, not "${type}".`,
  );
}
