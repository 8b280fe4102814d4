import { AxeBuilder } from "@axe-core/playwright";
import { customResourceDefinitions } from "@/lib/model/core-resources";
import { crdName, crdOf } from "@/lib/model/crd";
import { feedOf } from "@/lib/model/feed";
import { descriptions, subscriptions } from "@/lib/model/resources";
import { connect } from "@/lib/sandbox/access";
import { row } from "./support/locators";
import { runBerth } from "./support/sandbox";
import { expect, test } from "./support/test";

const KINDS = [subscriptions, descriptions];
const metadata = { namespace: "default", name: "legacy" };
const secret = { apiVersion: "v1", kind: "Secret", metadata, stringData: { key: "hunter2" } };
const labels = {
  "apps.clusternet.io/subs.name": "legacy",
  "apps.clusternet.io/subs.namespace": "default",
};

/** As another system would have installed it: without Berth's label, and taking any fields. */
function foreignDefinition(kind) {
  const definition = crdOf(kind);
  const openAPIV3Schema = { type: "object", "x-kubernetes-preserve-unknown-fields": true };
  definition.spec.versions = [
    { name: "v1alpha1", served: true, storage: true, schema: { openAPIV3Schema } },
  ];
  return definition;
}

test("a hub that another system runs is shown read-only, and left alone", async ({
  page,
  fleet,
  expectFailure,
}) => {
  // The overview asks before the console knows where it is.
  expectFailure(/403/);
  const hub = connect(fleet.access.members[2]);
  const store = (resource, fields) =>
    hub.apply(resource, {
      apiVersion: resource.apiVersion,
      kind: resource.kind,
      metadata,
      ...fields,
    });
  let server;
  try {
    for (const kind of KINDS) await hub.create(customResourceDefinitions, foreignDefinition(kind));
    for (const kind of KINDS) await expect(() => hub.list(kind)).toPass();
    const app = await store(subscriptions, {
      status: { desiredReleases: 2, completedReleases: 1 },
    });
    await store(descriptions, { metadata: { ...metadata, name: "other" } });
    await store(descriptions, {
      metadata: { ...metadata, labels },
      spec: { raw: [btoa(JSON.stringify(secret))] },
      status: { phase: "Failure", reason: "<b>quota</b> exceeded" },
    });
    const address = /(http:\S+)\/\?token=(\S+)/;
    const flags = ["--kubeconfig", fleet.access.kubeconfig, "--context", "member-3", "--port", "0"];
    server = await runBerth(["serve", ...flags], (output) => address.test(output));
    const [link, url] = address.exec(server.output)!;

    await page.goto(link);
    await expect(page.getByText("Clusternet looks after these, not Berth")).toBeVisible();
    await expect(row(page, "legacy")).toContainText("1 of 2 releases completed");
    await row(page, "legacy").getByRole("link", { name: "Descriptions" }).click();
    await expect(row(page, "legacy")).toContainText("<b>quota</b> exceeded");
    await expect(row(page, "other")).toHaveCount(0);
    expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
    await page.getByRole("link", { name: "legacy" }).click();
    await expect(page.getByRole("dialog")).toContainText("key: (hidden)");
    await page.keyboard.press("Escape");
    await page.getByRole("link", { name: "ManifestWork" }).click();
    await expect(page.getByText("This hub has no ManifestWork of OCM")).toBeVisible();

    const data = { action: "delete", objects: [feedOf(app)] };
    const refusal = await page.request.post(`${url}/api/changes`, { data });
    expect([refusal.status(), await refusal.text()]).toEqual([
      403,
      expect.stringContaining("writes nothing"),
    ]);
    expect(await hub.get(subscriptions, metadata)).toEqual(app);
  } finally {
    await page.close();
    await server?.stop();
    for (const kind of KINDS) await hub.delete(customResourceDefinitions, { name: crdName(kind) });
    await hub.close();
  }
});
