import type { Command } from "commander";
import { confirming, runs } from "./command";
import {
  clustersOption,
  outputOption,
  SUBSCRIPTION_FORMS,
  type SuppositionFlag,
  withHubOptions,
} from "../flags/common";

export function addExplain(program: Command): void {
  const command = withHubOptions(program.command("explain"))
    .summary("Show why a Subscription is where it is, or who set a value")
    .description(
      "Shows a Subscription's rules, the funnel from all clusters to the chosen ones, the split " +
        "by topology domain, and the verdict on every cluster. With --feed, it shows who set what in that feed.",
    )
    .argument("<SUBSCRIPTION>", SUBSCRIPTION_FORMS)
    .addOption(clustersOption("give the verdict, or the feed, on this cluster alone"))
    .option("--feed <KIND/NAME>", "show who set each line; with two clusters, compare them")
    .option("--field <pointer>", "show this field of the feed across the fleet")
    .addOption(outputOption());
  runs(command, async () => (await import("../commands/explain")).explain, [
    "berth explain ranker -n recommendations",
    "berth explain shop/storefront --cluster member-3",
    "berth explain shop/storefront --feed deploy/storefront --cluster member-1",
    "berth explain shop/storefront --feed deploy/storefront --field /spec/replicas",
  ]);
}

export function addRebalance(program: Command): void {
  const command = withHubOptions(program.command("rebalance"))
    .summary("Place Dynamic replicas afresh, after a preview")
    .description(
      "Shows where the replicas would go if they were placed now, asks if on a terminal, and " +
        "moves them. Replicas leave a cluster only once the new ones are ready.",
    )
    .argument("<SUBSCRIPTION...>", SUBSCRIPTION_FORMS);
  runs(confirming(command), async () => (await import("../commands/change")).rebalance, [
    "berth rebalance ranker -n recommendations",
    "berth rebalance sub/web sub/api --yes --summary",
  ]);
}

export function addWhatIf(program: Command): void {
  const command = withHubOptions(program.command("what-if"))
    .summary("Show what would move, and what would not fit")
    .description(
      "Plans for a fleet that differs from the real one, and writes nothing. The flags repeat, " +
        "and count in order. CLUSTERS is a name, or a label as KEY=VALUE. It exits with 1 if " +
        "something would no longer fit.",
    )
    .option("--without <clusters>", "CLUSTERS: they are lost")
    .option("--taint <change>", "CLUSTERS:KEY[=VALUE]:EFFECT")
    .option("--label <change>", "CLUSTERS:KEY=VALUE, or CLUSTERS:KEY- to take it off")
    .option("--add <twin>", "CLUSTER:NAME adds an empty twin of CLUSTER")
    .option("--scale <workload>", "KIND/NAME=REPLICAS")
    .option("--rebalance", "also rebalance what the other flags concern; alone, everything")
    .addOption(outputOption());
  keepOrder(command, ["without", "taint", "label", "add", "scale", "rebalance"]);
  runs(command, async () => (await import("../commands/what-if")).whatIf, [
    "berth what-if --without topology.kubernetes.io/region=eu-west",
    "berth what-if --taint member-1:maintenance:NoExecute --label member-3:env=prod",
    "berth what-if --add member-2:member-9 --rebalance",
    "berth what-if --scale deploy/recommendations/ranker=60",
  ]);
}

/** Commander keeps each flag apart, which would lose the order between them. */
function keepOrder(command: Command, names: SuppositionFlag["name"][]): void {
  const supposed: SuppositionFlag[] = [];
  command.setOptionValue("supposed", supposed);
  for (const name of names) {
    command.on(`option:${name}`, (text: string = "") => supposed.push({ name, text }));
  }
}
