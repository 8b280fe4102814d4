import { feedOf, newApp, subscription, uniqueName } from "./support/documents";
import { attention, cell, pageStatus, row } from "./support/locators";
import { startRelay } from "./support/relay";
import { expect, test } from "./support/test";

test("a missing feed leads from the overview to the editor", async ({ page, editor, fleet }) => {
  const app = newApp("missing");
  await fleet.apply(subscription(app.name, [feedOf(app.service)]));
  await page.goto("/");
  await attention(page, "A feed is missing").getByRole("link", { name: app.name }).click();
  await expect(page.getByRole("main").getByRole("alert")).toContainText(
    `Service default/${app.name}`,
  );
  await expect(row(page, "Service")).toContainText("Missing");
  await row(page, "Service").getByRole("rowheader").getByRole("link").click();
  await page.getByRole("link", { name: "Write it" }).click();
  await expect(editor.source).toContainText(app.name);
});

test("a member's refusal shows in its cell, in its own words", async ({ page, fleet }) => {
  const namespace = uniqueName("absent");
  const app = newApp("refused", namespace);
  await fleet.apply(app.text);
  await page.goto(app.url);
  await expect(pageStatus(page)).toHaveText("Failed");
  await page.getByRole("link", { name: `Deployment ${namespace}/${app.name} on member-1` }).click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText(namespace);
});

test("a patch that cannot apply is named, and its cluster keeps running", async ({
  page,
  fleet,
}) => {
  const app = await fleet.runApp("patched");
  await fleet.applyWithKubectl(app.badPatch("member-2"));
  await page.goto(app.url);
  await expect(page.getByRole("main").getByRole("alert")).toContainText(
    /member-2.*\/spec\/nowhere/,
  );
  await expect(cell(page, "Deployment", app.name, "member-2")).toContainText("2/2");
  await page.goto(`/overrides/Localization/member-2/${app.name}`);
  await expect(page.getByRole("main").getByRole("alert")).toContainText("/spec/nowhere");
});

test("an unreachable cluster is never shown as healthy or empty", async ({ page, fleet }) => {
  const { server } = fleet.access.members[1];
  const relay = await startRelay(server);
  const reachAt = (address: string) => {
    const patch = JSON.stringify({ stringData: { "apiserver-advertise-url": address } });
    return fleet.kubectl(
      "hub",
      "-n",
      "member-2",
      "patch",
      "secret",
      "child-cluster-deployer",
      "-p",
      patch,
    );
  };
  await page.goto("/");
  const checkout = page.getByRole("link", { name: "checkout on member-2" });
  await expect(checkout).toContainText("Ready");
  try {
    relay.cut();
    await reachAt(relay.url);
    await expect(checkout).toContainText(/Unknown.*\?\/\d/, { timeout: 150_000 });
    await attention(page, "A cluster is unreachable")
      .getByRole("link", { name: "member-2" })
      .click();
    await expect(pageStatus(page)).toHaveText("Unknown");
    await expect(page.getByText("from the last contact")).toContainText("ago");
    await expect(row(page, "payments/checkout")).toContainText("Unknown");
  } finally {
    await reachAt(server);
    relay.close();
  }
  await expect(pageStatus(page)).toHaveText("Ready");
});
