import { feedOf, newApp, subscription, uniqueName, yaml } from "./support/documents";
import { navigate, pageStatus, row } from "./support/locators";
import { expect, test } from "./support/test";

const HEAD =
  "apiVersion: apps.clusternet.io/v1alpha1\nkind: Subscription\nmetadata:\n  name: a\nspec:\n";

test("completes, documents and checks fields while typing", async ({ page, editor }) => {
  await page.goto("/editor");
  await editor.paste(`${HEAD}  feeds: []\n  subscribers: []\n  schedulingStrategy: Sideways\n  `);
  const findings = page.getByRole("list", { name: "Found while typing" });
  await expect(findings).toContainText(/untitled.yaml:8.*Replication/);

  await page.keyboard.type("clusterTol");
  await page.keyboard.press("Control+Space");
  await expect(editor.source.getByRole("listbox")).toContainText("clusterTolerations");
  await page.keyboard.press("Enter");
  expect(await editor.text()).toContain("clusterTolerations:");

  await editor.source.getByText("subscribers", { exact: true }).hover();
  await expect(page.getByText("Where to deliver: every cluster that an entry picks")).toBeVisible();
});

test("an empty document is no mistake", async ({ page, editor }) => {
  await page.goto("/editor");
  await editor.paste(`${HEAD}  feeds: []\n  subscribers: []\n  priority: high\n---\n`);
  const findings = page.getByRole("list", { name: "Found while typing" }).getByRole("listitem");
  await expect(findings).toHaveText([/untitled.yaml:8/]);
});

test("Escape leaves the editor, and its shortcut previews", async ({ page, editor }) => {
  await page.goto("/editor?template=replicated");
  await editor.input.press("ControlOrMeta+Enter");
  await expect(editor.pane).toContainText("2 clusters change");
  await editor.input.press("Escape");
  await expect(editor.pane.getByRole("button", { name: "Preview", exact: true })).toBeFocused();
});

test("the server's errors name file and line, and lead there", async ({
  page,
  editor,
  expectFailure,
}) => {
  expectFailure(/422/);
  await page.goto("/editor");
  await editor.paste(newApp("fine").text);
  await editor.dropFile("wrong.yaml", `${HEAD}  feeds: []\n  subscribers: []\n  priorty: 1\n`);
  await page.getByRole("button", { name: /^untitled.yaml/ }).click();
  await editor.preview();
  const error = page.getByRole("list", { name: "Errors" }).getByRole("button");
  await expect(error).toContainText(/wrong.yaml:8.*priorty/);
  await expect(editor.pane.getByRole("button", { name: "Apply" })).toBeDisabled();

  await error.click();
  await expect(editor.source.locator(".squiggly-error")).toBeVisible();
  await page.keyboard.press("Shift+End");
  await page.keyboard.type("priority: 1");
  await editor.preview();
  await expect(editor.pane.getByRole("button", { name: "Apply to 2 clusters" })).toBeEnabled();
});

test("a patch that cannot apply blocks the change", async ({ page, editor, fleet }) => {
  const app = await fleet.runApp("blocked");
  await page.goto("/editor");
  await editor.paste(yaml(app.badPatch("member-1")));
  await editor.preview();
  await expect(page.getByRole("list", { name: "Errors" })).toContainText(
    /untitled.yaml:\d+.*nowhere/,
  );
  await expect(editor.pane.getByRole("button", { name: /^(Apply|Save)/ })).toBeDisabled();
});

test("nothing that is opened destroys typed text", async ({ page, editor }) => {
  const typed = "# Typed by hand\n";
  await page.goto("/editor");
  await editor.paste(typed);
  await editor.dropFile("dropped.yaml", "# Dropped\n");
  await expect(editor.source).toContainText("# Dropped");
  const chooser = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Open files" }).click();
  await (
    await chooser
  ).setFiles([
    { name: "dropped.yaml", mimeType: "text/yaml", buffer: Buffer.from("# Chosen\n") },
    { name: "photo.yaml", mimeType: "text/yaml", buffer: Buffer.from([0xff, 0xd8, 0xff]) },
  ]);
  await expect(page.getByRole("button", { name: "dropped-2.yaml", exact: true })).toBeVisible();
  await expect(page.getByText("photo.yaml is not a file of UTF-8 text")).toBeVisible();
  await page.getByRole("button", { name: "Templates" }).click();
  await page.getByRole("menuitem", { name: /^Secret/ }).click();

  await navigate(page, "Clusters");
  await expect(row(page, "member-1")).toBeVisible();
  await navigate(page, "Editor");
  await page.getByRole("button", { name: "Close untitled.yaml" }).click();
  await page.getByRole("button", { name: "Keep it" }).click();
  expect(await editor.text()).toBe(typed);
});

const TEMPLATES = [
  ["App divided by weight", "Apply to 2 clusters"],
  ["App divided by free room", "Apply to 2 clusters"],
  ["Replicated app", "Apply to 2 clusters"],
  ["Globalization", "Submit for approval"],
  ["Localization", "Apply to 1 cluster"],
  ["Secret", "Apply to 2 clusters"],
];
for (const [template, effect] of TEMPLATES) {
  test(`the template "${template}" works as it stands`, async ({ page, editor, fleet }) => {
    await page.goto("/editor");
    await expect(editor.input).toBeAttached();
    await editor.pane.getByRole("button", { name: template }).click();
    await editor.preview();
    await editor.press(effect);
    await expect(editor.pane.getByText(/^(Applied|Submitted)$/)).toBeVisible();
    fleet.removeAfterwards(await editor.text());
    await expect(page.getByRole("list", { name: "Found while typing" })).toBeHidden();
    if (template === "Globalization") {
      await editor.pane.getByRole("link", { name: "Review" }).click();
      await expect(pageStatus(page)).toHaveText("Waiting");
    } else {
      await editor.pane.getByRole("link", { name: /^Watch/ }).click();
      await expect(pageStatus(page)).toHaveText("Ready");
    }
  });
}

test("editing a stored object shows removals first, and typing outdates the preview", async ({
  page,
  editor,
  fleet,
}) => {
  const app = await fleet.runApp("edit");
  await page.goto(app.url);
  await page.getByRole("link", { name: "Edit", exact: true }).click();
  await expect(editor.source).toContainText("Subscription");
  await editor.preview();
  await expect(editor.pane).toContainText("The hub already has all of this");

  await editor.paste((await editor.text()).replace("member-2", "member-3"));
  await expect(editor.pane).toContainText("The text has changed since this preview");
  await expect(editor.pane.getByRole("button", { name: "Apply" })).toBeDisabled();
  await editor.preview();
  await expect(editor.pane.getByRole("heading", { level: 4 }).first()).toHaveText("Deletions");
  await expect(row(editor.pane, "member-2")).toContainText(/Removed.*2 → 0/);
  await expect(row(editor.pane, "member-3")).toContainText(/Added.*0 → 2/);
});

test("a stale preview is replaced, and the text is kept", async ({
  page,
  editor,
  fleet,
  expectFailure,
}) => {
  expectFailure(/409/);
  const app = await fleet.runApp("stale");
  const text = yaml(app.deployment(6, "nginx:1.29"));
  await page.goto("/editor");
  await editor.paste(text);
  await editor.preview();
  await expect(editor.pane).toContainText("2 clusters change");

  await fleet.apply(app.placed({ "member-1": 1, "member-2": 1, "member-3": 1 }));
  await expect.poll(() => fleet.image("member-3", app.name)).toBe("nginx:1.27");
  await expect.poll(() => fleet.deployed("member-1", app.name, ".spec.replicas")).toBe("2");
  await editor.press("Apply to 2 clusters");
  await expect(editor.pane).toContainText("the fleet changed since your preview");
  expect(await editor.text()).toBe(text);
  expect(await fleet.image("member-1", app.name)).toBe("nginx:1.27");

  await editor.press("Apply to 3 clusters");
  await expect.poll(() => fleet.image("member-3", app.name)).toBe("nginx:1.29");
});

test("a Secret's values reach the members, but never come back", async ({
  page,
  editor,
  fleet,
}) => {
  const name = uniqueName("secret");
  const password = uniqueName("hunter2");
  const metadata = { name, namespace: "default" };
  const secret = {
    apiVersion: "v1",
    kind: "Secret",
    metadata,
    stringData: { password, user: "old" },
  };
  const onMember = async (key: string) =>
    atob(
      await fleet.kubectl(
        "member-1",
        "get",
        "secret",
        name,
        "--ignore-not-found",
        "-o",
        `jsonpath={.data.${key}}`,
      ),
    );
  const answers: Promise<string>[] = [];
  page.on("requestfinished", (request) => {
    if (!request.url().includes("/api/")) return;
    answers.push(
      request
        .response()
        .then((response) => response!.text())
        .catch(() => ""),
    );
  });
  await fleet.apply(secret, subscription(name, [feedOf(secret)]));
  await expect.poll(() => onMember("password")).toBe(password);

  await page.goto(`/subscriptions/default/${name}`);
  await page.getByRole("link", { name: `${name} on member-1` }).click();
  await expect(page.getByRole("dialog")).toContainText("password: (hidden)");
  await page
    .getByRole("dialog")
    .getByRole("link", { name: `Secret default/${name}` })
    .click();
  await page.getByRole("link", { name: "Edit", exact: true }).click();
  await expect(editor.source).toContainText("(hidden)");

  const stored = await editor.text();
  await editor.paste(
    stored.replace(
      "user: (hidden)",
      `user: ${stored.includes("stringData") ? "new" : btoa("new")}`,
    ),
  );
  await editor.preview();
  await expect(editor.pane.getByRole("insertion")).toHaveText(/user: \(hidden, changed\)/);
  await editor.press("Apply to 2 clusters");
  await expect.poll(() => onMember("user")).toBe("new");
  expect(await onMember("password")).toBe(password);

  const everything = (await Promise.all(answers)).join();
  expect(everything).toContain("(hidden)");
  for (const leak of [password, btoa(password)]) expect(everything).not.toContain(leak);
});
