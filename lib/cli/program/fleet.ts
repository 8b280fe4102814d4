import type { Command } from "commander";
import { confirming, runs } from "./command";
import {
  consoleOption,
  filesOption,
  outputOption,
  SUBSCRIPTION_FORMS,
  summaryOption,
  withHubOptions,
} from "../flags/common";
import { waiting } from "./rollouts";

export function addPlan(program: Command): void {
  const command = withHubOptions(program.command("plan"))
    .summary("Show what applying files would do")
    .description("Shows what applying the files would do to the fleet. It writes nothing.")
    .addOption(filesOption().makeOptionMandatory())
    .addOption(consoleOption())
    .option("--offline", "use no hub: the files must hold the ManagedClusters too")
    .addOption(summaryOption())
    .addOption(outputOption());
  runs(command, async () => (await import("../commands/plan")).plan, [
    "berth plan -f app.yaml",
    "berth plan --offline -f clusters.yaml -f apps/ -o json --summary",
    "kustomize build overlays/prod | berth plan -f -",
  ]);
}

export function addApply(program: Command): void {
  const command = withHubOptions(program.command("apply"))
    .summary("Store files on the hub, after a preview")
    .description(
      "Shows the plan, asks if on a terminal, and stores the objects on the hub. " +
        "It exits with 1 if the plan has problems, even though the objects are stored.",
    )
    .addOption(filesOption().makeOptionMandatory())
    .addOption(consoleOption());
  runs(waiting(confirming(command)), async () => (await import("../commands/change")).apply, [
    "berth apply -f app.yaml",
    "berth apply -f apps/ -n shop --yes --summary",
    "berth apply -f app.yaml --wait --timeout 30m",
    "berth apply -f app.yaml -n shop --console https://berth.example.com",
  ]);
}

export function addDelete(program: Command): void {
  const command = withHubOptions(program.command("delete"))
    .summary("Remove objects from the hub, after a preview")
    .description("Shows what would leave which cluster, asks if on a terminal, and deletes.")
    .argument("[KIND/NAME...]", "a Subscription, a ManifestWork, an override, a feed or a cluster")
    .addOption(filesOption())
    .addOption(consoleOption())
    .option("--ignore-not-found", "count an object that is not there as deleted");
  runs(confirming(command), async () => (await import("../commands/change")).remove, [
    "berth delete -f app.yaml",
    "berth delete sub/hello deployment/hello -n default",
  ]);
}

export function addStatus(program: Command): void {
  const command = withHubOptions(program.command("status"))
    .summary("Show the fleet, or one Subscription, ManifestWork or rollout")
    .description(
      "Shows clusters, Subscriptions, ManifestWorks, rollouts and waiting revisions, or one of them in full.",
    )
    .argument("[NAME]", `a Subscription, as ${SUBSCRIPTION_FORMS}; work/NAME; or rp/NAME`)
    .addOption(outputOption());
  runs(command, async () => (await import("../commands/status")).status, [
    "berth status",
    "berth status storefront -n shop -o json",
    "berth status work/edge-cache -n member-1",
  ]);
}

const PAUSABLE = "sub/NAME, work/NAME, cluster/NAME or rp/NAME, or KIND/NAMESPACE/NAME";

export function addPause(program: Command): void {
  const command = withHubOptions(program.command("pause"))
    .summary("Stop writing to members for a Subscription, a ManifestWork or a cluster")
    .description(
      "Changes and removals wait, and drift is not repaired. Health and drift are still reported. " +
        "A RolloutPolicy (rp) only stops giving its revision to further clusters.",
    )
    .argument("<KIND/NAME...>", PAUSABLE);
  runs(confirming(command), async () => (await import("../commands/pause")).pause, [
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
  runs(confirming(command), async () => (await import("../commands/pause")).resume, [
    "berth resume sub/storefront -n shop",
  ]);
}
