import { CommanderError } from "commander";
import { EXIT } from "./exit";
import { createProgram } from "./program/program";

/** A bare `berth` is the sandbox, also with the sandbox's flags: `npm start -- --port 8000`. */
function withDefaultCommand(args: string[]): string[] {
  const isBare = /^($|--(dir|port|members|simulate|empty|dev|failover)\b)/.test(args[0] ?? "");
  return isBare ? ["sandbox", ...args] : args;
}

// A reader that leaves early, such as `head`, must not stop a change halfway.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE" && error.code !== "EIO") throw error;
  });
}

try {
  await createProgram().parseAsync(withDefaultCommand(process.argv.slice(2)), { from: "user" });
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.unreadable;
  } else {
    const { reportFailure } = await import("./failure");
    process.exitCode = reportFailure(error);
  }
}
