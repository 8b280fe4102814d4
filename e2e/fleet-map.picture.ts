import { Fleet } from "./support/fleet";
import { startSandbox } from "./support/sandbox";
import { test as base, expect } from "./support/tour";

// The tours' three members make no map, so this picture has a fleet of its own.
const test = base.extend({
  fleet: [
    // eslint-disable-next-line no-empty-pattern
    async ({}, use) => {
      const sandbox = await startSandbox("--simulate", "200");
      await use(new Fleet(sandbox.dir));
      await sandbox.stop();
    },
    { scope: "test" },
  ],
});

test("The map of a large fleet", async ({ page, tour }) => {
  await page.goto("/clusters/map?colour=load");
  await expect(page.getByRole("link", { name: /^sim-0200/ })).toBeVisible();
  await tour.picture("fleet-map");
});
