import { serveImages } from "@/test/support/image-server";
import { uniqueName } from "./support/documents";
import { attention, row } from "./support/locators";
import { expect, test } from "./support/test";

test("shows what stops an app from moving to arm64, and why a cluster is skipped", async ({
  page,
}) => {
  await page.goto("/");
  await attention(page, "An image cannot be inspected")
    .getByRole("link", { name: /watermark/ })
    .click();
  const table = (name: string) => page.getByRole("table", { name });
  await expect(row(table("Not inspected"), "watermark")).toContainText("has no such image");

  await page.getByRole("searchbox").fill("");
  await expect(row(table("Images"), "media/encoder").getByRole("cell")).toHaveText([
    "Yes",
    "–",
    "–",
    "–",
    "–",
    "media/transcoder",
  ]);
  await expect(row(table("Apps on arm64"), "storefront")).toContainText("Can move");

  await page.getByRole("link", { name: "Settings and conditions of member-2" }).click();
  await page.reload();
  await expect(row(page.getByRole("dialog"), "Degraded")).toContainText("NotDegraded");
  await page.keyboard.press("Escape");

  const transcoder = row(table("Apps on arm64"), "transcoder");
  await expect(transcoder).toContainText("encoder:7.1.0 has no arm64 build");
  await transcoder.getByRole("link").click();
  await expect(row(table("Verdicts"), "member-3")).toContainText("runs only on amd64");
});

test("lists a gated pod until its registry answers", async ({ page, fleet }) => {
  const [registry, name] = [await serveImages(), uniqueName("gated")];
  await page.goto("/nodes/architectures");
  try {
    registry.mode = "hanging";
    await fleet.kubectl("member-2", "run", name, "--image", registry.push("slow", "arm64"));
    const gated = page.getByRole("region", { name: "Gated pods" });
    await expect(row(gated, name)).toContainText("member-2");
    registry.recover();
    await expect(gated).toContainText("No pod is waiting.");
  } finally {
    registry.close();
    await fleet.kubectl("member-2", "delete", "pod", name, "--wait=false");
  }
});
