import { row } from "./support/locators";
import { expect, test } from "./support/test";

test("a deletion shows what goes where, and does nothing until it is confirmed", async ({
  page,
  fleet,
  expectFailure,
}) => {
  expectFailure(/404.*doomed/);
  const app = await fleet.runApp("doomed");
  await page.goto(app.url);
  await page.getByRole("button", { name: "Delete" }).click();
  const panel = page.getByRole("dialog", { name: `Delete Subscription default/${app.name}` });
  await expect(panel).toContainText("2 removed");
  await expect(
    panel.getByRole("group", { name: /Delete Service .* on member-1, member-2/ }),
  ).toBeVisible();
  await panel.getByRole("button", { name: "Cancel" }).click();
  await expect(panel).toBeHidden();
  expect(await fleet.image("member-1", app.name)).toBe("nginx:1.27");

  await page.goBack();
  await panel.getByRole("button", { name: "Delete from 2 clusters" }).click();
  await expect.poll(() => fleet.image("member-1", app.name)).toBe("");
  await expect.poll(() => fleet.image("member-2", app.name)).toBe("");
  await panel.getByRole("link", { name: "Back to Subscriptions" }).click();
  await expect(row(page, "shop/storefront")).toBeVisible();
  await expect(row(page, app.name)).toBeHidden();
});

test("deleting a shared or lasting object says that it stays", async ({ page }) => {
  await page.goto("/subscriptions/shop/storefront?panel=delete");
  await expect(page.getByRole("group", { name: /Leave Namespace shop/ })).toBeVisible();
});

test("a user who may not delete is told so", async ({ page, fleet }) => {
  const app = await fleet.runApp("guarded");
  await page.goto(`${app.url}?panel=delete&token=${fleet.ready.reviewerToken}`);
  await expect(page.getByRole("button", { name: "Delete from 2 clusters" })).toBeDisabled();
  await expect(page.getByRole("dialog")).toContainText(
    "You may not delete subscriptions in default.",
  );
});
