import type { Command } from "commander";
import { runs } from "./command";
import { withFailoverOptions } from "../flags/failover";
import { outputOption, portOption, wholeNumber, withHubOptions } from "../flags/common";
import { withMetricsOption, withReplicaOptions } from "../flags/operation";
import { withTeamOptions } from "../flags/team";
import { withWebhookOptions } from "../flags/webhook";

export function addSandbox(program: Command): void {
  const command = program
    .command("sandbox")
    .summary("Run a local fleet and its console")
    .description(
      "Runs a hub, member clusters and the console in the foreground. The clusters are real; " +
        "only their kubelets are simulated. Once ready, it writes DIR/kubeconfig and DIR/ready.json.",
    )
    .option("--dir <dir>", "where state is kept (default: berth/sandbox in your data folder)")
    .option("--members <count>", "how many member clusters to run", wholeNumber(0), 3)
    .option(
      "--simulate <count>",
      "add this many clusters that are only simulated agents on the hub",
      wholeNumber(0),
      0,
    )
    .option("--empty", "leave out the demo's apps")
    .addOption(portOption())
    .option("--dev", "run the pages from source, reloading them on change");
  runs(withFailoverOptions(command), async () => (await import("../commands/sandbox")).sandbox, [
    "berth sandbox",
    "berth sandbox --dir ./fleet --empty --members 5 --port 8000",
    "berth sandbox --dir ./large --simulate 1000",
  ]);
  // The sandbox starts this one itself.
  const agents = withHubOptions(program.command("simulated-agents", { hidden: true }));
  runs(agents, async () => (await import("../commands/simulated-agents")).simulatedAgents, []);
}

export function addInstall(program: Command): void {
  const command = withHubOptions(program.command("install"))
    .summary("Make a cluster a hub")
    .description(
      "Installs or upgrades Berth's CRDs, roles and admission policies. " +
        "It refuses a cluster on which another system has defined these kinds.",
    )
    .addOption(outputOption());
  runs(command, async () => (await import("../commands/install")).install, [
    "berth install --context my-hub",
  ]);
}

export function addServe(program: Command): void {
  const command = withHubOptions(program.command("serve"))
    .summary("Run the console and the controllers for a hub")
    .description(
      "Runs the controllers, and the console on loopback. It prints an address with a launch " +
        "token, whose holder acts as the kubeconfig's user. BERTH_TOKEN sets the token. " +
        "With --team, users sign in as themselves instead.",
    )
    .addOption(portOption());
  for (const add of [withFailoverOptions, withReplicaOptions, withMetricsOption]) add(command);
  runs(
    withTeamOptions(withWebhookOptions(command)),
    async () => (await import("../commands/serve")).serve,
    [
      "berth serve --context my-hub --port 8000",
      "berth serve --team --listen 0.0.0.0 --behind-proxy --public-url https://berth.example.com",
    ],
  );
}

export function addExport(program: Command): void {
  const command = withHubOptions(program.command("export"))
    .summary("Back the hub up, or print what users wrote")
    .description(
      "Prints all that the hub stores, Secrets included. " +
        "Given that, berth apply rebuilds the hub on an empty cluster, and writes to no workload.",
    )
    .option("--to <file>", "write to this file, which only you can read")
    .option("--written", "only what users wrote, with Secret values masked");
  runs(command, async () => (await import("../commands/export")).exportCommand, [
    "berth export --to hub-backup.yaml",
    "berth export --written > apps.yaml",
  ]);
}
