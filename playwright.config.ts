import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "e2e",
  globalSetup: "./e2e/support/global-setup.ts",
  // All tests share one real fleet, and some disturb it.
  workers: 1,
  retries: 0,
  forbidOnly: Boolean(process.env.CI),
  timeout: 240_000,
  expect: { timeout: 60_000 },
  reporter: "list",
  projects: [
    { name: "console", testIgnore: "tours/*" },
    // Last, since one of them takes a member away.
    { name: "tours", testMatch: "tours/*" },
    ...(process.env.BERTH_TOUR_IMAGES ? [{ name: "pictures", testMatch: "*.picture.ts" }] : []),
  ],
  use: {
    headless: !process.env.BERTH_TOUR_WINDOW,
    viewport: { width: 1440, height: 900 },
    actionTimeout: 60_000,
    permissions: ["clipboard-read", "clipboard-write"],
    screenshot: "only-on-failure",
    launchOptions: {
      // The global set-up finds it, before the workers read this file again.
      executablePath: process.env.BERTH_E2E_CHROMIUM || undefined,
      args: ["--disable-quic", "--disable-gpu"],
    },
  },
});
