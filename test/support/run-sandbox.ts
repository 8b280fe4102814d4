// Runs a sandbox without Berth's controllers, until interrupted: run-sandbox.ts DIR [MEMBERS]
import { once } from "node:events";
import { startSandbox } from "@/lib/sandbox/sandbox";

const [dir, members = "3"] = process.argv.slice(2);
if (!dir) throw new Error("Name the folder for the sandbox's state.");

const interrupt = new AbortController();
const interrupted = once(interrupt.signal, "abort");
for (const name of ["SIGINT", "SIGTERM"]) process.on(name, () => interrupt.abort());

const sandbox = await startSandbox({
  dir,
  members: Number(members),
  signal: interrupt.signal,
  onProgress: console.error,
});
console.log(`Ready. Run tests with BERTH_TEST_SANDBOX=${dir}`);

const outcome = await Promise.race([sandbox.failed, interrupted]);
await sandbox.stop();
if (outcome instanceof Error) throw outcome;
