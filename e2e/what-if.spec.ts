import type { Page } from "@playwright/test";
import { navigate, row } from "./support/locators";
import { expect, test } from "./support/test";

const moves = (page: Page, app: string) =>
  page.getByRole("article", { name: `Subscription ${app}` });

async function suppose(page: Page, event: string, answers: Record<string, string>) {
  await page.getByLabel("What happens").selectOption({ label: event });
  for (const [label, text] of Object.entries(answers)) {
    await page
      .getByRole("form")
      .getByLabel(new RegExp(`^${label}`))
      .fill(text);
  }
  await page.getByRole("button", { name: "Suppose" }).click();
}

test("a lost cluster's replicas move, on the page and nowhere else", async ({ page, fleet }) => {
  const before = await fleet.cluster("member-2");
  await page.goto("/clusters/member-2/member-2");
  await page.getByRole("link", { name: "What if it is lost?" }).click();
  const storefront = moves(page, "shop/storefront");
  await expect(row(storefront, "member-2")).toContainText(/The cluster is lost.*3 → 0/);
  await expect(row(storefront, "member-1")).toContainText("6 → 9");
  await expect(page.getByText("left in place")).toBeHidden();
  await expect(page.getByText("Nothing here is written")).toBeVisible();

  expect((await fleet.cluster("member-2")).metadata.generation).toBe(before.metadata.generation);
  const replicas = [
    "get",
    "deployment",
    "storefront",
    "-n",
    "shop",
    "-o=jsonpath={.spec.replicas}",
  ];
  expect(await fleet.kubectl("member-1", ...replicas)).toBe("6");
});

test("what no longer fits comes first, and a supposition can be changed", async ({ page }) => {
  await page.goto("/subscriptions/recommendations/ranker?tab=placement");
  await page.getByRole("link", { name: "What if it grows?" }).click();
  await expect(page.getByText("recommendations/ranker is scaled to 20")).toBeVisible();
  await expect(page.getByText("Nothing would stop fitting")).toBeVisible();
  await page.getByRole("button", { name: "Change" }).click();
  await suppose(page, "A workload is scaled", { Replicas: "500" });
  await expect(page.getByRole("main").getByRole("alert")).toContainText(
    /no longer fit.*of the 500 replicas.*cpu ran out/,
  );
});

test("suppositions add up, and survive as a link", async ({ page }) => {
  await page.goto("/");
  await navigate(page, "What if");
  await page.getByRole("link", { name: "What if the region eu-west is lost?" }).click();
  await expect(row(moves(page, "shop/storefront"), "member-2")).toContainText("3 → 9");
  await expect(page.locator("datalist option[value=member-3]")).toBeAttached();
  await suppose(page, "A twin of a cluster joins", { Cluster: "member-2", Name: "spare" });
  await suppose(page, "A cluster is tainted", { Cluster: "member-2", Key: "repairs" });
  await suppose(page, "A cluster is relabelled", {
    Cluster: "member-3",
    Key: "env",
    Value: "prod",
  });
  await expect(page.getByText("member-3 gets the label env=prod")).toBeVisible();

  await page.reload();
  await expect(row(moves(page, "shop/storefront"), "spare")).toContainText("0 → 9");
  await expect(row(moves(page, "search/search"), "member-3")).toContainText("Added");
  await page
    .getByRole("listitem")
    .filter({ hasText: "repairs" })
    .getByRole("button", { name: "Remove" })
    .click();
  await expect(row(moves(page, "shop/storefront"), "spare")).toContainText("0 → 4");
});

test("a link that names nothing, or makes no sense, says so", async ({ page, expectFailure }) => {
  expectFailure(/400/);
  await page.goto("/what-if?if=remove+<b>atlantis</b>&if=explode");
  await expect(page.getByText("No cluster is named <b>atlantis</b>.")).toBeVisible();
  await expect(page.getByRole("status").filter({ hasText: "left out" })).toContainText("explode");
});
