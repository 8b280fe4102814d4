import { cell, navigate, pageStatus, row } from "./support/locators";
import { expect, test } from "./support/test";

test("the overview leads from a cell to its Subscription, and from a count to its rows", async ({
  page,
}) => {
  await page.goto("/");
  await expect(page.getByText("Kubelets are simulated")).toBeVisible();
  await expect(page.getByRole("link", { name: /Approvals \d+ waiting/ })).toBeVisible();
  await expect(row(page, "shop/storefront")).toContainText("Not placed");
  const storefront = page.getByRole("link", { name: "storefront on member-1" });
  await expect(storefront).toHaveText(/Ready.*2\.4\.1.*6\/6/);
  await storefront.click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("shop/storefront");
  await page.goBack();
  await page.getByRole("link", { name: "3 ready", exact: true }).last().click();
  await expect(page).toHaveURL("/clusters?health=Ready");
  await expect(page.getByRole("rowheader")).toHaveCount(3);
});

test("a list keeps its filter, order and page across a reload", async ({ page }) => {
  await page.goto("/clusters");
  await page.getByRole("searchbox").pressSequentially("env=prod");
  await expect(page.getByRole("rowheader")).toHaveText(["member-1", "member-2"]);
  await page.getByRole("link", { name: "Name" }).click();
  await expect(page.getByRole("columnheader", { name: "Name" })).toHaveAttribute(
    "aria-sort",
    "ascending",
  );
  await page.getByRole("link", { name: "Name" }).click();
  await expect(page.getByRole("rowheader")).toHaveText(["member-2", "member-1"]);
  await page.reload();
  await expect(page.getByRole("searchbox")).toHaveValue("env=prod");
  await expect(page.getByRole("rowheader")).toHaveText(["member-2", "member-1"]);

  await page.getByRole("link", { name: "Failed" }).click();
  await page.getByRole("button", { name: "Clear filters" }).click();
  await expect(page.getByRole("searchbox")).toHaveValue("");
  await expect(page.getByRole("rowheader")).toHaveCount(3);

  await page.goto("/clusters?size=2&sort=nonsense");
  await page.getByRole("button", { name: "Next page" }).click();
  await expect(page.getByRole("rowheader")).toHaveText(["member-3"]);
  await page.reload();
  await expect(page.getByText("Page 2 of 2")).toBeVisible();
});

test("a table that came whole is filtered and sorted by its link too", async ({ page }) => {
  await page.goto("/subscriptions/shop/storefront?panel=delete&replicas.q=MEMBER-2");
  const table = page.getByRole("table", { name: "Clusters and replicas" });
  await expect(table.getByRole("rowheader")).toHaveText(["member-2"]);
  await page.getByRole("searchbox", { name: "Filter clusters" }).fill("");
  await expect(table.getByRole("rowheader")).toHaveCount(2);
  await table.getByRole("link", { name: "Cluster" }).click();
  await expect(page).toHaveURL(/replicas\.sort=cluster/);
  await page.goto(`${page.url()}&replicas.order=desc`);
  await expect(table.getByRole("rowheader")).toHaveText(["member-2", "member-1"]);
});

test("a cluster's page shows its nodes, labels and apps", async ({ page }) => {
  await page.goto("/clusters");
  await page.getByRole("link", { name: "member-3" }).click();
  await expect(pageStatus(page)).toHaveText("Ready");
  await expect(page.getByRole("table", { name: "Nodes" }).getByText("arm64")).toHaveCount(3);
  await expect(page.getByRole("table", { name: "Placed here" })).toContainText("payments/checkout");
  await expect(page.getByRole("link", { name: "env=staging" })).toBeVisible();
  await page.getByRole("link", { name: "YAML" }).click();
  await expect(page.getByRole("figure")).toContainText("kind: ManagedCluster");
});

test("a Subscription's page shows its split, exclusions and delivered objects", async ({
  page,
}) => {
  await page.goto("/subscriptions");
  await expect(row(page, "shop/storefront")).toContainText("9/9");
  await page.getByRole("link", { name: "shop/storefront" }).click();
  await expect(page.getByRole("figure", { name: /Replicas of/ }).getByRole("listitem")).toHaveText([
    /member-1.*6 replicas.*weight 2/,
    /member-2.*3 replicas.*weight 1/,
  ]);
  await expect(page.getByRole("region", { name: "Excluded clusters" })).toContainText("member-3");
  await expect(page.getByText("storefront-release waits for approval")).toBeVisible();

  const name = "Deployment shop/storefront on member-1";
  await page.getByRole("link", { name }).click();
  await expect(page.getByRole("dialog", { name })).toContainText("Delivered object");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("link", { name })).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog", { name })).toBeVisible();
  await page.reload();
  const panel = page.getByRole("dialog", { name });
  await expect(panel.getByRole("figure", { name: "Delivered object" })).toContainText("value: EUR");
  await panel.getByRole("link", { name: "Live status" }).click();
  await expect(panel.getByRole("figure", { name: "Live status" })).toContainText(
    "readyReplicas: 6",
  );
  await expect(panel.getByRole("link", { name: /prices-in-euros/ })).toBeVisible();
});

test("feeds and overrides lead to what uses them", async ({ page }) => {
  await page.goto("/feeds?q=deployment+storefront");
  await page.getByRole("rowheader").getByRole("link").click();
  await expect(page.getByRole("region", { name: "Subscriptions" })).toContainText(
    "shop/storefront",
  );
  await page.getByRole("link", { name: /prices-in-euros/ }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("member-1/prices-in-euros");
  await expect(page.getByRole("link", { name: "member-1", exact: true })).toBeVisible();
  await expect(row(page, "Revision 1")).toContainText("Released");

  await navigate(page, "Overrides");
  await expect(row(page, "storefront-release")).toContainText("Waiting");
  await page.getByRole("button", { name: /Actions for .* storefront-release/ }).click();
  await page.getByRole("menuitem", { name: "View YAML" }).click();
  await expect(page.getByRole("figure")).toContainText("overridePolicy: ApplyLater");
});

test("open pages follow the fleet without a reload", async ({ page, fleet }) => {
  await page.goto("/subscriptions");
  await expect(page.getByRole("status", { name: "Connection" })).toHaveText("Live");
  const app = await fleet.runApp("live");
  await row(page, app.name).getByRole("link").click();
  await expect(cell(page, "Deployment", app.name, "member-1")).toContainText("4/4");
  await fleet.apply(app.deployment(9));
  await expect(cell(page, "Deployment", app.name, "member-1")).toContainText("6/6");
});

test("an address that names nothing says so", async ({ page, expectFailure }) => {
  expectFailure(/404/);
  await page.goto("/subscriptions/default/nothing");
  await expect(page.getByText("Not found", { exact: true })).toBeVisible();
  await expect(page.getByRole("button", { name: "Delete" })).toBeHidden();
  await page.goto("/nowhere");
  await expect(page.getByRole("heading", { name: "No such page" })).toBeVisible();
});
