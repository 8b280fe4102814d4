import { example } from "../support/documents";
import { cell, inMatrix, navigate, pageStatus, row } from "../support/locators";
import { expect, test } from "../support/tour";

/** Under another name, since the app of the first tour may still be on its way out. */
const quickstart = (file: string) => example(`quickstart/${file}`).replaceAll("hello", "catalog");

test("Approve an override", async ({ page, editor, fleet, tour }) => {
  const override = quickstart("override.yaml");

  await tour.say("The app catalog runs nginx 1.27 on two clusters.", async () => {
    await fleet.apply(quickstart("app.yaml"));
    await inMatrix(page, "default/catalog").click();
    await expect(pageStatus(page)).toHaveText("Ready");
  });

  await tour.say(
    "An override patches it. This one is ApplyLater, so it will wait for an approval.",
    async () => {
      fleet.removeAfterwards(override);
      await navigate(page, "Editor");
      await editor.paste(override);
      await editor.preview();
      await expect(editor.pane).toContainText("Globalization catalog-image will wait for approval");
    },
  );

  await tour.say("Once submitted, it is in the inbox. No cluster has changed.", async () => {
    await editor.press("Submit for approval");
    await expect(editor.pane.getByRole("link", { name: "Review" })).toBeVisible();
    await navigate(page, "Approvals");
    await expect(row(page, "catalog-image")).toContainText("2 clusters");
    expect(await fleet.images("catalog")).toEqual(["nginx:1.27", "nginx:1.27"]);
  });

  await tour.say(
    "The review shows who wrote it, where it goes, and the diff of what runs there.",
    async () => {
      await row(page, "catalog-image").getByRole("link", { name: "Review" }).click();
      const diff = page.getByRole("group", { name: /Update Deployment .* on member-1, member-2/ });
      await expect(diff.getByRole("deletion")).toContainText("image: nginx:1.27");
      await expect(diff.getByRole("insertion")).toContainText("image: nginx:1.28");
      await diff.scrollIntoViewIfNeeded();
      await tour.picture("approval");
    },
  );

  await tour.say(
    "An approval is for this revision alone. A later edit would need another.",
    async () => {
      await page.getByRole("button", { name: "Approve for 2 clusters" }).click();
      await expect(pageStatus(page)).toHaveText("Released");
      await expect.poll(() => fleet.images("catalog")).toEqual(["nginx:1.28", "nginx:1.28"]);
    },
  );

  await tour.say("Both clusters now run nginx 1.28.", async () => {
    await page.getByRole("link", { name: "Watch catalog" }).click();
    for (const cluster of ["member-1", "member-2"])
      await expect(cell(page, "Deployment", "catalog", cluster)).toContainText(
        /Ready.*nginx:1\.28/,
      );
  });
});
