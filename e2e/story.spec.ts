import { newApp, yaml } from "./support/documents";
import { cell, navigate, pageStatus, row } from "./support/locators";
import { expect, test } from "./support/test";

test("delivers an app from the editor, then changes it through an approval", async ({
  page,
  editor,
  fleet,
}) => {
  const app = newApp("story");
  const release = yaml(app.release("nginx:1.28"));
  fleet.removeAfterwards(app.text);
  fleet.removeAfterwards(release);
  let loads = 0;
  page.on("load", () => loads++);

  await test.step("the overview shows three members and the demo's apps", async () => {
    await page.goto("/");
    const matrix = page.getByRole("table", { name: "Subscriptions by cluster" });
    await expect(matrix.getByRole("columnheader", { name: /member-/ })).toHaveCount(3);
    await expect(row(matrix, "shop/storefront")).toContainText("Ready");
  });

  await test.step("the preview gives each cluster's replicas and exact objects", async () => {
    await navigate(page, "Editor");
    await editor.paste(app.text);
    await editor.preview();
    await expect(editor.pane).toContainText("2 clusters change");
    await expect(row(editor.pane, "member-1")).toContainText("0 → 4");
    await expect(row(editor.pane, "member-2")).toContainText("0 → 2");
    const name = `Create Deployment default/${app.name} on member-1`;
    const object = editor.pane.getByRole("group", { name });
    await object.getByRole("button").click();
    await expect(object).toContainText("replicas: 4");
    await expect(
      editor.pane.getByRole("group", { name: /Create Service .* on member-1, member-2/ }),
    ).toBeVisible();
    expect(await fleet.image("member-1", app.name)).toBe("");
  });

  await test.step("applying it turns the statuses ready", async () => {
    await editor.press("Apply to 2 clusters");
    await page.getByRole("link", { name: `Watch ${app.name}` }).click();
    await expect(cell(page, "Deployment", app.name, "member-1")).toContainText("Ready4/4");
    await expect(cell(page, "Deployment", app.name, "member-2")).toContainText("Ready2/2");
    await expect(pageStatus(page)).toHaveText("Ready");
    expect(await fleet.deployed("member-1", app.name, ".status.readyReplicas")).toBe("4");
    expect(await fleet.deployed("member-2", app.name, ".status.readyReplicas")).toBe("2");
    expect(await fleet.image("member-3", app.name)).toBe("");
    expect(await fleet.kubectl("member-2", "get", "services", "-o", "name")).toContain(app.name);
  });

  await test.step("an ApplyLater Globalization waits", async () => {
    await navigate(page, "Editor");
    await editor.paste(release);
    await editor.preview();
    await expect(editor.pane).toContainText(`Globalization ${app.name} will wait for approval`);
    await editor.press("Submit for approval");
    await expect(editor.pane.getByRole("link", { name: "Review" })).toBeVisible();
    await navigate(page, "Approvals");
    await expect(row(page, app.name)).toContainText("2 clusters");
    expect(await fleet.image("member-1", app.name)).toBe("nginx:1.27");
  });

  await test.step("approving its diff changes the members", async () => {
    await row(page, app.name).getByRole("link", { name: "Review" }).click();
    const diff = page.getByRole("group", { name: /Update Deployment .* on member-1, member-2/ });
    await expect(diff.getByRole("deletion")).toContainText("image: nginx:1.27");
    await expect(diff.getByRole("insertion")).toContainText("image: nginx:1.28");
    await page.getByRole("button", { name: "Approve for 2 clusters" }).click();
    await expect(pageStatus(page)).toHaveText("Released");
    await expect.poll(() => fleet.image("member-1", app.name)).toBe("nginx:1.28");
    await expect.poll(() => fleet.image("member-2", app.name)).toBe("nginx:1.28");
    await page.getByRole("link", { name: `Watch ${app.name}` }).click();
    await expect(cell(page, "Deployment", app.name, "member-1")).toContainText("nginx:1.28");
  });

  expect(loads, "page loads").toBe(1);
});
