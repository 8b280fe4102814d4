import { navigate, pageStatus, review, row, setHidden } from "./support/locators";
import { expect, test } from "./support/test";

const OLD = "nginx:1.27";
const NEW = "nginx:1.28";

test("a revision is approved on a phone, for one cluster and then for the rest", async ({
  page,
  fleet,
}) => {
  const app = await fleet.runApp("canary");
  await fleet.apply(app.release(NEW));
  await page.setViewportSize({ width: 375, height: 740 });
  await page.goto("/");
  await expect(page.getByRole("status", { name: "Connection" })).toHaveText("Live");
  await page.getByRole("button", { name: /^Pages/ }).click();
  await navigate(page, "Approvals");
  await expect(page).toHaveURL("/approvals");
  await expect(row(page, app.name)).toContainText(/2 clusters.*Pods restart.*admin/);
  await review(page, app.name);
  const approve = page.getByRole("button", { name: "Approve for 2 clusters" });
  await expect(approve).toBeInViewport({ ratio: 1 });
  await expect(page.getByRole("group", { name: /Update Deployment/ })).toContainText(
    "Pods restart",
  );
  await expect(page.getByRole("region", { name: "Findings" })).toContainText("No findings");
  await page.getByRole("button", { name: "Choose clusters…" }).click();
  await page.getByRole("checkbox", { name: "member-2" }).check();
  await page.getByRole("dialog").getByRole("button", { name: "Approve for 1 cluster" }).click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await expect.poll(() => fleet.images(app.name)).toEqual([OLD, NEW]);
  await expect(page.getByRole("main")).toContainText(/Runs on\s*member-2\s*Waits on\s*member-1/);

  await page.getByRole("button", { name: "Approve for 1 cluster" }).click();
  await expect(pageStatus(page)).toHaveText("Released");
  await expect.poll(() => fleet.images(app.name)).toEqual([NEW, NEW]);
});

test("findings name a result that a member would refuse", async ({ page, fleet }) => {
  const app = await fleet.runApp("refused");
  await fleet.apply(app.release(""));
  await review(page, app.name);
  await expect(page.getByRole("region", { name: "Findings" })).toContainText(/image.*Required/);
});

test("several revisions are decided at once, by keyboard alone", async ({ page, fleet }) => {
  const apps = await Promise.all([1, 2, 3].map(() => fleet.runApp("several")));
  for (const app of apps) await fleet.apply(app.release(NEW));
  await page.goto("/approvals?q=several");
  await expect(row(page, "several")).toHaveCount(3);
  const names = await page.getByRole("rowheader").allInnerTexts();
  const [first, second, third] = names.map((text) => /several-\w+/.exec(text)![0]);

  for (const key of "jxjjxkxxa") await page.keyboard.press(key);
  const panel = page.getByRole("dialog", { name: "Decide on 2 revisions" });
  await expect(panel.getByRole("article")).toHaveCount(2);
  await page.keyboard.press("a");
  await expect(panel.getByRole("button", { name: "Approve for 2 clusters" })).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(page.getByText("Approved 2 revisions.")).toBeVisible();
  for (const name of [first, third])
    await expect.poll(() => fleet.images(name)).toEqual([NEW, NEW]);

  await expect(row(page, "several")).toHaveCount(1);
  for (const key of "jr") await page.keyboard.press(key);
  await expect(page.getByText("Where it already runs, it stays")).toBeVisible();
  await expect(page.getByLabel("Reason")).toBeFocused();
  await page.keyboard.type("Ask again in a year");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(page.getByText("Rejected 1 revision.")).toBeVisible();
  await page.getByRole("link", { name: "History" }).click();
  await expect(row(page, second)).toContainText("Rejected: Ask again in a year");
  expect(await fleet.images(second)).toEqual([OLD, OLD]);
});

test("a stale approval fails, and shows the new revision", async ({
  page,
  fleet,
  expectFailure,
}) => {
  const app = await fleet.runApp("stale");
  await fleet.apply(app.release(NEW));
  await review(page, app.name);
  await expect(page.getByText("No findings")).toBeVisible();
  await setHidden(page, true);
  await fleet.apply(app.release("nginx:1.29"));
  expectFailure(/409/);
  await page.getByRole("button", { name: "Approve for 2 clusters" }).click();
  await expect(page.getByRole("alert").filter({ hasText: "Nothing was decided" })).toContainText(
    "has been edited since",
  );
  await expect(
    page.getByRole("region", { name: "Edited since" }).getByRole("insertion"),
  ).toContainText("nginx:1.29");
  expect(await fleet.images(app.name)).toEqual([OLD, OLD]);
});

test.describe("the policy Required", () => {
  test.afterEach(({ fleet }) =>
    fleet.kubectl(
      "hub",
      "patch",
      "hub",
      "hub",
      "--type=merge",
      "-p",
      '{"spec":{"approvalPolicy":"OnUpdate"}}',
    ),
  );

  test("holds ApplyNow until somebody else approves", async ({ page, fleet }) => {
    const app = await fleet.runApp("required");
    await page.goto("/approvals");
    await page.getByRole("button", { name: "Policy: OnUpdate" }).click();
    await expect(page.getByRole("dialog")).toContainText("somebody other than its author");
    await page.getByRole("button", { name: "Switch to Required" }).click();
    await expect(page.getByRole("button", { name: "Policy: Required" })).toBeVisible();

    await fleet.apply(app.pin("member-1", NEW));
    await expect(row(page, app.name)).toContainText("Needs another approver");
    await row(page, app.name).getByRole("link", { name: "Review" }).click();
    const approve = page.getByRole("button", { name: "Approve for 1 cluster" });
    await expect(approve).toBeDisabled();
    await expect(page.getByText("is your own")).toBeVisible();
    expect(await fleet.images(app.name)).toEqual([OLD, OLD]);

    await page.request.get(`/?token=${fleet.ready.reviewerToken}`);
    await page.reload();
    await approve.click();
    await expect.poll(() => fleet.images(app.name)).toEqual([NEW, OLD]);

    await navigate(page, "Approvals");
    await expect(page.getByRole("button", { name: "Policy: Required" })).toBeDisabled();
  });
});

test("history restores an earlier revision, after a preview", async ({ page, fleet }) => {
  const app = await fleet.runApp("restored");
  for (const image of [NEW, "nginx:1.29"]) {
    await fleet.apply(app.pin("member-1", image));
    await expect.poll(() => fleet.images(app.name)).toEqual([image, OLD]);
  }
  await page.goto(`/approvals?tab=history&q=${app.name}`);
  await expect(row(page, app.name)).toHaveText([
    /Revision 2.*ApplyNow.*admin/,
    /Revision 1.*Restore/,
  ]);
  await row(page, "Revision 1").getByRole("link", { name: app.name }).click();
  await expect(row(page.getByRole("table", { name: "Revisions" }), "Revision 1")).toContainText(
    "Restore",
  );
  await page.getByRole("link", { name: "History" }).click();
  const history = page.getByRole("table", { name: "History" });
  await history.getByRole("button", { name: "Restore revision 1" }).click();
  await page.reload();
  const panel = page.getByRole("dialog", { name: "Restore revision 1" });
  await expect(panel.getByRole("insertion")).toContainText(NEW);
  await panel.getByRole("button", { name: "Apply to 1 cluster" }).click();
  await panel.getByRole("button", { name: "Done" }).click();
  await expect.poll(() => fleet.images(app.name)).toEqual([NEW, OLD]);
  await expect(row(history, "Revision 3")).toBeVisible();
});
