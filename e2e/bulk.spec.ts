import { readFile } from "node:fs/promises";
import { uniqueName } from "./support/documents";
import { expect, test } from "./support/test";

test("all clusters that match a selector are labelled in one preview, beyond the page", async ({
  page,
  fleet,
  expectFailure,
}) => {
  expectFailure(/409/);
  const key = uniqueName("batch");
  await fleet.awaitDepartures();
  await page.goto("/clusters?size=1&sort=name&health=Faild&regoin=eu&bulk=drain&of=all");
  await expect(page.getByRole("main").getByRole("alert")).toContainText(/health=Faild.*regoin=eu/);
  await expect(page.getByRole("dialog").or(page.getByRole("table"))).toHaveCount(0);
  await page.getByRole("button", { name: "List without it" }).click();
  await expect(page).toHaveURL("/clusters?size=1&sort=name");
  await page.getByRole("searchbox").fill("env in (prod");
  await expect(page.getByRole("searchbox")).toHaveAccessibleDescription(/Close the list/);
  await page.getByRole("searchbox").fill("env in (prod,test),!canary");
  await expect(page.getByText("Page 1 of 2")).toBeVisible();

  await page.getByRole("checkbox", { name: "Select this page" }).check();
  await page.getByRole("button", { name: "Select all 2 that match" }).click();
  const downloading = page.waitForEvent("download");
  await page.getByRole("button", { name: "Export" }).click();
  const exported = await readFile(await (await downloading).path(), "utf8");
  expect(exported.match(/^kind: .*/gm)).toHaveLength(2);

  await page.getByRole("button", { name: "Label or taint…" }).click();
  const marks = page.getByRole("textbox", { name: /^Labels and taints/ });
  await marks.fill(key);
  await marks.press("Enter");
  await expect(marks).toHaveAccessibleDescription(/to set the label/);
  await marks.fill(`${key}=one`);
  await marks.press("Enter");
  await expect(page).toHaveURL(/marks=/);
  await page.reload();
  const panel = page.getByRole("dialog", { name: "Label and taint 2 clusters" });
  const labelled = () =>
    fleet.kubectl(
      "hub",
      "get",
      "managedclusters",
      "-A",
      "-l",
      `${key}=one`,
      "-o",
      "jsonpath={.items[*].metadata.name}",
    );
  try {
    // A cluster's preview covers all its apps, and goes stale whenever the plan of one changes.
    const save = panel.getByRole("button", { name: /^(Save to the hub|Apply to)/ });
    await expect(save).toBeEnabled();
    await expect(async () => {
      if (await save.isVisible()) await save.click({ timeout: 2000 });
      await expect(panel.getByRole("button", { name: "Done" })).toBeVisible({ timeout: 2000 });
    }).toPass();
    expect(await labelled()).toBe("member-1 member-2");
  } finally {
    await fleet.kubectl("hub", "label", "managedclusters", "-A", "--all", `${key}-`);
  }
});

test("the rows that are picked by key are deleted together, and no others", async ({
  page,
  fleet,
}) => {
  const name = uniqueName("picked");
  await fleet.apply(
    ...["a", "b", "c"].map((end) => ({
      apiVersion: "v1",
      kind: "ConfigMap",
      metadata: { namespace: "default", name: `${name}-${end}` },
    })),
  );
  await page.goto(`/feeds?q=${name}`);
  await expect(page.getByRole("rowheader")).toHaveCount(3);
  for (const key of "jxjjx") await page.keyboard.press(key);
  await expect(page.getByText("2 feeds selected")).toBeVisible();

  await page.keyboard.press("ControlOrMeta+k");
  await page.getByRole("dialog").getByRole("combobox").fill("delete…");
  await expect(page.getByRole("option", { selected: true })).toHaveText("Delete…");
  await page.keyboard.press("Enter");
  const panel = page.getByRole("dialog", { name: "Delete 2 feeds" });
  await panel.getByRole("button", { name: "Delete from the hub" }).click();
  await panel.getByRole("button", { name: "Done" }).click();
  await expect(page.getByRole("rowheader")).toHaveText([`default/${name}-b`]);
});
