import { AxeBuilder } from "@axe-core/playwright";
import { divided, feedOf, newApp, subscription, uniqueName, yaml } from "./support/documents";
import type { Fleet } from "./support/fleet";
import {
  attention,
  cell,
  changedField,
  inMatrix,
  navigate,
  pageStatus,
  row,
} from "./support/locators";
import { Operator } from "./support/operator";
import { test as base, expect as hasty } from "./support/test";

// These hold on the demo's fleet, and on one that `--simulate` has made large.
const test = base.extend<{ operator: Operator; prod: number }>({
  prod: async ({ fleet }, use) => use(await fleet.countClusters("env=prod")),
  operator: ({ page, prod }, use) => use(new Operator(page, prod > 4)),
});

// There, each change is a thousand writes.
const expect = hasty.configure({ timeout: 180_000 });
test.describe.configure({ timeout: 900_000 });

/** Two replicas on every production cluster. */
async function wideApp(fleet: Fleet, prefix: string) {
  const app = newApp(prefix);
  const everywhere = (...feeds) => subscription(app.name, feeds.map(feedOf));
  await fleet.apply(app.deployment(2), app.service, everywhere(app.deployment(), app.service));
  await fleet.awaitHealth(app.name, "Ready");
  return { ...app, everywhere };
}

test("1. triage: what is broken shows without a click", async ({ page, fleet, operator }) => {
  const app = newApp("refused", uniqueName("absent"));
  await fleet.apply(app.deployment(), app.service, app.placed());
  await operator.start();
  const groups = page.getByRole("region", { name: "Needs attention" }).getByRole("group");
  const failing = attention(page, "An object is refused or failing")
    .getByRole("listitem")
    .filter({ hasText: app.name });
  await expect(failing).toContainText(/absent-.*(ago|now)/);
  await expect(failing).toBeInViewport();
  await expect(groups).toContainText([
    /^Failed.*refused or failing/,
    /^Unknown.*cannot be inspected.*watermark.*(ago|now)/,
    /^Waiting.*waits for approval.*storefront-release.*(ago|now)/,
  ]);
  await operator.hasClicked(0);
});

test("2. find an app: which version runs where, in one click", async ({
  page,
  fleet,
  operator,
  prod,
}) => {
  const app = await wideApp(fleet, "found");
  await fleet.apply(app.pin("member-2", "nginx:1.28"));
  await expect.poll(() => fleet.image("member-2", app.name)).toBe("nginx:1.28");
  await operator.start();
  await operator.open(inMatrix(page, `default/${app.name}`), `default/${app.name}`);
  const versions = page.getByRole("table", { name: "Versions" });
  if (operator.isFleetLarge) {
    await expect(row(versions, "nginx:1.27")).toContainText(`${prod - 1} ready`);
    await expect(row(versions, "nginx:1.28")).toContainText(/member-2.*1 ready.*2\/2/);
    await expect(versions).toBeInViewport();
  }
  await operator.narrowTo("member-");
  const on = (cluster: string) => cell(page, "Deployment", app.name, cluster);
  await expect(on("member-1")).toContainText(/Ready.*2\/2.*nginx:1\.27/);
  await expect(on("member-2")).toContainText(/Ready.*2\/2.*nginx:1\.28/);
  await expect(on("member-2")).toBeInViewport();
  await expect(page.getByRole("columnheader", { name: /^member-2/ })).toContainText("Revision 2");
  await operator.hasClicked(1);

  // A filter brings the table of versions to a small fleet too.
  await page.goto(`${app.url}?q=member-`);
  await expect(row(versions, "nginx:1.27")).toContainText(`${prod - 1} ready`);
  await row(versions, "nginx:1.28").getByRole("link", { name: "member-2" }).click();
  await expect(on("member-1")).toBeHidden();
  await expect(on("member-2")).toBeVisible();
});

test("3. preview: what an edit will do in two clicks, and a third applies it", async ({
  page,
  editor,
  fleet,
  operator,
  prod,
}) => {
  const app = await wideApp(fleet, "previewed");
  await operator.start();
  await navigate(page, "Editor");
  await editor.paste(yaml(app.deployment(3, "nginx:1.28"), app.everywhere(app.deployment())));
  await editor.preview();
  const impact = editor.pane.getByRole("article", { name: app.name });
  await expect(impact).toContainText(/Deletions.*Service.*member-1.*2 → 3.*Objects.*nginx:1\.28/);
  await expect(impact.getByRole("group", { name: /^Delete Service/ })).toBeInViewport();
  // All clusters get the same change, so there is one diff.
  await expect(impact.getByRole("group", { name: /^Update Deployment/ })).toHaveCount(1);
  await operator.hasClicked(2);
  expect(await fleet.image("member-1", app.name)).toBe("nginx:1.27");

  await editor.press(`Apply to ${prod} clusters`);
  await expect.poll(() => fleet.images(app.name)).toEqual(["nginx:1.28", "nginx:1.28"]);
  await operator.hasClicked(3);
});

test("4. approve: what is being released in one click, and a second approves", async ({
  page,
  fleet,
  operator,
  prod,
}) => {
  const app = await wideApp(fleet, "reviewed");
  await fleet.apply(app.release("nginx:1.28"));
  await page.request.get(`/?token=${fleet.ready.reviewerToken}`);
  await operator.start();
  await attention(page, "An override waits for approval")
    .getByRole("link", { name: app.name })
    .click();
  await expect(page.getByRole("definition").filter({ hasText: "admin" })).toBeInViewport();
  await expect(page.getByRole("heading", { level: 1 })).toContainText(/revision 1/i);
  const effect = page.getByRole("region", { name: "What approving does" });
  await expect(effect).toContainText(`${prod} clusters change`);
  await expect(effect.getByRole("deletion")).toContainText("image: nginx:1.27");
  await expect(effect.getByRole("insertion")).toContainText("image: nginx:1.28");
  await operator.hasClicked(1);

  await page.getByRole("button", { name: `Approve for ${prod} clusters` }).click();
  await expect(page.getByText("Approved by reviewer")).toBeVisible();
  await expect.poll(() => fleet.images(app.name)).toEqual(["nginx:1.28", "nginx:1.28"]);
  await operator.hasClicked(2);
});

test("5. explain placement: why here and why not there, in two clicks", async ({
  page,
  operator,
}) => {
  await operator.start();
  await operator.open(inMatrix(page, "media/transcoder"), "media/transcoder");
  await page.getByRole("link", { name: "Placement", exact: true }).click();
  const verdicts = page.getByRole("table", { name: "Verdicts" });
  await expect(verdicts).toBeVisible();
  await expect(page.getByRole("region", { name: "Rules" })).toContainText("Subscriber 1 takes");
  await operator.narrowTo("member-");
  await expect(row(verdicts, "member-1")).toContainText(/Chosen.*every feed/);
  await expect(row(verdicts, "member-3")).toContainText(/Excluded.*runs only on amd64/);
  await operator.hasClicked(2);
});

test("6. trace a value: who set it and who lost, within three clicks", async ({
  page,
  fleet,
  operator,
}) => {
  const app = await wideApp(fleet, "traced");
  const global = app.release("nginx:global");
  global.spec.overridePolicy = "ApplyNow";
  await fleet.apply(global, app.pin("member-2", "nginx:local"));
  await expect.poll(() => fleet.images(app.name)).toEqual(["nginx:global", "nginx:local"]);
  await operator.start();
  await operator.open(inMatrix(page, `default/${app.name}`), `default/${app.name}`);
  await operator.narrowTo("member-2");
  await cell(page, "Deployment", app.name, "member-2").click();
  const image = changedField(page, "/containers/0/image");
  await expect(image.getByRole("definition")).toHaveText([
    /nginx:local.*Localization/,
    /nginx:global.*Globalization/,
    /nginx:1\.27.*The feed/,
  ]);
  await expect(image).toBeInViewport();
  await operator.hasClicked(2);
});

test("7. follow a rollout in one click, pause it in two, and roll back in three", async ({
  page,
  fleet,
  operator,
}) => {
  const app = await wideApp(fleet, "followed");
  await fleet.apply(app.staged());
  await fleet.apply(app.deployment(2, "nginx:1.28"));
  await operator.start();
  await attention(page, "A rollout waits for approval")
    .getByRole("link", { name: app.name })
    .click();
  await expect(page.getByRole("listitem", { name: "canary" })).toContainText("Passed");
  await expect(page.getByRole("listitem", { name: "rest" })).toBeInViewport();
  const clusters = page.getByRole("table", { name: "Clusters" });
  await expect(row(clusters, "member-1")).toContainText(/rest.*1.*waits for an approval/);
  await expect(page.getByRole("region", { name: "What changes" })).toContainText("nginx:1.28");
  await operator.hasClicked(1);
  await page.getByRole("button", { name: "Pause" }).click();
  await expect(pageStatus(page)).toHaveText("Paused");
  await operator.hasClicked(2);

  await operator.start();
  await attention(page, /rollout is paused/)
    .getByRole("link", { name: app.name })
    .click();
  await page.getByRole("button", { name: "Roll back to 1…" }).click();
  await expect(page.getByRole("dialog").getByRole("insertion").last()).toContainText("nginx:1.27");
  expect(await fleet.images(app.name)).toEqual(["nginx:1.27", "nginx:1.28"]);
  await page.getByRole("button", { name: "Roll back 1 cluster" }).click();
  await expect.poll(() => fleet.images(app.name)).toEqual(["nginx:1.27", "nginx:1.27"]);
  await operator.hasClicked(3);
});

test("8. debug: the member's error, events and drift, in two clicks", async ({
  page,
  fleet,
  operator,
}) => {
  const app = await wideApp(fleet, "debugged");
  // A label drifts, since a new count would make it Progressing for a while, and its panel differ.
  const deployment = app.deployment(2);
  const labelled = { ...deployment, metadata: { ...deployment.metadata, labels: { tier: "web" } } };
  const tier = () => fleet.deployed("member-1", app.name, ".metadata.labels.tier");
  await fleet.apply(labelled, app.pin("member-1", "nginx:1.28-crash"));
  await expect.poll(tier).toBe("web");
  await fleet.awaitHealth(app.name, "Failed");
  await fleet.kubectl("member-1", "label", `deployment/${app.name}`, "tier=db", "--overwrite");
  await expect.poll(tier).toBe("web");
  await operator.start();
  await attention(page, "An object is refused or failing")
    .getByRole("link", { name: app.name })
    .click();
  await cell(page, "Deployment", app.name, "member-1").click();
  const panel = page.getByRole("dialog");
  await expect(panel.getByRole("alert")).toContainText("CrashLoopBackOff");
  await expect(panel.getByRole("table", { name: "Drift" })).toContainText(/tier.*kubectl/);
  const events = panel.getByRole("region", { name: "Events" });
  await expect(events).toContainText("ScalingReplicaSet");
  await expect(events).toBeInViewport();
  await operator.hasClicked(2);
});

test.describe(() => {
  test.afterEach(({ fleet }) =>
    fleet.patchCluster("member-3", {
      metadata: { annotations: { "berth.dev/maintenance": null } },
    }),
  );

  test("9. drain: what moves and what does not fit in two clicks, and a third begins", async ({
    page,
    fleet,
    operator,
  }) => {
    // The demo divides nothing onto member-3, so later tests find its replicas where they were.
    const [app, stuck] = [newApp("drained"), newApp("stuck")];
    await fleet.apply(
      ...[app.deployment(), app.service, app.placed({ "member-1": 2, "member-3": 1 })],
      ...[stuck.deployment(1), stuck.service, stuck.placed({ "member-3": 1 })],
    );
    const replicas = () => fleet.replicas(app.name, "member-1", "member-3");
    await expect.poll(replicas).toEqual([4, 2]);
    await fleet.awaitHealth(stuck.name, "Ready");
    await fleet.awaitHealth(app.name, "Ready");
    await fleet.awaitDepartures();
    await operator.start();
    await operator.open(inMatrix(page, "member-3"), "member-3");
    await page.getByRole("button", { name: "Drain…" }).click();
    const panel = page.getByRole("dialog");
    const moves = panel.getByRole("article", { name: app.name });
    await expect(row(moves, "member-3")).toContainText("2 → 0");
    await expect(row(moves, "member-1")).toContainText("4 → 6");
    await expect(panel.getByRole("alert").filter({ hasText: "would not fit" })).toContainText(
      stuck.name,
    );
    await expect(row(panel, "platform/logging")).toContainText("Stays");
    await operator.hasClicked(2);
    expect(await replicas()).toEqual([4, 2]);

    await panel.getByRole("button", { name: "Drain", exact: true }).click();
    const progress = page.getByRole("table", { name: "Drain" });
    await expect(row(progress, app.name)).toContainText("Moved");
    await expect(row(progress, stuck.name)).toContainText("Blocked");
    await operator.hasClicked(3);
    expect(await replicas()).toEqual([6, 0]);
    expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);

    await page.getByRole("button", { name: "Uncordon…" }).click();
    await expect(row(moves, "member-3")).toContainText("0 → 2");
    await panel.getByRole("button", { name: /^Uncordon/ }).click();
    await expect.poll(replicas).toEqual([4, 2]);
  });
});

test("10. check nodes: why a pod waits, in three clicks", async ({ page, fleet, operator }) => {
  const app = newApp("huge");
  const deployment = app.deployment(1, "registry.example/media/encoder:7.1.0");
  const { metadata, spec } = deployment.spec.template;
  Object.assign(metadata, { labels: { ...metadata.labels, workload: "batch" } });
  Object.assign(spec.containers[0], { resources: { requests: { cpu: "15" } } });
  const onOne = subscription(app.name, [feedOf(deployment)], divided({ "member-1": 1 }));
  await fleet.apply(deployment, onOne);
  await expect.poll(() => fleet.deployed("member-1", app.name, ".status.replicas")).toBe("1");
  await operator.start();
  await operator.open(inMatrix(page, `default/${app.name}`), `default/${app.name}`);
  await cell(page, "Deployment", app.name, "member-1").click();
  await page.getByRole("link", { name: "Pod trail" }).click();
  const step = (name: string) =>
    page.getByRole("list", { name: "Pod trail" }).getByRole("listitem", { name });
  await expect(step("Subscription")).toContainText(app.name);
  await expect(step("Rules")).toContainText("is set by batch");
  // While it is gated, this step says so instead.
  await expect(step("Architecture")).toContainText("amd64. Its images run there.");
  await expect(step("Node")).toContainText("0 of 4 nodes fit");
  await expect(step("Node")).toContainText("Has too little free cpu");
  await expect(step("Node")).toContainText("batch of pools, which has 1 node.");
  await operator.hasClicked(3);
});
