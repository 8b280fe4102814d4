import { navigate, reloadOnceKept, row } from "./support/locators";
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
  await reloadOnceKept(page);
  await expect(result).toContainText("No rule changes it.");
  await expect(result).toContainText("pools=batch:NoSchedule, which is not tolerated");
  await text.fill("kind: Pod");
  await expect(page.getByRole("alert").filter({ hasText: "Line 1" })).toContainText("apiVersion");
});

test("a rule is written to a cluster, and deleted there, alone or in bulk", async ({ page }) => {
  await page.goto("/clusters/member-1/member-1");
  await page.getByRole("button", { name: "Rule on this cluster…" }).click();
  await page.getByRole("button", { name: "Apply to member-1" }).click();
  const rules = page.getByRole("table", { name: "Pod rules" });
  await expect(row(rules, "training")).toContainText("In force");
  await rules.getByRole("link", { name: "training" }).click();
  await page.getByRole("button", { name: "Delete…" }).click();
  await page.getByRole("button", { name: "Delete from member-1" }).click();
  await expect(row(rules, "training")).toBeHidden();

  await page.getByRole("button", { name: "Rule on this cluster…" }).click();
  const text = page.getByRole("textbox", { name: "YAML" });
  await text.fill((await text.inputValue()).replace("name: training", "name: drafted"));
  await reloadOnceKept(page);
  await expect(text).toHaveValue(/name: drafted/);
  await page.getByRole("button", { name: "Apply to member-1" }).click();
  await expect(row(rules, "drafted")).toContainText("In force");

  // What the hub delivers has no checkbox.
  await page.goto("/nodes/rules");
  await page.getByRole("checkbox", { name: "Select drafted" }).check();
  await expect(row(page, "workload=batch").getByRole("checkbox")).toHaveCount(0);
  await page.getByRole("button", { name: "Delete…" }).click();
  await expect(page.getByRole("dialog").getByRole("rowheader")).toHaveText(["drafted on member-1"]);
  await page.getByRole("button", { name: "Delete 1 pod rule" }).click();
  await page.getByRole("button", { name: "Done" }).click();
  await expect(row(page, "workload=batch")).toBeVisible();
  await expect(row(page, "drafted")).toHaveCount(0);
});

test("a running pod's trail leads from its Subscription to its node's group", async ({ page }) => {
  const trail = page.getByRole("list", { name: "Pod trail" });
  const node = trail.getByRole("listitem", { name: "Node" });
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
