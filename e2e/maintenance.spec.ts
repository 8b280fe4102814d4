import { AxeBuilder } from "@axe-core/playwright";
import { newApp } from "./support/documents";
import { row } from "./support/locators";
import { expect, test } from "./support/test";

test.afterEach(({ fleet }) =>
  fleet.patchCluster("member-3", {
    metadata: { annotations: { "berth.dev/maintenance": null } },
  }),
);

test("two clicks show what a drain would move, and a third begins it", async ({ page, fleet }) => {
  // The demo divides nothing onto member-3, so later tests find its replicas where they were.
  const app = newApp("drained");
  await fleet.apply(app.deployment(), app.service, app.placed({ "member-1": 2, "member-3": 1 }));
  const replicas = () => fleet.replicas(app.name, "member-1", "member-3");
  await expect.poll(replicas).toEqual([4, 2]);
  await page.goto("/");
  await page.getByRole("link", { name: "member-3", exact: true }).click();
  await page.getByRole("button", { name: "Drain…" }).click();
  const panel = page.getByRole("dialog");
  const moves = panel.getByRole("article", { name: app.name });
  await expect(row(moves, "member-3")).toContainText("2 → 0");
  await expect(row(moves, "member-1")).toContainText("4 → 6");
  await expect(row(panel, "platform/logging")).toContainText("Stays");
  expect(await replicas()).toEqual([4, 2]);

  await panel.getByRole("button", { name: "Drain", exact: true }).click();
  await expect(row(page.getByRole("table", { name: "Drain" }), app.name)).toContainText("Moved");
  expect(await replicas()).toEqual([6, 0]);
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);

  await page.getByRole("button", { name: "Uncordon…" }).click();
  await expect(row(moves, "member-3")).toContainText("0 → 2");
  await panel.getByRole("button", { name: /^Uncordon/ }).click();
  await expect.poll(replicas).toEqual([4, 2]);
});
