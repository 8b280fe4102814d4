import { uniqueName } from "./support/documents";
import { expect, test } from "./support/test";

test("the fleet's groups lead to a map of nodes", async ({ page }) => {
  await page.goto("/");
  await page.getByRole("link", { name: "Nodes", exact: true }).click();
  const row = page.getByRole("row", { name: /pools.*member-1/ });
  await expect(row).toContainText("1 of 1");
  await row.getByRole("link", { name: "pools" }).click();
  const general = page.getByRole("region", { name: "general" });
  await expect(general.getByRole("listitem")).toHaveCount(3);
  await expect(general.getByRole("listitem").first()).toContainText(/% full.*Use/);
  await expect(page.getByRole("region", { name: "batch" })).toContainText("Taint NoSchedule");
  await expect(page.getByRole("link", { name: "Edit", exact: true })).toHaveAttribute(
    "href",
    /NodeAssignmentGroup/,
  );
});

test("a group is previewed, written to one cluster and deleted from it", async ({
  page,
  fleet,
  expectFailure,
}) => {
  expectFailure(/policies\/previews|groups\//);
  const name = uniqueName("roles");
  const labelled = () =>
    fleet.kubectl(
      "member-2",
      "get",
      "nodes",
      "-l",
      `nag.assignments.kube-valet.io/${name}`,
      "-o",
      "name",
    );
  await page.goto("/clusters/member-2/member-2");
  await page.getByRole("button", { name: "Group on this cluster…" }).click();
  const panel = page.getByRole("dialog");
  const write = (fields: string) =>
    panel
      .getByLabel("YAML")
      .fill(
        `apiVersion: assignments.kube-valet.io/v1alpha1\nkind: NodeAssignmentGroup\nmetadata: { name: ${name} }\nspec:\n  assignments: [{ name: edge, ${fields} }]\n`,
      );

  await write("numDesird: 1");
  await expect(panel.getByRole("alert")).toContainText(/Line 5: Unknown field "numDesird"/);
  await write("numDesired: 6, mode: LabelAndTaint, taintEffect: NoExecute");
  await expect(panel.getByRole("alert")).toContainText(
    /evicts \d+ running pods.*shop\/storefront-/,
  );
  await write("numDesired: 1");
  await expect(panel.getByRole("table").getByRole("row")).toHaveCount(2);
  expect(await labelled()).toBe("");
  await panel.getByRole("button", { name: "Apply to member-2" }).click();
  await expect.poll(labelled).toMatch(/^node\/\S+$/);

  await page.getByRole("link", { name }).click();
  await page.getByRole("button", { name: "Delete…" }).click();
  await expect(panel.getByRole("row", { name: /edge none/ })).toBeVisible();
  await panel.getByRole("button", { name: "Delete from member-2" }).click();
  await expect(page.getByText("Not found", { exact: true })).toBeVisible();
  expect(await labelled()).toBe("");
});
