import { feedOf, newApp, subscription } from "./support/documents";
import { inMatrix, row } from "./support/locators";
import { expect, test } from "./support/test";

const PANEL = "/clusters/member-3/member-3?panel=labels";

test.beforeEach(({ fleet }) => fleet.awaitDepartures());

test.afterEach(({ fleet }) =>
  fleet.patchCluster("member-3", {
    metadata: { labels: { pool: null, owner: null }, annotations: { note: null } },
    spec: { taints: null },
  }),
);

test("a taint shows what it would move, and saves nothing", async ({ page, fleet }) => {
  await page.goto("/");
  await inMatrix(page, "member-1").click();
  await page.getByRole("button", { name: "Labels and taints" }).click();
  await page.getByRole("button", { name: "Add a taint", exact: true }).click();
  await page.keyboard.type("evict");
  await page
    .getByRole("group", { name: "Taint evict" })
    .getByLabel("Effect")
    .selectOption("NoExecute");
  const storefront = page.getByRole("article", { name: "shop/storefront" });
  await expect(row(storefront, "member-1")).toContainText(/Removed.*6 → 0/);
  await expect(row(storefront, "member-2")).toContainText("3 → 9");
  await expect(storefront).toContainText("2 deleted");
  await expect(page.getByRole("article", { name: "platform/logging" })).toBeHidden();
  await page.getByRole("button", { name: "Cancel" }).click();
  expect((await fleet.cluster("member-1")).spec.taints).toBeUndefined();
});

test("a saved label brings the app that was shown, and the rest of the cluster stays", async ({
  page,
  fleet,
}) => {
  const app = newApp("pooled");
  const subscribers = [{ clusterAffinity: { matchLabels: { pool: app.name } } }];
  await fleet.apply(
    app.deployment(2),
    subscription(app.name, [feedOf(app.deployment())], { subscribers }),
  );
  await fleet.patchCluster("member-3", { metadata: { annotations: { note: "no" } } });
  const before = await fleet.cluster("member-3");

  await page.goto(PANEL);
  await page.getByRole("button", { name: "Add a label" }).click();
  await page.keyboard.type("pool?");
  await expect(page.getByText("This is not a valid key")).toBeVisible();
  await expect(page.getByRole("button", { name: "Save" })).toBeDisabled();
  await page.keyboard.press("Backspace");
  await page.getByRole("group", { name: "Label pool" }).getByLabel("Value").fill(app.name);
  await expect(row(page.getByRole("article", { name: app.name }), "member-3")).toContainText(
    "0 → 2",
  );
  expect(await fleet.image("member-3", app.name)).toBe("");

  await page.getByRole("button", { name: "Apply to 1 cluster" }).click();
  await expect.poll(() => fleet.replicas(app.name, "member-3")).toEqual([2]);
  const { metadata, spec } = await fleet.cluster("member-3");
  expect(spec).toEqual(before.spec);
  expect(metadata.labels).toEqual({ ...before.metadata.labels, pool: app.name });
  expect(metadata.annotations).toMatchObject({ note: "no", "berth.dev/simulated": "kubelets" });
  expect(metadata.finalizers).toEqual(before.metadata.finalizers);
});

for (const moment of ["before", "after"]) {
  test(`someone else's edit ${moment} the preview is shown, and kept`, async ({
    page,
    fleet,
    expectFailure,
  }) => {
    expectFailure(/409/);
    const interfere = () =>
      fleet.patchCluster("member-3", { metadata: { labels: { owner: "them" } } });
    const panel = page.getByRole("dialog");
    const save = panel.getByRole("button", { name: "Save to the hub" });
    await page.goto(PANEL);
    await panel.getByRole("button", { name: "Add a taint", exact: true }).click();
    if (moment === "before") await interfere();
    await page.keyboard.type("busy");
    if (moment === "after") {
      await expect(save).toBeEnabled();
      await interfere();
      await save.click();
    }
    await expect(panel.getByRole("alert")).toContainText("someone else has edited");
    await expect(panel).toContainText("owner: them");
    await expect(panel.getByRole("button", { name: "Save" })).toBeDisabled();
    expect((await fleet.cluster("member-3")).spec.taints).toBeUndefined();

    await panel.getByRole("button", { name: "Keep both edits" }).click();
    await save.click();
    await expect(panel.getByText("Applied", { exact: true })).toBeVisible();
    expect(await fleet.cluster("member-3")).toMatchObject({
      metadata: { labels: { owner: "them" } },
      spec: { taints: [{ key: "busy", effect: "NoSchedule" }] },
    });
  });
}
