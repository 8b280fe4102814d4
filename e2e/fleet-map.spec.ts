import { expect, test } from "./support/test";

test("the map groups and colours by the URL, moves by arrows, and leads from a count to its rows", async ({
  page,
}) => {
  await page.goto("/clusters");
  await page.getByRole("link", { name: "Map", exact: true }).click();
  await page.getByLabel("Group by").selectOption("env");
  await page.getByRole("link", { name: "Revision", exact: true }).click();
  await page.getByRole("combobox", { name: /^Of/ }).selectOption("shop/storefront");
  await expect(page).toHaveURL(/app=shop/);
  await page.reload();

  const tiles = page.getByRole("toolbar", { name: "prod", exact: true }).getByRole("link");
  await expect(tiles.first()).toHaveAccessibleName(/member-[12]: Revision \d+/);
  await expect(tiles.last()).toHaveAccessibleName(/member-[12]: Revision \d+/);
  await tiles.first().focus();
  await page.keyboard.press("ArrowRight");
  await expect(tiles.last()).toBeFocused();
  await expect(tiles.first()).toHaveAttribute("tabindex", "-1");
  await expect(page.getByRole("tooltip")).toContainText(/member-[12].*CPU/);

  await page.getByRole("link", { name: "1 in staging: Not placed" }).click();
  await expect(page.getByRole("rowheader")).toHaveText(["member-3"]);
});
