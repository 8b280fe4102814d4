import { expect, test } from "vitest";
import { previewChange } from "@/lib/service/changes";
import { previewDecision } from "@/lib/service/decisions";
import { planOnline } from "@/lib/service/plan";
import { App, holdersOf } from "./support/app";
import { change, overrideOf, subscription } from "./support/changes";
import { on, proxyMember } from "./support/clusters";
import { useControllers } from "./support/controllers";
import { uniqueName } from "./support/fleet";
import { configMap, deployment, namespace, secret } from "./support/objects";
import { NOW } from "./support/overrides";
import { useService } from "./support/service";
import { deliverSettings, from } from "./support/settings";

const { as, apply, latest } = useService(useControllers());

const warningsOf = async (...objects: object[]) =>
  (await previewChange(as(), change(objects))).warnings;
const refused = (text: string) => ({
  code: "WouldBeRefused",
  message: expect.stringContaining(text),
});

test("a member's refusal of an immutable or unknown field is shown once, to author and approver", async () => {
  const app = await App.create();
  const web = deployment(app.space, "web", 1);
  await app.deliver([web]);
  await app.ready();
  const patching = (spec: object) => overrideOf(uniqueName(), web, { spec });

  expect(await warningsOf(patching({ minReadySeconds: 1 }))).toEqual([]);
  expect(await warningsOf(patching({ replica: 2 }))).toMatchObject([refused(".spec.replica")]);
  const labels = { tier: "web" };
  const immutable = patching({
    selector: { matchLabels: labels },
    template: { metadata: { labels } },
  });
  expect(await warningsOf(immutable)).toMatchObject([refused("immutable")]);
  await apply(immutable);
  const { findings } = await previewDecision(as("reviewer"), {
    revisions: [latest(immutable).revision],
  });
  expect(findings).toMatchObject([refused("The same object goes to member-2")]);
});

test("an object whose namespace is still to come is tried all the same, and not created", async () => {
  const space = uniqueName("app");
  const web = deployment(space, "web", 1);
  const app = [namespace(space), web, subscription(space, "app", [namespace(space), web])];
  expect(await warningsOf(...app)).toEqual([]);
  const typo = overrideOf(uniqueName(), web, { spec: { replica: 2 } }, NOW);
  expect(await warningsOf(...app, typo)).toMatchObject([refused("spec.replica")]);
  expect(await holdersOf(namespace(space))).toEqual([]);
  expect(await holdersOf(deployment("default", "web", 1))).toEqual([]);

  const homeless = configMap(space, "settings");
  const lost = change([homeless, subscription(space, "app", [homeless])]);
  const { preview, report } = await planOnline(as(), lost);
  for (const warnings of [
    preview.impact.subscriptions.items[0].warnings.items,
    report.subscriptions[0].warnings,
  ])
    expect(warnings).toMatchObject([{ code: "MissingNamespace" }]);
});

test("a refusal of a Secret quotes none of its values", async () => {
  const app = await App.create();
  const login = secret(app.space, "login", { stringData: { password: "hidden-feed" } });
  await app.deliver([login]);
  await app.ready();
  const type = "kubernetes.io/dockerconfigjson";
  for (const patch of [
    { type, stringData: { ".dockerconfigjson": "hidden-text" } },
    { strngData: { password: "hidden-typo" } },
    { data: { password: "aGlkZGVu" }, immutable: "maybe" },
  ]) {
    const preview = await previewChange(
      as(),
      change([overrideOf(uniqueName(), login, patch, NOW)]),
    );
    expect([...preview.warnings, ...preview.blockers].length).toBeGreaterThan(1);
    expect(JSON.stringify(preview)).not.toMatch(/hidden-|aGlkZGVu/);
  }
});

test.each(["drop", "hang"] as const)(
  "a member that does not answer (%s) is not taken to agree",
  async (fault) => {
    const { settings } = await deliverSettings({ subscribers: [on(1)] });
    const proxy = await proxyMember(1);
    proxy.fail(({ method }) => (method === "PATCH" ? fault : undefined));
    expect(await warningsOf(overrideOf(uniqueName(), settings, from("new")))).toMatchObject([
      { code: "NotChecked" },
    ]);
    proxy.heal();
  },
);
