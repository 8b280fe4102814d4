import { example } from "../support/documents";
import { cell, fleetMatrix, navigate, pageStatus, row } from "../support/locators";
import { expect, test } from "../support/tour";

test("Deliver an app", async ({ page, editor, fleet, tour }) => {
  const text = example("quickstart/app.yaml");
  fleet.removeAfterwards(text);
  let loads = 0;
  page.on("load", () => loads++);

  await tour.say(
    "The overview lists what needs attention, then every app on every cluster.",
    async () => {
      const matrix = fleetMatrix(page);
      await expect(matrix.getByRole("columnheader", { name: /member-/ })).toHaveCount(3);
      await expect(row(matrix, "shop/storefront")).toContainText("Ready");
    },
  );

  await tour.say(
    "An app is plain Kubernetes objects, and a Subscription that says where they go.",
    async () => {
      await navigate(page, "Editor");
      await editor.paste(text);
    },
  );

  await tour.say(
    "The preview writes nothing. Six replicas would be split two to one.",
    async () => {
      await editor.preview();
      await expect(editor.pane).toContainText("2 clusters change");
      await expect(row(editor.pane, "member-1")).toContainText("0 → 4");
      await expect(row(editor.pane, "member-2")).toContainText("0 → 2");
    },
  );

  await tour.say(
    "It has each cluster's exact objects. Clusters that get the same one share an entry.",
    async () => {
      const created = (name: string) => editor.pane.getByRole("group", { name: `Create ${name}` });
      await expect(created("Service default/hello on member-1, member-2")).toBeVisible();
      const deployment = created("Deployment default/hello on member-1");
      await deployment.getByRole("button").click();
      await expect(deployment).toContainText("replicas: 4");
      expect(await fleet.image("member-1", "hello")).toBe("");
    },
  );

  await tour.say("Apply it, and watch the clusters report back.", async () => {
    await editor.press("Apply to 2 clusters");
    await page.getByRole("link", { name: "Watch hello" }).click();
    await expect(cell(page, "Deployment", "hello", "member-1")).toContainText("Ready4/4");
    await expect(cell(page, "Deployment", "hello", "member-2")).toContainText("Ready2/2");
    await expect(pageStatus(page)).toHaveText("Ready");
  });

  await tour.say("It runs on two clusters, and the page says why the third has none.", async () => {
    await expect(page.getByRole("region", { name: "Excluded clusters" })).toContainText("ap-south");
    expect(await fleet.deployed("member-1", "hello", ".status.readyReplicas")).toBe("4");
    expect(await fleet.deployed("member-2", "hello", ".status.readyReplicas")).toBe("2");
    expect(await fleet.image("member-3", "hello")).toBe("");
    expect(await fleet.kubectl("member-2", "get", "services", "-o", "name")).toContain("hello");
  });

  await tour.say("If you prefer a form to YAML, it shows the placement as you type.", async () => {
    await page.getByRole("link", { name: "Open as form" }).click();
    await page
      .getByRole("group", { name: "Subscriber 1", exact: true })
      .getByLabel("Weight")
      .fill("5");
    await expect(page.getByRole("region", { name: "Result" })).toContainText("gives it 5 of the 6");
    await tour.picture("form");
  });

  expect(loads, "page loads").toBe(0);
});
