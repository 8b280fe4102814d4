import { dynamic, feedOf, newApp, subscription } from "./support/documents";
import { row } from "./support/locators";
import { expect, test } from "./support/test";

const REGION = "topology.kubernetes.io/region";
const LEVEL = [{ topologyKey: REGION, maxSkew: 1, whenUnsatisfiable: "DoNotSchedule" }];
const EVERYWHERE = { subscribers: [{ clusterAffinity: {} }] };

function dynamicApp(prefix: string) {
  const app = newApp(prefix);
  const placed = (rules: object, spec = {}) =>
    subscription(app.name, [feedOf(app.deployment())], { ...dynamic(rules), ...spec });
  return { ...app, placed, tab: `${app.url}?tab=placement` };
}

test("an excluded cluster leads to its verdict", async ({ page }) => {
  const verdicts = page.getByRole("table", { name: "Verdicts" });
  await page.goto("/subscriptions/shop/storefront");
  await page.getByRole("link", { name: "Why not member-3" }).click();
  await expect(verdicts.getByRole("rowheader")).toHaveText(["member-3"]);
  await expect(page.getByRole("button", { name: "Rebalance" })).toBeHidden();
});

test("the funnel, the domains and the filter narrow the verdicts, across a reload", async ({
  page,
}) => {
  const names = page.getByRole("table", { name: "Verdicts" }).getByRole("rowheader");
  await page.goto("/subscriptions/recommendations/ranker?tab=placement&size=2");
  await page.getByRole("button", { name: "Next page" }).click();
  await expect(names).toHaveText(["member-3"]);
  await page.getByRole("link", { name: "2 of 3 clusters chosen" }).click();
  await expect(names).toHaveText(["member-1", "member-2"]);
  await page.getByRole("link", { name: "Match a subscriber 2 1 dropped" }).click();
  await expect(names).toHaveText(["member-3"]);
  await page.reload();
  await expect(names).toHaveText(["member-3"]);
  await page.getByRole("link", { name: /^us-east/ }).click();
  await expect(names).toHaveText(["member-2"]);
  await page.getByRole("searchbox").fill("nowhere");
  await expect(page.getByText("No cluster fits these filters")).toBeVisible();
  await page.getByRole("button", { name: "Clear filters" }).click();
  await expect(names).toHaveText(["member-1", "member-2"]);
});

test("rules that conflict, or hold the app, leave replicas visibly unplaced", async ({
  page,
  fleet,
}) => {
  const app = dynamicApp("torn");
  const problems = page.getByRole("main").getByRole("alert");
  await fleet.apply(app.deployment(), app.placed({ minClusters: 3 }));
  await page.goto(app.tab);
  await expect(problems).toContainText("minClusters is 3, but only 2");
  await expect(page.getByText("6 of 6 replicas unplaced")).toBeVisible();
  await expect(row(page, "member-1")).toContainText("Waiting");

  await fleet.apply(app.placed({ maxClusters: 2, topologySpreadConstraints: LEVEL }, EVERYWHERE));
  await expect(problems).toContainText(/conflict: topologySpreadConstraints.*maxClusters/);
  await expect(page.getByText("4 of 6 replicas unplaced")).toBeVisible();
  await expect(page.getByRole("figure", { name: REGION })).toContainText("Unplaced 4");
});

test("a rebalance moves what it showed, and only once that is confirmed", async ({
  page,
  fleet,
  expectFailure,
}) => {
  expectFailure(/409/);
  const app = dynamicApp("lopsided");
  const replicas = () => fleet.replicas(app.name, "member-1", "member-2");
  const rules = { topologySpreadConstraints: LEVEL };
  const europe = { subscribers: [{ clusterAffinity: { matchLabels: { [REGION]: "eu-west" } } }] };
  await fleet.apply(app.deployment(8), app.placed(rules, europe));
  await expect.poll(replicas).toEqual([8, 0]);
  await fleet.apply(app.placed(rules));

  await page.goto(app.tab);
  await expect(page.getByText("Skew 8, over the required 1")).toBeVisible();
  await page.getByRole("button", { name: "Rebalance" }).click();
  const panel = page.getByRole("dialog", { name: `Rebalance Subscription default/${app.name}` });
  await expect(row(panel, "member-1")).toContainText("8 → 4");

  await fleet.apply(app.deployment(6));
  await expect.poll(replicas).toEqual([6, 0]);
  await panel.getByRole("button", { name: "Rebalance across 2 clusters" }).click();
  await expect(panel.getByRole("alert")).toContainText("Nothing was written");
  await expect(row(panel, "member-1")).toContainText("6 → 3");
  expect(await replicas()).toEqual([6, 0]);

  await panel.getByRole("button", { name: "Rebalance across 2 clusters" }).click();
  await expect.poll(replicas).toEqual([3, 3]);
  await panel.getByRole("button", { name: "Done" }).click();
  await expect(page.getByText("Skew 0, within the required 1")).toBeVisible();
  await page.getByRole("button", { name: "Rebalance" }).click();
  await expect(panel).toContainText("No replica would move");
  await expect(panel.getByRole("button", { name: "Rebalance" })).toBeDisabled();
});
