import { readFile } from "node:fs/promises";
import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { tokenKubeconfig } from "@/lib/kube/kubeconfig-text";
import { uniqueName } from "./support/documents";
import { pageStatus, row } from "./support/locators";
import { expect, test } from "./support/test";

async function expectAccessible(page: Page) {
  await page.emulateMedia({ reducedMotion: "reduce" });
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
}

test("a cluster joins from a kubeconfig, and leaves with its workloads removed", async ({
  page,
  fleet,
  expectFailure,
}) => {
  // The hub is the one cluster here that has not joined yet.
  const kubeconfig = tokenKubeconfig([fleet.access.hub]);
  const name = uniqueName("oslo");
  const daemons = () => fleet.kubectl("hub", "get", "daemonsets", "-A", "-o", "name");
  await page.goto("/clusters");
  await page.getByRole("button", { name: "Join a cluster…" }).click();
  await page.getByLabel("Name").fill(name);

  expectFailure(/400.*joins/);
  await page.getByLabel("Kubeconfig").fill(kubeconfig.replace("token:", "tokenFile:"));
  await page.getByRole("button", { name: "Preview" }).click();
  await expect(page.getByRole("alert")).toContainText("may not have tokenFile");
  await page
    .getByLabel("Read it from a file")
    .setInputFiles({ name: "config", mimeType: "text/plain", buffer: Buffer.from(kubeconfig) });
  await expect(page.getByRole("alert")).toBeHidden();
  await page.getByRole("button", { name: "Preview" }).click();
  await expect(page.getByRole("dialog")).toContainText("DaemonSet");
  await page.getByRole("button", { name: `Join ${name}` }).click();
  await page.getByRole("link", { name: `Go to ${name}` }).click();
  await expect(pageStatus(page)).toHaveText("Ready");
  await expect.poll(daemons).not.toBe("");

  await page.getByRole("button", { name: "Leave…" }).click();
  await expect(page.getByRole("radio", { name: /Keep them/ })).toBeChecked();
  await page.getByRole("radio", { name: /Remove them/ }).click();
  await page.getByRole("button", { name: "Leave, and remove the workloads" }).click();
  expectFailure(/404.*oslo/);
  await expect(page.getByText(`${name} has left the fleet`)).toBeVisible();
  expect(await daemons()).toBe("");
  await expect
    .poll(() => fleet.kubectl("hub", "get", "serviceaccounts", "-n", "berth-system"))
    .not.toContain("berth-hub");
});

test("a Pull cluster gets a credential, and is detached when its agent never comes", async ({
  page,
  fleet,
  expectFailure,
}) => {
  const name = uniqueName("shop");
  await page.goto("/clusters?panel=join");
  await page.getByLabel("Name").fill(name);
  await page.getByRole("radio", { name: /^Pull/ }).check();
  await page.getByRole("button", { name: "Preview" }).click();
  await page.getByRole("button", { name: `Join ${name}` }).click();
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download the credential" }).click();
  expect(await readFile(await (await download).path(), "utf8")).toContain(`namespace: ${name}`);
  await expectAccessible(page);

  const banner = {
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { namespace: "default", name: "banner" },
  };
  await fleet.apply({
    apiVersion: "work.open-cluster-management.io/v1",
    kind: "ManifestWork",
    metadata: { namespace: name, name: "banner" },
    spec: { workload: { manifests: [banner] } },
  });
  await page.getByRole("link", { name: `Go to ${name}` }).click();
  await expect(page.getByText("runs beside it")).toBeVisible();
  await page.getByRole("button", { name: "Leave…" }).click();
  await page.getByRole("radio", { name: /Remove them/ }).click();
  await expect(page.getByText("The removal will have to wait")).toBeVisible();
  await page.getByRole("button", { name: "Leave, and remove the workloads" }).click();
  await expect(page.getByText("ManifestWork banner:")).toBeVisible();

  expectFailure(/404.*shop/);
  await page.getByRole("button", { name: "Detach…" }).click();
  await page.getByRole("button", { name: `Detach ${name}` }).click();
  const panel = page.getByRole("dialog");
  await expect(panel).toContainText(`${name} has left the fleet`);
  await expect(row(panel, "ManifestWork banner")).toContainText("ConfigMap");
  await expectAccessible(page);
});

test("an operator browses a member's objects and events, but not a Pull member's", async ({
  page,
}) => {
  await page.goto("/clusters/member-1/member-1");
  await page.getByRole("link", { name: "Objects", exact: true }).click();
  await page.getByLabel(/^Namespace/).selectOption("shop");
  await expect(row(page, "storefront").first()).toContainText("Running");
  await page.getByLabel("Kind").selectOption("apps/v1/Deployment");
  await page.getByRole("link", { name: "storefront", exact: true }).click();
  await page.reload();
  await expect(page.getByRole("dialog")).toContainText("readyReplicas");
  await page.keyboard.press("Escape");

  await page.getByRole("link", { name: "Events" }).click();
  await page.getByRole("link", { name: "Deployment shop/storefront" }).first().click();
  await expect(page.getByRole("dialog")).toContainText("ScalingReplicaSet");

  await page.goto("/clusters/member-3/member-3?tab=objects");
  await expect(pageStatus(page)).toHaveText("Ready");
  await expect(page.getByText("member-3 is in Pull mode")).toBeVisible();
});
