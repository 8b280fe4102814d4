import { Command } from "commander";
import { confirming, runs } from "./command";
import {
  consoleOption,
  filesOption,
  hubOptions,
  outputOption,
  portOption,
  SUBSCRIPTION_FORMS,
  summaryOption,
  wholeNumber,
  withHubOptions,
} from "./flags";
import { withMetricsOption, withReplicaOptions } from "./operation-flags";
import { packageVersion } from "./package";
import { addAgent, addJoin, addLeave } from "./program-clusters";
import { addMaintenance, withFailoverOptions } from "./program-maintenance";
import { addApprove, addHistory, addPolicy, addReject, addRestore } from "./program-overrides";
import { addPause, addResume } from "./program-pause";
import { addExplain, addRebalance, addWhatIf } from "./program-placement";
import { withTeamOptions } from "./team-flags";
import { addAbort, addRevisions, addRollback, addSkip, waiting } from "./program-rollouts";
import { withWebhookOptions } from "./webhook-flags";

const OVERVIEW = `
With no command, berth starts the sandbox with its demo.

Exit status: 0 done, 1 the plan or the action has problems, 2 the input could not be read.`;

export function createProgram(): Command {
  const program = new Command("berth")
    .description("Places Kubernetes apps across a fleet, and shows what a change will do first.")
    .version(packageVersion())
    .addHelpText("after", OVERVIEW)
    .showHelpAfterError("Add --help to see the usage.")
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .exitOverride();
  // As with kubectl, these may also come before the command.
  for (const option of hubOptions()) program.addOption(option.hideHelp());

  program.commandsGroup("Run Berth:");
  for (const add of [addSandbox, addInstall, addServe, addAgent, addExport]) add(program);
  program.commandsGroup("Clusters:");
  for (const add of [addJoin, addLeave, addMaintenance]) add(program);
  program.commandsGroup("Work with a fleet:");
  for (const add of [addPlan, addApply, addDelete, addStatus, addPause, addResume]) add(program);
  program.commandsGroup("Rollouts:");
  for (const add of [addRevisions, addRollback, addAbort, addSkip]) add(program);
  program.commandsGroup("Overrides:");
  for (const add of [addApprove, addReject, addHistory, addRestore, addPolicy]) add(program);
  program.commandsGroup("Placement:");
  for (const add of [addExplain, addWhatIf, addRebalance]) add(program);
  return program.helpCommand("help [command]", "Show the flags and examples of a command");
}

function addSandbox(program: Command): void {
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
  runs(withFailoverOptions(command), async () => (await import("./commands/sandbox")).sandbox, [
    "berth sandbox",
    "berth sandbox --dir ./fleet --empty --members 5 --port 8000",
    "berth sandbox --dir ./large --simulate 1000",
  ]);
  // The sandbox starts this one itself.
  const agents = withHubOptions(program.command("simulated-agents", { hidden: true }));
  runs(agents, async () => (await import("./commands/simulated-agents")).simulatedAgents, []);
}

function addInstall(program: Command): void {
  const command = withHubOptions(program.command("install"))
    .summary("Make a cluster a hub")
    .description(
      "Installs or upgrades Berth's CRDs, roles and admission policies. " +
        "It refuses a cluster on which another system has defined these kinds.",
    )
    .addOption(outputOption());
  runs(command, async () => (await import("./commands/install")).install, [
    "berth install --context my-hub",
  ]);
}

function addServe(program: Command): void {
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
    async () => (await import("./commands/serve")).serve,
    [
      "berth serve --context my-hub --port 8000",
      "berth serve --team --listen 0.0.0.0 --behind-proxy --public-url https://berth.example.com",
    ],
  );
}

function addPlan(program: Command): void {
  const command = withHubOptions(program.command("plan"))
    .summary("Show what applying files would do")
    .description("Shows what applying the files would do to the fleet. It writes nothing.")
    .addOption(filesOption().makeOptionMandatory())
    .addOption(consoleOption())
    .option("--offline", "use no hub: the files must hold the ManagedClusters too")
    .addOption(summaryOption())
    .addOption(outputOption());
  runs(command, async () => (await import("./commands/plan")).plan, [
    "berth plan -f app.yaml",
    "berth plan --offline -f clusters.yaml -f apps/ -o json --summary",
    "kustomize build overlays/prod | berth plan -f -",
  ]);
}

function addApply(program: Command): void {
  const command = withHubOptions(program.command("apply"))
    .summary("Store files on the hub, after a preview")
    .description(
      "Shows the plan, asks if on a terminal, and stores the objects on the hub. " +
        "It exits with 1 if the plan has problems, even though the objects are stored.",
    )
    .addOption(filesOption().makeOptionMandatory())
    .addOption(consoleOption());
  runs(waiting(confirming(command)), async () => (await import("./commands/change")).apply, [
    "berth apply -f app.yaml",
    "berth apply -f apps/ -n shop --yes --summary",
    "berth apply -f app.yaml --wait --timeout 30m",
    "berth apply -f app.yaml -n shop --console https://berth.example.com",
  ]);
}

function addDelete(program: Command): void {
  const command = withHubOptions(program.command("delete"))
    .summary("Remove objects from the hub, after a preview")
    .description("Shows what would leave which cluster, asks if on a terminal, and deletes.")
    .argument("[KIND/NAME...]", "a Subscription, a ManifestWork, an override, a feed or a cluster")
    .addOption(filesOption())
    .addOption(consoleOption())
    .option("--ignore-not-found", "count an object that is not there as deleted");
  runs(confirming(command), async () => (await import("./commands/change")).remove, [
    "berth delete -f app.yaml",
    "berth delete sub/hello deployment/hello -n default",
  ]);
}

function addStatus(program: Command): void {
  const command = withHubOptions(program.command("status"))
    .summary("Show the fleet, or one Subscription, ManifestWork or rollout")
    .description(
      "Shows clusters, Subscriptions, ManifestWorks, rollouts and waiting revisions, or one of them in full.",
    )
    .argument("[NAME]", `a Subscription, as ${SUBSCRIPTION_FORMS}; work/NAME; or rp/NAME`)
    .addOption(outputOption());
  runs(command, async () => (await import("./commands/status")).status, [
    "berth status",
    "berth status storefront -n shop -o json",
    "berth status work/edge-cache -n member-1",
  ]);
}

function addExport(program: Command): void {
  const command = withHubOptions(program.command("export"))
    .summary("Back the hub up, or print what users wrote")
    .description(
      "Prints all that the hub stores, Secrets included. " +
        "Given that, berth apply rebuilds the hub on an empty cluster, and writes to no workload.",
    )
    .option("--to <file>", "write to this file, which only you can read")
    .option("--written", "only what users wrote, with Secret values masked");
  runs(command, async () => (await import("./commands/export")).exportCommand, [
    "berth export --to hub-backup.yaml",
    "berth export --written > apps.yaml",
  ]);
}
