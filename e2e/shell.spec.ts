import { startRelay } from "./support/relay";
import { row, setHidden } from "./support/locators";
import { expect, test } from "./support/test";

test("the keyboard jumps, filters and lists its shortcuts", async ({ page }) => {
  await page.goto("/clusters");
  await expect(row(page, "member-1")).toBeVisible();
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog", { name: "Keyboard shortcuts" })).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toBeHidden();

  await page.keyboard.press("/");
  await page.keyboard.type("a/b?");
  await expect(page.getByRole("searchbox")).toHaveValue("a/b?");

  await page.keyboard.press("ControlOrMeta+k");
  await page.getByRole("combobox").fill("checkout");
  await expect(page.getByRole("option", { selected: true })).toContainText("Subscription");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL("/subscriptions/payments/checkout");

  // Enter does not wait for the search, and still opens what it finds.
  await page.keyboard.press("ControlOrMeta+k");
  await page.getByRole("dialog").getByRole("combobox").fill("cordon member-2");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL("/clusters/member-2/member-2?panel=cordon");
});

test("the theme follows the system until it is chosen, and is then served with the page", async ({
  page,
}) => {
  const body = page.locator("body");
  const [light, dark] = ["rgb(255, 255, 255)", "rgb(17, 18, 22)"];
  await page.emulateMedia({ colorScheme: "dark" });
  await page.goto("/");
  await expect(body).toHaveCSS("background-color", dark);
  await page.getByRole("button", { name: "Account: admin" }).click();
  await page.getByRole("menuitemradio", { name: "Light" }).click();
  await expect(body).toHaveCSS("background-color", light);
  const served = await page.reload();
  expect(await served?.text()).toContain('data-theme="light"');
  await expect(body).toHaveCSS("background-color", light);
});

test("a lost connection shows, keeps the data, and heals", async ({
  page,
  fleet,
  expectFailure,
}) => {
  expectFailure(/net::ERR_/);
  const relay = await startRelay(fleet.ready.url);
  try {
    await page.goto(`${relay.url}/subscriptions?token=${fleet.ready.token}`);
    await expect(row(page, "shop/storefront")).toBeVisible();
    relay.cut();
    await expect(page.getByText("The connection to Berth is lost")).toBeVisible();
    await expect(row(page, "shop/storefront")).toBeVisible();

    const app = await fleet.runApp("missed");
    relay.mend();
    await expect(row(page, app.name)).toContainText("Ready");
    await expect(page.getByText("The connection to Berth is lost")).toBeHidden();

    // A link waits for the connection. So do a tab and a panel, whose code has not been fetched yet.
    relay.cut();
    await expect(page.getByText("The connection to Berth is lost")).toBeVisible();
    await row(page, app.name).getByRole("rowheader").getByRole("link").click();
    relay.mend();
    await expect(page.getByRole("button", { name: "Pause…" })).toBeVisible();
    await expect(page.getByText("The connection to Berth is lost")).toBeHidden();
    relay.cut();
    await page.getByRole("link", { name: "Graph", exact: true }).click();
    await expect(page.getByText("Waiting for the connection")).toBeVisible();
    await page.getByRole("button", { name: "Pause…" }).click();
    await expect(page.getByRole("dialog")).toContainText("Waiting for the connection");
    relay.mend();
    await expect(page.getByRole("button", { name: "Pause", exact: true })).toBeEnabled();
    await page.getByRole("button", { name: "Cancel" }).click();
    await expect(page.getByRole("list", { name: "Feeds", exact: true })).toContainText(app.name);
  } finally {
    relay.close();
  }
});

test("hidden tabs give up their connections, and catch up when shown", async ({
  page,
  context,
  fleet,
}) => {
  for (let tabs = 0; tabs < 7; tabs++) {
    const tab = tabs === 0 ? page : await context.newPage();
    await tab.goto("/subscriptions");
    await expect(tab.getByRole("status", { name: "Connection" })).toHaveText("Live");
    await setHidden(tab, true);
  }
  const app = await fleet.runApp("hidden");
  await expect(row(page, app.name)).toBeHidden();
  await setHidden(page, false);
  await expect(row(page, app.name)).toBeVisible();
});

test("signing out clears the page and ends the login", async ({ page, expectFailure }) => {
  expectFailure(/401/);
  await page.goto("/");
  await page.getByRole("button", { name: "Account: admin" }).click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await expect(page.getByText("You are signed out")).toBeVisible();
  await expect(page.getByText("storefront")).toBeHidden();
  await page.getByRole("button", { name: "Sign in" }).click();
  await expect(page.getByLabel("Launch token")).toBeVisible();
});

test("a login that ends elsewhere is noticed", async ({ page, context, expectFailure }) => {
  expectFailure(/401/);
  await page.goto("/clusters");
  await expect(row(page, "member-1")).toBeVisible();
  await context.clearCookies();
  await page.keyboard.press("ControlOrMeta+k");
  await expect(page.getByText("You are signed out")).toBeVisible();
});
