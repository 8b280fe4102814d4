import type { Command } from "commander";
import { confirming, runs } from "./command";
import { withHubOptions } from "./flags";

const PAUSABLE = "sub/NAME, work/NAME, cluster/NAME or rp/NAME, or KIND/NAMESPACE/NAME";

export function addPause(program: Command): void {
  const command = withHubOptions(program.command("pause"))
    .summary("Stop writing to members for a Subscription, a ManifestWork or a cluster")
    .description(
      "Changes and removals wait, and drift is not repaired. Health and drift are still reported. " +
        "A RolloutPolicy (rp) only stops giving its revision to further clusters.",
    )
    .argument("<KIND/NAME...>", PAUSABLE);
  runs(confirming(command), async () => (await import("./commands/pause")).pause, [
    "berth pause sub/storefront -n shop",
    "berth pause cluster/member-2 work/member-1/edge-cache --yes",
  ]);
}

export function addResume(program: Command): void {
  const command = withHubOptions(program.command("resume"))
    .summary("End a pause, after a preview")
    .description(
      "Shows what has been waiting, asks if on a terminal, and lets it ship. " +
        "A rollout that has failed or was aborted is tried again.",
    )
    .argument("<KIND/NAME...>", PAUSABLE);
  runs(confirming(command), async () => (await import("./commands/pause")).resume, [
    "berth resume sub/storefront -n shop",
  ]);
}
