import { AxeBuilder } from "@axe-core/playwright";
import { expect, test } from "./support/test";

test("a release shows its phase, notes and objects, and a change of values shows what it renders", async ({
  page,
  editor,
}) => {
  await page.goto("/subscriptions/platform/sessions");
  await page.getByRole("link", { name: "HelmChart platform/sessions on member-1" }).click();
  await expect(page).toHaveURL(/feed=/);
  await page.reload();
  const panel = page.getByRole("dialog");
  await expect(panel.getByRole("region", { name: "Helm release" })).toContainText(
    /Phase\s*deployed.*Revision\s*\d+.*cache 1\.2\.0/,
  );
  await expect(panel.getByRole("row", { name: /Deployment.*sessions/ })).toContainText("Ready");
  await expect(panel.getByRole("region", { name: "Notes" })).toContainText(
    "sessions.sessions.svc:6379",
  );
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);

  await page.goto("/editor");
  await editor.paste(`apiVersion: apps.clusternet.io/v1alpha1
kind: Globalization
metadata: { name: sessions-size }
spec:
  feed: { apiVersion: apps.clusternet.io/v1alpha1, kind: HelmChart, name: sessions, namespace: platform }
  overridePolicy: ApplyNow
  overrides: [{ type: Helm, value: "{ replicas: 2, password: swordfish }" }]
`);
  await editor.preview();
  await expect(
    page.getByRole("group", { name: /^Update Deployment sessions\/sessions/ }),
  ).toContainText("replicas: 2");
  const secret = page.getByRole("group", { name: /^Update Secret sessions\/sessions/ });
  await expect(secret).toContainText("(hidden, changed)");
  await expect(secret).not.toContainText(btoa("swordfish"));
});
