import { Command } from "commander";
import { hubOptions } from "../flags/common";
import { packageVersion } from "../package";
import { addAgent, addJoin, addLeave } from "./clusters";
import { addApply, addDelete, addPause, addPlan, addResume, addStatus } from "./fleet";
import { addExport, addInstall, addSandbox, addServe } from "./hub";
import { addMaintenance } from "./maintenance";
import { addApprove, addHistory, addPolicy, addReject, addRestore } from "./overrides";
import { addExplain, addRebalance, addWhatIf } from "./placement";
import { addAbort, addRevisions, addRollback, addSkip } from "./rollouts";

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
