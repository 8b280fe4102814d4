import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestProject } from "vitest/node";
import { findRunningSandbox, type SandboxAccess, startSandbox } from "@/lib/sandbox/sandbox";

declare module "vitest" {
  interface ProvidedContext {
    sandbox: SandboxAccess;
  }
}

/** Gives all integration tests one sandbox, in which none of Berth's controllers run. */
export default async function setup(project: TestProject) {
  const shared = process.env.BERTH_TEST_SANDBOX;
  if (shared) return project.provide("sandbox", await borrow(shared));

  const dir = await mkdtemp(join(tmpdir(), "berth-test-"));
  const sandbox = await startSandbox({ dir, members: 3, onProgress: console.error });
  const { kubeconfig, programs, hub, members, users } = sandbox;
  project.provide("sandbox", { kubeconfig, programs, hub, members, users });

  let failure: Error | undefined;
  void sandbox.failed.then((error) => (failure = error));
  return async () => {
    await sandbox.stop();
    // The folder stays, for the log that the error names.
    if (failure) throw failure;
    await rm(dir, { recursive: true, force: true });
  };
}

async function borrow(dir: string) {
  const sandbox = await findRunningSandbox(dir);
  if (sandbox) return sandbox;
  throw new Error(
    `BERTH_TEST_SANDBOX names ${dir}, but no sandbox is ready there. ` +
      `Start one with: npx tsx test/support/run-sandbox.ts ${dir}`,
  );
}
