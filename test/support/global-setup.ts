import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestProject } from "vitest/node";
import { findRunningSandbox, type SandboxAccess, startSandbox } from "@/lib/sandbox/sandbox";

declare module "vitest" {
  interface ProvidedContext {
    sandboxes: SandboxAccess[];
  }
}

/** Gives each worker of the integration tests a sandbox, in which none of Berth's controllers run. */
export default async function setup(project: TestProject) {
  const shared = process.env.BERTH_TEST_SANDBOX;
  if (shared) return project.provide("sandboxes", [await borrow(shared)]);

  // One after another: ports are chosen before they are bound.
  const started = [];
  while (started.length < project.config.maxWorkers) started.push(await start());
  project.provide(
    "sandboxes",
    started.map(({ access }) => access),
  );
  return async () => void (await Promise.all(started.map(({ stop }) => stop())));
}

async function start() {
  const dir = await mkdtemp(join(tmpdir(), "berth-test-"));
  const sandbox = await startSandbox({ dir, members: 3, onProgress: console.error });
  const { kubeconfig, programs, hub, members, users } = sandbox;
  let failure: Error | undefined;
  void sandbox.failed.then((error) => (failure = error));
  async function stop() {
    await sandbox.stop();
    // The folder stays, for the log that the error names.
    if (failure) throw failure;
    await rm(dir, { recursive: true, force: true });
  }
  return { access: { kubeconfig, programs, hub, members, users }, stop };
}

async function borrow(dir: string) {
  const sandbox = await findRunningSandbox(dir);
  if (sandbox) return sandbox;
  throw new Error(
    `BERTH_TEST_SANDBOX names ${dir}, but no sandbox is ready there. ` +
      `Start one with: npx tsx test/support/run-sandbox.ts ${dir}`,
  );
}
