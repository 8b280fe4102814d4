import { uniqueName } from "./support/documents";
import { attention, cell, navigate, pageStatus, row } from "./support/locators";
import { expect, test } from "./support/test";

test("a ManifestWork is written from its template, inspected and deleted", async ({
  page,
  editor,
  fleet,
  expectFailure,
}) => {
  expectFailure(/404.*works/);
  const name = uniqueName("work");
  await page.goto("/works");
  await page.getByRole("link", { name: "New ManifestWork" }).click();
  await expect(editor.source).toContainText("ManifestWork");
  const text = (await editor.text()).replaceAll("landing", name);
  fleet.removeAfterwards(text);
  await editor.paste(text);
  await editor.preview();
  await expect(
    editor.pane.getByRole("group", { name: /Create Deployment .* on member-1/ }),
  ).toBeVisible();
  await editor.press("Apply to 1 cluster");
  await expect(editor.pane).toContainText("Applied");

  await navigate(page, "ManifestWorks");
  await row(page, name).getByRole("link", { name, exact: true }).click();
  await expect(pageStatus(page)).toHaveText("Ready");
  const manifests = page.getByRole("table", { name: "Manifests" });
  await expect(row(manifests, "Deployment")).toContainText("ReadyReplicas=2");
  await manifests.getByRole("link", { name: /Deployment/ }).click();
  await page.reload();
  await expect(page.getByRole("dialog").getByRole("figure")).toContainText("readyReplicas: 2");
  await page.keyboard.press("Escape");

  await page.getByRole("button", { name: "Delete" }).click();
  const panel = page.getByRole("dialog");
  await expect(panel.getByRole("group", { name: /Leave Namespace/ })).toBeVisible();
  await panel.getByRole("button", { name: "Delete from 1 cluster" }).click();
  await panel.getByRole("link", { name: "Back to ManifestWorks" }).click();
  await expect(row(page, "status-page")).toBeVisible();
  await expect(row(page, name)).toBeHidden();
});

test("the member's own refusal of a work is two clicks from the overview", async ({
  page,
  fleet,
}) => {
  const name = uniqueName("refused");
  const service = {
    apiVersion: "v1",
    kind: "Service",
    metadata: { namespace: "default", name },
    spec: { ports: [{ port: 70_000 }] },
  };
  await fleet.apply({
    apiVersion: "work.open-cluster-management.io/v1",
    kind: "ManifestWork",
    metadata: { namespace: "member-2", name },
    spec: { workload: { manifests: [service] } },
  });
  await page.goto("/");
  await attention(page, /refused or failing/)
    .getByRole("link", { name })
    .click();
  await page.getByRole("link", { name: `Service default/${name}` }).click();
  const panel = page.getByRole("dialog");
  await expect(panel.getByRole("alert")).toContainText("65535");
  await expect(panel.getByRole("region", { name: "Events" })).toBeVisible();
});

test("a paused app shows who changed what, and resuming repairs it", async ({ page, fleet }) => {
  const app = await fleet.runApp("paused");
  await page.goto(app.url);
  await page.getByRole("button", { name: "Pause…" }).click();
  await page.getByRole("button", { name: "Pause", exact: true }).click();
  await page.getByRole("button", { name: "Done" }).click();
  await expect(pageStatus(page)).toContainText("Paused");
  const marks = [
    "get",
    "descriptions",
    "-n",
    "member-1",
    "-l",
    `apps.clusternet.io/subs.name=${app.name}`,
  ];
  await expect
    .poll(() => fleet.kubectl("hub", ...marks, "-o", "yaml"))
    .toContain("berth.dev/paused");
  await fleet.kubectl("member-1", "set", "image", `deployment/${app.name}`, "*=nginx:hotfix");

  await navigate(page, "Overview");
  await attention(page, "An object was changed").getByRole("link", { name: app.name }).click();
  await expect(cell(page, "Deployment", app.name, "member-1")).toContainText("Drifted");
  await expect(page.getByRole("table", { name: "Drift" })).toContainText(
    /image.*kubectl-set.*Not repaired/,
  );

  await page.getByRole("button", { name: "Resume…" }).click();
  const panel = page.getByRole("dialog");
  await expect(panel).toContainText("Resuming undoes that");
  await panel.getByRole("button", { name: "Resume and ship to 1 cluster" }).click();
  await panel.getByRole("button", { name: "Done" }).click();
  await expect(pageStatus(page)).toHaveText("Ready");
  expect(await fleet.image("member-1", app.name)).toBe("nginx:1.27");
});
