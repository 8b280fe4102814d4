import type { Command } from "commander";
import type { Exit } from "../exit";
import { outputOption, summaryOption, yesOption } from "../flags/common";

/** Each command's code is imported only when it runs, so that the light ones start fast. */
export function runs<Flags>(
  command: Command,
  load: () => Promise<(flags: Flags, args: string[]) => Promise<Exit>>,
  examples: string[],
): void {
  command.addHelpText("after", ["\nExamples:", ...examples].join("\n  "));
  command.action(async () => {
    const run = await load();
    process.exitCode = await run(command.optsWithGlobals() as Flags, command.args);
  });
}

export function confirming(command: Command): Command {
  return command.addOption(yesOption()).addOption(summaryOption()).addOption(outputOption());
}
