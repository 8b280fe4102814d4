import { example } from "../support/documents";
import { changedField, fleetMatrix, inMatrix, navigate, row } from "../support/locators";
import { expect, test } from "../support/tour";

test("Ask why", async ({ page, editor, tour }) => {
  const matrix = fleetMatrix(page);
  const verdicts = page.getByRole("table", { name: "Verdicts" });

  await tour.say(
    "Every decision keeps its reason. Why is the ranker not on member-3?",
    async () => {
      // The apps of the tours before this one.
      await expect(row(matrix, /default\/(hello|catalog)/)).toHaveCount(0);
      await tour.picture("overview");
      await row(matrix, "recommendations/ranker").getByRole("link", { name: "Not placed" }).hover();
    },
  );

  await tour.say("It asks for env=prod, and member-3 is a staging cluster.", async () => {
    await row(matrix, "recommendations/ranker").getByRole("link", { name: "Not placed" }).click();
    await expect(verdicts.getByRole("rowheader")).toHaveText(["member-3"]);
    await expect(verdicts).toContainText("the cluster has env=staging");
  });

  await tour.say(
    "The others share ten replicas by free room, within a limit for each region.",
    async () => {
      await page.getByRole("button", { name: "Clear filters" }).click();
      await expect(row(verdicts, "member-1")).toContainText(
        /Chosen.*of the 10 replicas.*Room for \d+ more/,
      );
      await expect(
        page.getByRole("figure", { name: "topology.kubernetes.io/region" }),
      ).toContainText(/eu-west \d.*us-east \d.*within the required 2/);
      await expect(page.getByRole("region", { name: "Rules" })).toContainText("at most 2 replicas");
      await tour.picture("placement");
    },
  );

  await tour.say("Why does the storefront charge euros on member-1?", async () => {
    await navigate(page, "Overview");
    await inMatrix(page, "shop/storefront").click();
    await expect(page.getByRole("link", { name: "Why not member-3" })).toBeVisible();
    await tour.picture("subscription");
  });

  await tour.say("Its graph shows which overrides reach which clusters.", async () => {
    await page.getByRole("link", { name: "Graph", exact: true }).click();
    const overrides = page.getByRole("list", { name: "Overrides", exact: true });
    await expect(overrides.getByRole("link", { name: "prices-in-euros" })).toContainText("In use");
    await tour.picture("graph");
  });

  await tour.say(
    "Each line names its source. A Localization replaced the feed's USD.",
    async () => {
      await page.getByRole("link", { name: "Summary", exact: true }).click();
      await page.getByRole("link", { name: "Deployment shop/storefront on member-1" }).click();
      await expect(page.locator(".view-line", { hasText: /EUR/ })).toContainText("prices-in-euros");
      await expect(changedField(page, "/env/0/value").getByRole("definition")).toHaveText([
        /EUR.*prices-in-euros/,
        /USD.*The feed/,
      ]);
      await tour.picture("blame");
    },
  );

  await tour.say("A pod's trail goes on to its node.", async () => {
    await page.getByRole("link", { name: "Pod trail" }).click();
    const node = page
      .getByRole("list", { name: "Pod trail" })
      .getByRole("listitem", { name: "Node" });
    await expect(node).toContainText("member-1");
    await node.scrollIntoViewIfNeeded();
  });

  await tour.say(
    "Ask before a change, too: more replicas would take a waiting release along.",
    async () => {
      await page.keyboard.press("Escape");
      await navigate(page, "Editor");
      const [, deployment] = example("demo/storefront.yaml").split("---\n");
      await editor.paste(deployment.replace("replicas: 9", "replicas: 12"));
      await editor.preview();
      await expect(row(editor.pane, "member-1")).toContainText("6 → 8");
      await expect(editor.pane.getByRole("status").filter({ hasText: "ride along" })).toContainText(
        "storefront-release",
      );
      await tour.picture("preview");
    },
  );
});
