import { Argument, type Command, Option } from "commander";
import { confirming, runs } from "./command";
import {
  clustersOption,
  outputOption,
  wholeNumber,
  withHubOptions,
  yesOption,
} from "../flags/common";

const OVERRIDE = "a Globalization (glob) or a Localization (loc)";

function decisionCommand(program: Command, name: string, summary: string): Command {
  const revision = new Option("--revision <number>", "fail unless this revision is the latest");
  return withHubOptions(program.command(name))
    .summary(summary)
    .argument("<KIND/NAME...>", `${OVERRIDE}; or one RolloutPolicy (rp) that waits at a gate`)
    .option("--reason <text>", "why, for the record")
    .addOption(revision.argParser(wholeNumber(1)));
}

export function addApprove(program: Command): void {
  const command = decisionCommand(
    program,
    "approve",
    "Release overrides' waiting revisions, or a rollout's next stage",
  )
    .description(
      "Shows what the waiting revisions would change together, with findings and restarts, asks " +
        "if on a terminal, and releases them. It exits with 1 if the approved plan has problems.",
    )
    .addOption(clustersOption("approve only for this cluster; the others go on waiting"));
  runs(confirming(command), async () => (await import("../commands/decide")).approve, [
    "berth approve glob/hello-image --cluster member-1",
    "berth approve RolloutPolicy/checkout -n payments",
    "berth approve glob/hello-image loc/member-1/banner",
    'berth approve loc/banner -n member-1 --revision 3 --reason "Checked in staging"',
  ]);
}

export function addReject(program: Command): void {
  const command = decisionCommand(
    program,
    "reject",
    "Turn down overrides' waiting revisions, or a rollout at its gate",
  ).description(
    "Shows the waiting revisions, asks if on a terminal, and rejects them. " +
      "Where one already runs, it stays.",
  );
  runs(confirming(command), async () => (await import("../commands/decide")).reject, [
    'berth reject glob/hello-image --reason "Wait for 1.29"',
  ]);
}

export function addHistory(program: Command): void {
  const command = withHubOptions(program.command("history"))
    .summary("Show who released what, when and why")
    .description("Lists the releases and rejections of one override, or of all, newest first.")
    .argument("[KIND/NAME]", OVERRIDE)
    .addOption(outputOption());
  runs(command, async () => (await import("../commands/history")).history, [
    "berth history",
    "berth history glob/hello-image -o json",
  ]);
}

export function addRestore(program: Command): void {
  const command = withHubOptions(program.command("restore"))
    .summary("Bring an override's earlier revision back, after a preview")
    .description(
      "Writes an earlier revision's content back into its override. That makes a new revision, " +
        "which ships or waits as any other edit does.",
    )
    .argument("<KIND/NAME>", OVERRIDE)
    .requiredOption("--revision <number>", "the revision to bring back", wholeNumber(1));
  runs(confirming(command), async () => (await import("../commands/history")).restore, [
    "berth restore glob/hello-image --revision 2",
  ]);
}

export function addPolicy(program: Command): void {
  const policy = new Argument("[POLICY]", "the new policy").choices(["OnUpdate", "Required"]);
  const command = withHubOptions(program.command("policy"))
    .summary("Show or change the hub's approval policy")
    .description("Shows the approval policy in force. Given another, an admin changes it.")
    .addArgument(policy)
    .addOption(yesOption())
    .addOption(outputOption());
  runs(command, async () => (await import("../commands/policy")).policy, [
    "berth policy",
    "berth policy Required",
  ]);
}
