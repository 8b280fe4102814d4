import type { Page } from "@playwright/test";
import { feedOf, newApp, uniqueName, yaml } from "./support/documents";
import { pageStatus, reloadOnceKept, row } from "./support/locators";
import { expect, test } from "./support/test";

const result = (page: Page) => page.getByRole("region", { name: "Result" });
const subscriber = (page: Page, number: number) =>
  page.getByRole("group", { name: `Subscriber ${number}`, exact: true });
const stored = (page: Page) => page.evaluate(() => sessionStorage.getItem("berth-drafts"));

test("the form builds a Subscription, in step with its YAML, and the graph shows it", async ({
  page,
  fleet,
  editor,
}) => {
  const app = newApp("formed");
  await fleet.apply(app.deployment(), app.pin("member-2", "nginx:1.28"));
  fleet.removeAfterwards(yaml(app.placed()));
  await page.goto("/subscriptions/new");
  await page.getByLabel("Find a feed").fill(app.name);
  await page.getByRole("checkbox", { name: `Deployment default/${app.name}` }).check();
  await page.getByRole("radio", { name: /^Static/ }).check();
  const selector = subscriber(page, 1).getByLabel("Label selector");
  await selector.fill("env in (prod");
  await expect(selector).toHaveAccessibleDescription(/Close the list/);
  await selector.fill("clusters.clusternet.io/cluster-name=member-1");
  await subscriber(page, 1).getByLabel("Weight").fill("2");
  await page.getByRole("button", { name: "Add a subscriber" }).click();
  await subscriber(page, 2).getByRole("button", { name: /^Pick/ }).click();
  await page
    .getByRole("group", { name: "clusters.clusternet.io/cluster-name" })
    .getByRole("menuitem", { name: "member-2 1 cluster" })
    .click();
  await expect(row(result(page).getByRole("table"), "member-1").first()).toContainText(
    "A weight of 2 in 3 gives it 4 of the 6",
  );
  await expect(page.locator(".monaco-editor")).toHaveCount(0);

  await result(page).getByRole("link", { name: "YAML", exact: true }).click();
  const input = page.getByRole("textbox", { name: /as YAML/ });
  const typed = (await editor.text(input)).replace("weight: 2", "weight: 5 # Most users");
  await page.evaluate((text) => navigator.clipboard.writeText(text), `${typed}  priority: 7\n`);
  await input.press("ControlOrMeta+v");
  await expect(subscriber(page, 1).getByLabel("Weight")).toHaveValue("5");
  await expect(page.getByLabel(/^Priority/)).toHaveValue("7");
  await page.getByRole("button", { name: "Add a toleration" }).click();
  await page.getByLabel("Taint's key").fill("gpu");
  await page.getByLabel(/^With/).selectOption("Any value");
  await reloadOnceKept(page);
  await page.getByRole("textbox", { name: "Name", exact: true }).fill(app.name);
  await expect.poll(() => editor.text(input)).toContain(`metadata:\n  name: ${app.name}`);
  expect(await editor.text(input)).toMatch(
    /weight: 5 # Most users[^]*priority: 7[^]*Exists\s+key: gpu/,
  );

  await page.getByRole("button", { name: "Preview…" }).click();
  await page.getByRole("button", { name: "Apply to 2 clusters" }).click();
  await expect(pageStatus(page)).toHaveText("Ready");
  await expect.poll(() => fleet.replicas(app.name, "member-1", "member-2")).toEqual([5, 1]);
  expect(await stored(page)).toBeNull();

  await page.getByRole("link", { name: "Graph", exact: true }).click();
  const node = (column: string, name: string) =>
    page.getByRole("list", { name: column, exact: true }).getByRole("link", { name });
  await expect(node("Overrides", app.name)).toContainText("In use");
  await node("Feeds", app.name).focus();
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowRight");
  await expect(node("Clusters", "member-2")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL("/clusters/member-2/member-2");
});

test("a form's draft neither takes a name nor undoes a later edit unasked", async ({
  page,
  fleet,
}) => {
  const app = await fleet.runApp("overtaken");
  await page.goto("/subscriptions/new");
  const name = page.getByRole("textbox", { name: "Name", exact: true });
  await name.fill(app.name);
  await expect(name).toHaveAccessibleDescription("A Subscription of this name exists.");

  await page.goto(`${app.url}/edit`);
  await subscriber(page, 2).getByLabel("Weight").fill("2");
  await reloadOnceKept(page);
  await expect(subscriber(page, 2).getByLabel("Weight")).toHaveValue("2");
  await fleet.apply(app.placed({ "member-1": 5, "member-2": 1 }));
  const theirs = page.getByRole("region", { name: /^Changes to/ });
  await expect(theirs.getByRole("insertion")).toHaveText(/weight: 5/);
  await expect(page.getByRole("button", { name: "Preview…" })).toBeDisabled();
  await expect.poll(() => fleet.replicas(app.name, "member-1", "member-2")).toEqual([5, 1]);
  await theirs.getByRole("button", { name: "Continue with my draft" }).click();
  await page.getByRole("button", { name: "Preview…" }).click();
  await page.getByRole("button", { name: "Apply to 2 clusters" }).click();
  await expect.poll(() => fleet.replicas(app.name, "member-1", "member-2")).toEqual([3, 3]);
});

test("the editor's draft survives a reload, encrypted, until the user signs out", async ({
  page,
  fleet,
  editor,
  expectFailure,
}) => {
  expectFailure(/401/);
  const name = uniqueName("kept");
  const settings = (colour: string) => ({
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { name, namespace: "default" },
    data: { colour },
  });
  await fleet.apply(settings("red"));
  await page.goto(`/editor?${new URLSearchParams(feedOf(settings("red")))}`);
  await expect(editor.source).toContainText("colour: red");
  await editor.paste(yaml(settings("hunter2")));
  await fleet.apply(settings("blue"));
  await reloadOnceKept(page);
  await expect(editor.source).toContainText("colour: hunter2");
  expect(atob((await stored(page))!)).not.toContain("hunter2");

  await editor.preview();
  const theirs = editor.pane.getByRole("region", { name: /^Changes to/ });
  await expect(theirs.getByRole("insertion")).toHaveText(/colour: blue/);
  await expect(editor.pane.getByRole("button", { name: "Save to the hub" })).toBeDisabled();
  await theirs.getByRole("button", { name: "Continue with my draft" }).click();
  await expect(editor.pane.getByRole("button", { name: "Save to the hub" })).toBeEnabled();

  await page.getByRole("button", { name: "Account: admin" }).click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await expect.poll(() => stored(page)).toBeNull();
});
