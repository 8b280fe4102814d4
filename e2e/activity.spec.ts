import { readFile } from "node:fs/promises";
import { navigate, row } from "./support/locators";
import { expect, test } from "./support/test";

test("the log names who did what, and is filtered and exported", async ({ page, fleet }) => {
  const app = await fleet.runApp("logged");
  await page.goto("/");
  await navigate(page, "Activity");
  await page.getByRole("searchbox").fill(`subscription ${app.name}`);
  await expect(row(page, `Subscription default/${app.name}`)).toHaveText(/admin.*Applied/);

  await fleet.kubectl("hub", "annotate", "subscription", app.name, "berth.dev/paused=true");
  await expect(page.getByRole("row", { name: /Not recorded Paused/ })).toBeVisible();
  await fleet.kubectl("hub", "annotate", "subscription", app.name, "berth.dev/paused-");
  await page.getByRole("combobox", { name: "User" }).selectOption("admin");
  await page.reload();
  await expect(page.getByText("1 action", { exact: true })).toBeVisible();

  await page.getByRole("button", { name: "Export" }).click();
  const saving = page.waitForEvent("download");
  await page.getByRole("menuitem", { name: /CSV/ }).click();
  const lines = (await readFile(await (await saving).path(), "utf8")).trim().split("\n");
  expect(lines.slice(1)).toEqual([
    expect.stringContaining(`admin,Applied,Subscription,default,${app.name}`),
  ]);

  await page.getByRole("combobox", { name: "Action" }).selectOption("Rolled back");
  await page.getByRole("button", { name: "Clear filters" }).click();
  await expect(page.getByRole("combobox", { name: "User" })).toHaveValue("");
});
