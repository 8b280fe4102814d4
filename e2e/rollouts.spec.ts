import { attention, navigate, pageStatus, row } from "./support/locators";
import { expect, test } from "./support/test";

test("a gated rollout is followed, paused and approved, and then rolled back", async ({
  page,
  editor,
  fleet,
}) => {
  const app = await fleet.runApp("staged");
  await fleet.apply(app.staged());

  await page.goto("/editor");
  await editor.paste(JSON.stringify(app.deployment(6, "nginx:1.28")));
  await editor.preview();
  await expect(editor.pane.getByRole("listitem", { name: "canary" })).toContainText(
    "Changes member-2",
  );
  await expect(editor.pane.getByRole("listitem", { name: "rest" })).toContainText("needs approval");
  await page.getByRole("button", { name: "Apply to 2 clusters" }).click();
  await expect(page.getByRole("link", { name: "Follow the rollout" })).toBeVisible();

  await page.goto("/");
  const waiting = attention(page, "A rollout waits for approval");
  await waiting.getByRole("link", { name: app.name }).click();
  await expect(page.getByRole("listitem", { name: "canary" })).toContainText("Passed");
  await expect(row(page, "member-1")).toContainText("waits for an approval");
  await expect(page.getByRole("region", { name: "What changes" })).toContainText("nginx:1.28");
  expect(await fleet.images(app.name)).toEqual(["nginx:1.27", "nginx:1.28"]);

  await page.getByRole("button", { name: "Pause" }).click();
  await expect(pageStatus(page)).toHaveText("Paused");
  // It acts without asking, so the palette offers it only for its whole name.
  await expect(page.getByRole("button", { name: "Resume" })).toBeEnabled();
  await page.keyboard.press("ControlOrMeta+k");
  const palette = page.getByRole("dialog");
  await expect(palette.getByRole("option", { name: "Delete", exact: true })).toBeVisible();
  await expect(palette.getByRole("option", { name: "Resume" })).toHaveCount(0);
  await palette.getByRole("combobox").fill("resume");
  await palette.getByRole("option", { name: "Resume", exact: true }).click();
  await expect(page.getByRole("button", { name: "Pause" })).toBeVisible();

  // In bulk, an order goes only to those that can take it.
  await page.goto(`/rollouts?q=${app.name}&bulk=resume&of=all`);
  await expect(page.getByRole("table", { name: "Left as they are" })).toContainText(
    "It is awaiting approval.",
  );
  await page.getByRole("button", { name: "Cancel" }).click();
  await page.getByRole("checkbox", { name: app.name }).check();

  await page.getByRole("button", { name: "Pause…" }).click();
  const joint = page.getByRole("dialog", { name: "Pause rollouts" });
  await expect(row(joint, app.name)).toContainText("Revision 2 stops at the stage rest");

  await joint.getByRole("button", { name: "Pause 1 rollout" }).click();
  await joint.getByRole("button", { name: "Done" }).click();
  await expect(row(page.getByRole("table", { name: "Rollouts" }), app.name)).toContainText(
    "Paused",
  );
  await page.goto(`/rollouts?phase=Paused&q=${app.name}&bulk=resume&of=all`);
  await page.getByRole("button", { name: "Resume 1 rollout" }).click();
  await page.getByRole("button", { name: "Done" }).click();

  await navigate(page, "Approvals");
  await row(page, app.name).getByRole("link", { name: "Review" }).click();
  await page.getByRole("button", { name: "Approve revision 2 for rest" }).click();
  await expect(pageStatus(page)).toHaveText("Completed");
  expect(await fleet.images(app.name)).toEqual(["nginx:1.28", "nginx:1.28"]);

  await fleet.apply(app.deployment(6, "nginx:1.29-crash"));
  await expect(pageStatus(page)).toHaveText("Halted");
  await expect(row(page, "member-2")).toContainText("CrashLoopBackOff");
  await page.getByRole("button", { name: "Roll back to 2…" }).click();
  await page.getByRole("button", { name: "Roll back 1 cluster" }).click();
  await page.getByRole("button", { name: "Done" }).click();
  await expect(pageStatus(page)).toHaveText("Completed");
  expect(await fleet.images(app.name)).toEqual(["nginx:1.28", "nginx:1.28"]);

  await page.goto(`${app.url}?tab=revisions`);
  await expect(row(page, "Revision 4")).toContainText("Rollback to 2");
  await page.getByLabel("From").selectOption("1");
  await page.reload();
  await expect(page.getByRole("region", { name: "Compare" })).toContainText("nginx:1.27");
});
