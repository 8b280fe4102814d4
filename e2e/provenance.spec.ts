import type { Page } from "@playwright/test";
import { feedOf, subscription, uniqueName } from "./support/documents";
import { cell, changedField as field, reloadOnceKept, row } from "./support/locators";
import { expect, test } from "./support/test";

const IMAGE = "/spec/template/spec/containers/0/image";

/** Two overrides set the image on member-2, and the later one also removes the label `tier`. */
async function contestedApp(fleet) {
  const app = await fleet.runApp("contested");
  const deployment = app.deployment();
  deployment.metadata = { ...deployment.metadata, labels: { tier: "web", team: "shop" } };
  const local = app.pin("member-2", "nginx:local");
  const removal = { type: "MergePatch", value: "metadata: { labels: { tier: null } }" };
  local.spec.overrides.push(removal);
  const global = app.release("nginx:global");
  await fleet.apply(deployment, local, {
    ...global,
    spec: { ...global.spec, overridePolicy: "ApplyNow" },
  });
  await expect.poll(() => fleet.images(app.name)).toEqual(["nginx:global", "nginx:local"]);
  return app;
}

function line(page: Page, text: RegExp) {
  return page.locator(".view-line").filter({ hasText: text });
}

test("blame names who set a line, and who removed a field", async ({ page, fleet }) => {
  const app = await contestedApp(fleet);
  await page.goto(app.url);
  await cell(page, "Deployment", app.name, "member-2").click();

  await expect(line(page, /nginx:local/)).toContainText(`${app.name} #1`);
  await expect(line(page, /replicas:/)).toContainText("placement");
  await expect(line(page, /kind:/)).toContainText("feed");
  await expect(line(page, /labels:.*tier/)).toContainText("removed");
  await line(page, /nginx:local/).hover();
  await expect(field(page, IMAGE)).toHaveAttribute("aria-current", "true");
  await expect(field(page, "/metadata/labels/tier").getByRole("definition")).toHaveText([
    /Removed.*Localization/,
    /web.*The feed/,
  ]);
  await field(page, IMAGE)
    .getByRole("link", { name: /Globalization/ })
    .click();
  await expect(page).toHaveURL(`/overrides/Globalization/${app.name}`);
});

test("blame follows the cursor, and lets the focus go", async ({ page }) => {
  await page.goto("/subscriptions/shop/storefront");
  const opener = page.getByRole("link", { name: "Deployment shop/storefront on member-1" });
  await opener.press("Enter");
  const text = page.getByRole("textbox", { name: /source of each line/ });
  await expect(line(page, /EUR/)).toBeVisible();
  await field(page, "/env/0/value").getByRole("button", { name: /Line/ }).press("Enter");
  await expect(text).toBeFocused();
  const caption = page
    .getByRole("figure", { name: "Delivered object" })
    .getByRole("status")
    .filter({ hasText: /^Line/ });
  await expect(caption).toContainText(/prices-in-euros, revision 1\. Was USD, by Feed/);
  await page.keyboard.press("ArrowUp");
  await expect(caption).toHaveText(/^Line \d+: Feed$/);
  await page.keyboard.press("Tab");
  await expect(text).not.toBeFocused();
  await page.keyboard.press("Escape");
  await expect(opener).toBeFocused();
});

test("blame covers a chart's Helm values, and its notes stay text", async ({
  page,
  fleet,
  charts,
}) => {
  const name = uniqueName("chart");
  const notes = '<img src="x" onerror="alert(1)"> <b>Thanks</b>';
  charts.publish("cache", "1.0.0", { "templates/NOTES.txt": notes });
  const apiVersion = "apps.clusternet.io/v1alpha1";
  const chart = {
    apiVersion,
    kind: "HelmChart",
    metadata: { name, namespace: "default" },
    spec: {
      ...charts.http,
      chart: "cache",
      version: "1.0.0",
      targetNamespace: "default",
    },
  };
  const values = (value: string) => ({
    feed: feedOf(chart),
    overridePolicy: "ApplyNow",
    overrides: [{ type: "Helm", value }],
  });
  await fleet.apply(
    chart,
    subscription(name, [feedOf(chart)]),
    {
      apiVersion,
      kind: "Globalization",
      metadata: { name },
      spec: values("size: small\nauth: true"),
    },
    {
      apiVersion,
      kind: "Localization",
      metadata: { name, namespace: "member-1" },
      spec: values("size: large"),
    },
  );
  await page.goto(`/subscriptions/default/${name}`);
  await cell(page, "HelmChart", name, "member-1").click();
  await expect(field(page, "/values/size").getByRole("definition")).toHaveText([
    /large.*Localization/,
    /small.*Globalization/,
  ]);
  await expect(field(page, "/values/auth")).toContainText("Globalization");
  await expect(page.getByRole("region", { name: "Notes" })).toContainText(notes);
});

test("a field across the fleet, and two clusters compared, are links", async ({ page, fleet }) => {
  const app = await contestedApp(fleet);
  await page.goto(app.url);
  await cell(page, "Deployment", app.name, "member-2").click();
  await field(page, IMAGE).getByRole("link", { name: "Across the fleet" }).click();
  await expect(page).toHaveURL(/tab=fields/);
  await page.reload();
  await expect(row(page, "nginx:global")).toContainText(/member-1.*Globalization/);
  await expect(row(page, "nginx:local")).toContainText(/member-2.*Localization/);
  await page.getByRole("link", { name: /tier/ }).click();
  await expect(row(page, "Not set")).toContainText(/member-2.*Localization/);
  await page.getByLabel("Field, as a JSON Pointer").fill("/kind");
  await page.keyboard.press("Enter");
  await expect(row(page, "Deployment")).toContainText(/member-1, member-2.*The feed/);

  await page.getByRole("link", { name: "Compare clusters" }).click();
  const differences = page.getByRole("region", { name: "Differences" });
  await expect(differences.getByRole("insertion").last()).toContainText("nginx:local");
  await page.getByLabel("From cluster").selectOption({ label: "member-2" });
  await expect(page.getByText("Both get the same object")).toBeVisible();
  await page.getByLabel("To cluster").selectOption({ label: "member-1" });
  await page.reload();
  await expect(differences.getByRole("insertion").last()).toContainText("nginx:global");
});

for (const [reach, kind, images] of [
  ["one", "Localization", ["nginx:1.27", "nginx:example"]],
  ["group", "Globalization", ["nginx:example", "nginx:example"]],
  ["all", "Globalization", ["nginx:example", "nginx:example"]],
] as const) {
  test(`an edited object becomes a ${kind}, for ${reach}`, async ({ page, editor, fleet }) => {
    const app = await fleet.runApp("example");
    await page.goto(app.url);
    await cell(page, "Deployment", app.name, "member-2").click();
    await page.getByRole("link", { name: "Override by example" }).click();
    await expect(page.getByRole("heading", { name: "Override by example" })).toBeVisible();
    await line(page, /nginx:1\.27/).click();
    await page.keyboard.press("End");
    for (let count = 0; count < "1.27".length; count++) await page.keyboard.press("Backspace");
    await page.keyboard.type("example");
    await page.getByLabel("Make this edit on").selectOption(reach);
    if (reach === "group") await page.getByRole("checkbox", { name: "member-1" }).check();
    await page.getByLabel("Policy").selectOption("ApplyNow");
    if (reach === "group") await reloadOnceKept(page);
    await page.getByRole("button", { name: "Draft the override" }).click();
    await expect(page.getByRole("figure", { name: "Drafted override" })).toContainText(
      `kind: ${kind}`,
    );

    await page.getByRole("button", { name: "Open in the editor" }).click();
    await expect(editor.source).toContainText("nginx:example");
    fleet.removeAfterwards(await editor.text());
    await editor.preview();
    await editor.press(reach === "one" ? "Apply to 1 cluster" : "Apply to 2 clusters");
    await expect.poll(() => fleet.images(app.name)).toEqual(images);
  });
}
