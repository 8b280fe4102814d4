import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { newApp, uniqueName } from "./support/documents";
import { expect, test } from "./support/test";

const STOREFRONT = "/subscriptions/shop/storefront";
const RANKER = "/subscriptions/recommendations/ranker?tab=placement";
const CELL = "cluster=member-1/member-1&feed=apps/v1/Deployment/shop/storefront";
const DEPLOYMENT = "apiVersion=apps/v1&kind=Deployment&namespace=shop&name=storefront";

/** Each address, and words that show that it has loaded. */
const PAGES = [
  ["/", "shop/storefront"],
  ["/clusters", "eu-west"],
  ["/clusters/member-2/member-2", "arm64"],
  ["/clusters/map?colour=revision&app=shop/storefront", "Not placed"],
  ["/clusters?panel=join", "Kubeconfig"],
  ["/clusters/member-2/member-2?panel=delete", "Keeps running"],
  ["/clusters/member-2/member-2?tab=objects", "Running"],
  ["/clusters/member-2/member-2?tab=events", "Scheduled"],
  ["/subscriptions", "Static dividing"],
  [STOREFRONT, "weight 2"],
  [`${STOREFRONT}?tab=yaml`, "schedulingStrategy"],
  [`${STOREFRONT}?${CELL}`, "prices-in-euros #1"],
  [`${STOREFRONT}/example?${CELL}`, "apiVersion"],
  [`${STOREFRONT}?panel=delete`, "2 removed"],
  [`${STOREFRONT}?tab=revisions`, "Latest"],
  [`${STOREFRONT}?tab=graph`, "prices-in-euros"],
  [`${STOREFRONT}/edit`, "It would run on"],
  ["/rollouts?bulk=pause&of=all", "What would follow"],
  ["/rollouts/payments/checkout", "updated and healthy"],
  [`${RANKER}&step=1`, "env=staging"],
  [`${RANKER}&panel=rebalance`, "Everything would fit"],
  ["/nodes", "general"],
  ["/nodes/groups/member-2/member-2/pools", "Not matched"],
  ["/clusters/member-2/member-2?panel=group", "Nodes of roles"],
  ["/nodes/rules", "In force"],
  ["/nodes/rules/test?cluster=member-2/member-2&labels=workload%3Dbatch", "is set by"],
  [
    "/subscriptions/reports/reports?cluster=member-1/member-1&feed=apps/v1/Deployment/reports/renderer&view=trail",
    "is set by",
  ],
  ["/what-if", "is drained"],
  ["/works", "status-page"],
  ["/works/member-1/status-page", "CreateOnly"],
  ["/works/member-1/status-page?feed=apps/v1/Deployment/status/status-page", "readyReplicas:"],
  [
    "/what-if?if=remove+member-2&if=scale+Deployment+recommendations/ranker+99",
    "The cluster is lost",
  ],
  ["/nodes/architectures", "has no arm64 build"],
  ["/nodes/architectures?config=member-2/member-2", "AllComponentsReady"],
  ["/feeds", "StatefulSet"],
  [`/feeds/object?${DEPLOYMENT}`, "prices-in-euros"],
  [`/feeds/object?${DEPLOYMENT}&tab=fields&field=/spec/replicas`, "divides the replicas"],
  [`/feeds/object?${DEPLOYMENT}&tab=compare`, "USD"],
  ["/overrides", "ApplyLater"],
  ["/overrides/Globalization/storefront-release", "Revision 1"],
  ["/overrides/Localization/member-1/prices-in-euros?tab=history", "All its clusters"],
  ["/activity", "failing-"],
  ["/editor", "Paste or type YAML"],
  ["/approvals?tab=history", "prices-in-euros"],
  ["/approvals", "storefront-release"],
];

async function visitEveryView(page: Page, check: (view: string) => Promise<void>) {
  async function loaded(view: string, words: string) {
    await expect(page.getByText(words).first()).toBeVisible();
    await expect(page.getByRole("progressbar", { name: "Loading" })).toHaveCount(0);
    await check(view);
  }
  for (const [address, words] of PAGES) {
    await page.goto(address);
    await loaded(address, words);
  }
  await page.getByRole("button", { name: /^Policy/ }).click();
  await loaded("the policy", "Switch to Required");
  await page.keyboard.press("Escape");
  await page.getByRole("checkbox", { name: /storefront-release/ }).check();
  await page.keyboard.press("a");
  await loaded("a joint preview", "2 clusters change");
  await page.keyboard.press("Escape");
  await page.getByRole("link", { name: "storefront-release" }).click();
  await loaded("an approval", "2 clusters change");
  await page.getByRole("button", { name: "Choose clusters…" }).click();
  await page.getByRole("checkbox", { name: "member-1" }).check();
  await loaded("a partial approval", "1 cluster changes");
  await page.keyboard.press("Escape");
  await page.keyboard.press("ControlOrMeta+k");
  await loaded("the palette", "Enter to open");
  await page.goto("/clusters/member-1/member-1?panel=labels");
  await page.getByRole("button", { name: "Add a taint", exact: true }).click();
  await page.keyboard.type("evict");
  await page
    .getByRole("group", { name: "Taint evict" })
    .getByLabel("Effect")
    .selectOption("NoExecute");
  await loaded("a cluster's edit", "1 removed");
  await page.goto("/clusters/member-1/member-1?panel=drain");
  await loaded("a drain's preview", "Would not leave member-1");
  await page.goto("/editor?template=localization");
  await page.getByRole("textbox", { name: /YAML editor/ }).press("ControlOrMeta+Enter");
  await loaded("a preview", "1 cluster changes");
}

async function violationsOf(axe: AxeBuilder) {
  const { violations } = await axe.analyze();
  return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}

/** Pages scroll inside the window, so its width alone would show nothing. Only tables may scroll sideways. */
function spillsOf(page: Page) {
  return page
    .locator("html, main, form, [role=dialog], [tabindex='0']:not(:has(> table), .monaco-editor *)")
    .evaluateAll((all) =>
      all
        .filter((one) => one.matches("html, main") || getComputedStyle(one).overflowY === "auto")
        .filter((one) => one.scrollWidth > one.clientWidth + 1)
        .map((one) => one.outerHTML.slice(0, 200)),
    );
}

// Loading the views is most of the cost, so each is loaded once for all three checks.
test("every view passes axe in both themes, and none spills over a phone's width", async ({
  page,
  fleet,
}) => {
  test.setTimeout(900_000);
  // So that the colours of failure are on the screen too.
  const failing = newApp("failing", uniqueName("absent"));
  await fleet.apply(failing.text);
  await page.emulateMedia({ colorScheme: "light", reducedMotion: "reduce" });
  const desktop = page.viewportSize()!;
  const axe = () =>
    new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] });
  const check = async (view: string) => {
    expect.soft(await violationsOf(axe()), view).toEqual([]);

    await page.emulateMedia({ colorScheme: "dark" });
    await expect(page.locator(".monaco-editor.vs")).toHaveCount(0);
    const colours = axe().withRules(["color-contrast", "link-in-text-block"]);
    expect.soft(await violationsOf(colours), `${view}, dark`).toEqual([]);

    await page.setViewportSize({ width: 375, height: 740 });
    await expect.poll(() => spillsOf(page), `${view}, on a phone`).toEqual([]);

    await page.setViewportSize(desktop);
    await page.emulateMedia({ colorScheme: "light" });
  };
  await page.goto(failing.url);
  await expect(page.getByRole("link", { name: /on member-1: Failed/ }).first()).toBeVisible();
  await check("a failing Subscription");
  await visitEveryView(page, check);
});
