import { type Command, InvalidArgumentError, Option } from "commander";
import { DURATION } from "@/lib/model/duration";
import { confirming, runs } from "./command";
import {
  outputOption,
  SUBSCRIPTION_FORMS,
  wholeNumber,
  withHubOptions,
  yesOption,
} from "../flags/common";

const POLICY = "a RolloutPolicy, as rp/NAME or rp/NAMESPACE/NAME";

function duration(text: string): string {
  if (DURATION.test(text)) return text;
  throw new InvalidArgumentError("It must be a time such as 90s, 10m or 1h30m.");
}

export function waiting(command: Command): Command {
  const timeout = new Option("--timeout <time>", "wait no longer than this, such as 30m");
  return command
    .option("--wait", "follow the rollout, and exit with 1 if it fails")
    .addOption(timeout.argParser(duration).implies({ wait: true }));
}

export function addRevisions(program: Command): void {
  const command = withHubOptions(program.command("revisions"))
    .summary("List a Subscription's revisions, or compare two")
    .description(
      "Lists the kept revisions, newest first. With --from or --to, shows what differs between two.",
    )
    .argument("<NAME>", `a Subscription, as ${SUBSCRIPTION_FORMS}`)
    .option("--from <number>", "the first side (default: the one before --to)", wholeNumber(1))
    .option("--to <number>", "the second side (default: the latest)", wholeNumber(1))
    .addOption(outputOption());
  runs(command, async () => (await import("../commands/revisions")).revisions, [
    "berth revisions checkout -n payments",
    "berth revisions payments/checkout --from 2 --to 5",
  ]);
}

export function addRollback(program: Command): void {
  const command = withHubOptions(program.command("rollback"))
    .summary("Restore a Subscription's earlier revision, after a preview")
    .description(
      "Writes an earlier revision's spec, feeds and overrides back. That makes a new revision, " +
        "which takes the stages of any RolloutPolicy.",
    )
    .argument("<NAME>", `a Subscription, as ${SUBSCRIPTION_FORMS}`)
    .option(
      "--revision <number>",
      "the one to restore (default: the stable one during a rollout, else the one before the latest)",
      wholeNumber(1),
    );
  runs(waiting(confirming(command)), async () => (await import("../commands/revisions")).rollback, [
    "berth rollback checkout -n payments",
    "berth rollback payments/checkout --revision 3 --yes --wait",
  ]);
}

function orderCommand(program: Command, name: string, summary: string): Command {
  return withHubOptions(program.command(name))
    .summary(summary)
    .argument("<KIND/NAME>", POLICY)
    .option("--revision <number>", "fail unless this revision is being rolled out", wholeNumber(1))
    .addOption(yesOption())
    .addOption(outputOption());
}

export function addAbort(program: Command): void {
  const command = orderCommand(
    program,
    "abort",
    "Stop a rollout, and return to the stable revision",
  )
    .description(
      "Returns every cluster to the stable revision at once. Feeds and overrides stay as they are.",
    )
    .option("--reason <text>", "why, for the record");
  runs(command, async () => (await import("../commands/rollouts")).abort, [
    'berth abort rp/checkout -n payments --reason "Errors are up"',
  ]);
}

export function addSkip(program: Command): void {
  const command = orderCommand(program, "skip", "Let a rollout go on without one cluster")
    .description(
      "The rollout stops waiting for the cluster, which still gets the revision with its stage.",
    )
    .requiredOption("--cluster <name>", "the cluster not to wait for")
    .requiredOption("--reason <text>", "why, for the record");
  runs(command, async () => (await import("../commands/rollouts")).skip, [
    'berth skip rp/checkout -n payments --cluster member-3 --reason "Down for repairs"',
  ]);
}
