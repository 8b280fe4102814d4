import { navigate, pageStatus, review, row, setHidden } from "./support/locators";
import { expect, test } from "./support/test";

test("a rejected revision keeps its reason, and never ships", async ({ page, fleet }) => {
  const app = await fleet.runApp("rejected");
  await fleet.apply(app.release("nginx:broken"));
  await review(page, app.name);
  await page.getByRole("button", { name: "Reject…" }).click();
  await expect(page.getByRole("button", { name: "Reject revision" })).toBeDisabled();
  await page.getByLabel("Reason").fill("Not <b>today</b>");
  await page.getByRole("button", { name: "Reject revision" }).click();
  await expect(pageStatus(page)).toHaveText("Rejected");
  await expect(page.getByText("Not <b>today</b>")).toBeVisible();
  await navigate(page, "Approvals");
  await expect(row(page, "storefront-release")).toBeVisible();
  await expect(row(page, app.name)).toBeHidden();

  // An update of the feed would have taken a waiting revision along.
  await fleet.apply(app.deployment(9));
  await expect.poll(() => fleet.deployed("member-1", app.name, ".spec.replicas")).toBe("6");
  expect(await fleet.image("member-1", app.name)).toBe("nginx:1.27");
});

for (const listening of [true, false]) {
  const how = listening ? "as it happens" : "when the server refuses the approval";
  test(`an impact that changes must be read again, ${how}`, async ({
    page,
    fleet,
    expectFailure,
  }) => {
    const app = await fleet.runApp("moving");
    await fleet.apply(app.release("nginx:1.28"));
    await page.goto("/approvals");
    await expect(row(page, app.name)).toBeVisible();
    await setHidden(page, !listening);
    await review(page, app.name);

    await fleet.apply(app.pin("member-2", "nginx:pinned"));
    await expect.poll(() => fleet.image("member-2", app.name)).toBe("nginx:pinned");
    if (!listening) {
      expectFailure(/409/);
      await page.getByRole("button", { name: "Approve for 2 clusters" }).click();
    }
    await expect(page.getByText("has changed since you opened this")).toBeVisible();
    const approve = page.getByRole("button", { name: "Approve for 1 cluster" });
    await expect(approve).toBeDisabled();
    expect(await fleet.image("member-1", app.name)).toBe("nginx:1.27");

    await page.getByRole("button", { name: "I have read the new diffs" }).click();
    await approve.click();
    await expect.poll(() => fleet.image("member-1", app.name)).toBe("nginx:1.28");
  });
}

test("a revision that was edited again leads to the newest", async ({ page, fleet }) => {
  const app = await fleet.runApp("edited");
  await fleet.apply(app.release("nginx:1.28"));
  await review(page, app.name);
  await fleet.apply(app.release("nginx:1.29"));
  await expect(pageStatus(page)).toHaveText("Superseded");
  await expect(page.getByRole("button", { name: /^Approve/ })).toBeHidden();
  await page.getByRole("link", { name: "See the newest revision" }).click();
  await expect(page.getByRole("region", { name: "What approving does" })).toContainText(
    "nginx:1.29",
  );
});
