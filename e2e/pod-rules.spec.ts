import { uniqueName } from "./support/documents";
import { cell, navigate, row } from "./support/locators";
import { expect, test } from "./support/test";

test("a rule shows what it matches, and the tester what it does to a pod", async ({
  page,
  expectFailure,
}) => {
  expectFailure(/4\d\d.*pod-tests/);
  await page.goto("/");
  await navigate(page, "Nodes");
  await page.getByRole("link", { name: "Rules", exact: true }).click();
  await expect(row(page, "workload=batch")).toContainText("In force");
  await expect(row(page, "workload=batch")).toContainText("reports/renderer");
  await page.getByRole("link", { name: "batch", exact: true }).click();
  await expect(page.getByRole("dialog")).toBeVisible();
  await page.reload();
  await page.getByRole("link", { name: "Test a matching pod" }).click();

  const result = page.getByRole("list", { name: "Result" });
  await expect(result.getByRole("group", { name: "nodeSelector" })).toContainText(
    "is set by batch",
  );
  await expect(result).toContainText("1 of 4 nodes fits");
  const text = page.getByRole("textbox", { name: /A pod or a workload/ });
  await text.fill((await text.inputValue()).replace("workload", "other"));
  await expect(result).toContainText("No rule changes it.");
  await expect(result).toContainText("pools=batch:NoSchedule, which is not tolerated");
  await text.fill("kind: Pod");
  await expect(page.getByRole("alert").filter({ hasText: "Line 1" })).toContainText("apiVersion");
});

test("a rule is written to one cluster, and deleted there", async ({ page }) => {
  await page.goto("/clusters/member-1/member-1");
  await page.getByRole("button", { name: "Rule on this cluster…" }).click();
  await page.getByRole("button", { name: "Apply to member-1" }).click();
  const rules = page.getByRole("table", { name: "Pod rules" });
  await expect(row(rules, "training")).toContainText("In force");
  await rules.getByRole("link", { name: "training" }).click();
  await page.getByRole("button", { name: "Delete…" }).click();
  await page.getByRole("button", { name: "Delete from member-1" }).click();
  await expect(row(rules, "training")).toBeHidden();
});

test("why a pod waits is three clicks from the overview", async ({ page, fleet }) => {
  const name = uniqueName("huge");
  const labels = { app: name, workload: "batch" };
  const containers = [{ name, image: "web:1", resources: { requests: { cpu: "15" } } }];
  const feed = { apiVersion: "apps/v1", kind: "Deployment", namespace: "default", name };
  await fleet.apply(
    {
      apiVersion: feed.apiVersion,
      kind: feed.kind,
      metadata: { name },
      spec: {
        selector: { matchLabels: labels },
        template: { metadata: { labels }, spec: { containers } },
      },
    },
    {
      apiVersion: "apps.clusternet.io/v1alpha1",
      kind: "Subscription",
      metadata: { name },
      spec: {
        subscribers: [
          {
            clusterAffinity: { matchLabels: { "clusters.clusternet.io/cluster-name": "member-1" } },
          },
        ],
        feeds: [feed],
      },
    },
  );
  await page.goto("/");
  await page.getByRole("region", { name: "Needs attention" }).getByRole("link", { name }).click();
  await cell(page, "Deployment", name, "member-1").click();
  await page.getByRole("link", { name: "Pod trail" }).click();
  const trail = page.getByRole("list", { name: "Pod trail" });
  await expect(trail.getByRole("listitem", { name: "Subscription" })).toContainText(name);
  await expect(trail.getByRole("listitem", { name: "Rules" })).toContainText("is set by batch");
  const node = trail.getByRole("listitem", { name: "Node" });
  await expect(node).toContainText("0 of 4 nodes fit");
  await expect(node).toContainText("Has too little free cpu");
  await expect(node).toContainText("batch of pools, which has 1 node.");

  await page.goto("/clusters/member-1/member-1?tab=objects&in=reports");
  await page
    .getByRole("link", { name: /^renderer-/ })
    .first()
    .click();
  await expect(trail.getByRole("listitem", { name: "Subscription" })).toContainText(
    "reports/reports",
  );
  await expect(node).toContainText("In the assignment batch of pools");
});
