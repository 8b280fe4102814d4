import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Fleet } from "./support/fleet";
import { navigate } from "./support/locators";
import { startRelay } from "./support/relay";
import { runBerth, startSandbox } from "./support/sandbox";
import { expect, test } from "./support/test";

let sandbox: Awaited<ReturnType<typeof startSandbox>>;
test.beforeAll(async () => (sandbox = await startSandbox("--members", "0", "--empty")));
test.afterAll(() => sandbox?.stop());

test("each empty page says what belongs there", async ({ page }) => {
  const { url, token } = new Fleet(sandbox.dir).ready;
  await page.goto(`${url}/?token=${token}`);
  await expect(page.getByText("Nothing is failing, silent or waiting")).toBeVisible();
  for (const [section, words] of [
    ["Clusters", "No clusters yet"],
    ["Feeds", "No feeds yet"],
    ["Overrides", "No overrides yet"],
    ["Approvals", "Nothing waits for approval"],
    ["Subscriptions", "No apps yet"],
  ]) {
    await navigate(page, section);
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(section);
    await expect(page.getByText(words)).toBeVisible();
  }
  await page.getByRole("link", { name: "Start from a template" }).click();
  await expect(page.getByRole("button", { name: "divided.yaml", exact: true })).toBeVisible();
});

test("a hub that cannot be read is never shown as healthy or empty", async ({ page }) => {
  const { hub, kubeconfig } = new Fleet(sandbox.dir).access;
  const relay = await startRelay(hub.server);
  const relayed = join(sandbox.dir, "relayed-kubeconfig");
  await writeFile(relayed, (await readFile(kubeconfig, "utf8")).replaceAll(hub.server, relay.url));
  const address = /http:\S+token=\S+/;
  const flags = ["--kubeconfig", relayed, "--context", "hub", "--port", "0"];
  const server = await runBerth(["serve", ...flags], (output) => address.test(output));
  try {
    await page.goto(address.exec(server.output)![0]);
    const allWell = page.getByText("Nothing is failing, silent or waiting");
    await expect(allWell).toBeVisible();
    relay.cut();
    await expect(page.getByText(/Berth cannot read .* from the hub/)).toBeVisible();
    await expect(allWell).toBeHidden();
    await expect(page.getByText("No clusters yet")).toBeHidden();
    relay.mend();
    await expect(allWell).toBeVisible();
  } finally {
    await page.close();
    await server.stop();
    relay.close();
  }
});
