import { defineConfig } from "vitest/config";

export const shared = {
  root: import.meta.dirname,
  resolve: { alias: { "@": import.meta.dirname } },
  // Real servers on a busy machine are slow. A passing test never waits this long.
  test: {
    expect: { poll: { timeout: 60_000, interval: 100 } },
    testTimeout: 120_000,
    // Loading the same modules again for each file took longer than most of the tests.
    isolate: false,
    // A server that a test starts takes the Lease of one that was killed, without waiting for it.
    env: { BERTH_REPLICA: "test" },
  },
};

const FAULTS = "test/faults.test.ts";

/** Tests on real servers mostly wait, so two files run at once, each on a sandbox of its own. */
const onServers = {
  maxWorkers: process.env.BERTH_TEST_SANDBOX ? 1 : 2,
  sequence: { groupOrder: 1 },
};

export const integration = {
  name: "integration",
  include: ["test/**/*.test.ts"],
  exclude: [FAULTS],
  globalSetup: "test/support/global-setup.ts",
  setupFiles: "test/support/patience.ts",
  ...onServers,
  testTimeout: 240_000,
  hookTimeout: 240_000,
};

export default defineConfig({
  ...shared,
  test: {
    ...shared.test,
    projects: [
      { extends: true, test: { name: "unit", include: ["lib/**/*.test.ts"] } },
      { extends: true, test: integration },
      { extends: true, test: { name: "faults", include: [FAULTS], ...onServers } },
    ],
  },
});
