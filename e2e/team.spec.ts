import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { AxeBuilder } from "@axe-core/playwright";
import { createServingIdentity } from "@/lib/sandbox/certificates";
import { CLIENT, serveOidc } from "@/test/support/oidc";
import { editorBindings, grantOf } from "@/test/support/team-documents";
import { feedOf, newApp, subscription, uniqueName, yaml } from "./support/documents";
import { navigate, row } from "./support/locators";
import { runBerth } from "./support/sandbox";
import { expect, test } from "./support/test";

test.use({ ignoreHTTPSErrors: true });

test("a team's editor signs in through OIDC, ships an app, and is told what is not theirs", async ({
  page,
  fleet,
  editor,
  expectFailure,
}) => {
  expectFailure(/40[13]/);
  const team = uniqueName("team");
  const app = newApp("till", team);
  const file = async (name: string, text: string) => {
    await writeFile(join(fleet.dir, name), text);
    return join(fleet.dir, name);
  };
  const bindings = editorBindings({ kind: "Group", name: `oidc:${team}` }, team);
  const namespace = { apiVersion: "v1", kind: "Namespace", metadata: { name: team } };
  const setUp = await file("team.yaml", yaml(namespace, grantOf(team, ["member-1"]), ...bindings));
  await fleet.kubectl("hub", "apply", "-f", setUp);

  const provider = await serveOidc({ ada: { email: "ada@example.com", groups: [team] } });
  const { certificate, key } = await createServingIdentity();
  const address = / at (https:\S+)\/\n/;
  process.env.BERTH_OIDC_CLIENT_SECRET = CLIENT.secret;
  const server = await runBerth(
    [
      ...["serve", "--kubeconfig", fleet.access.kubeconfig, "--port", "0", "--team"],
      ...[
        "--tls-cert",
        await file("tls.crt", certificate),
        "--tls-key",
        await file("tls.key", key),
      ],
      ...["--oidc-issuer", provider.issuer, "--oidc-client-id", CLIENT.id],
    ],
    (output) => address.test(output),
  );
  const violations = async () =>
    (await new AxeBuilder({ page }).setLegacyMode().analyze()).violations;
  try {
    const [, url] = address.exec(server.output)!;
    provider.register(url);
    await page.goto(`${url}/clusters`);
    await page.getByLabel("Kubernetes token").fill("wrong");
    await page.getByRole("button", { name: "Sign in with the token" }).click();
    await expect(page.getByRole("alert")).toHaveText("The hub does not accept that token.");
    expect(await violations()).toEqual([]);
    await page.getByRole("link", { name: /^Sign in with/ }).click();
    await page.getByLabel("Login").fill("ada");
    await page.getByRole("button", { name: "Continue" }).click();

    await expect(row(page, "member-1")).toBeVisible();
    await expect(row(page, "member-2")).toBeHidden();
    const joining = page.getByRole("button", { name: "Join a cluster…" });
    await expect(joining).toBeDisabled();
    await joining.focus();
    await expect(page.getByRole("tooltip")).toContainText("berth-admin");

    await navigate(page, "Editor");
    await editor.paste(
      yaml({ apiVersion: "v1", kind: "ConfigMap", metadata: { namespace: "shop", name: "x" } }),
    );
    await editor.preview();
    await expect(editor.pane).toContainText(`outside the Grant of ${team}`);
    const feeds = [namespace, app.deployment(2)];
    const own = subscription("till", feeds.map(feedOf));
    const text = yaml(...feeds, { ...own, metadata: { namespace: team, name: "till" } });
    fleet.removeAfterwards(text);
    await editor.paste(text);
    await editor.preview();
    await editor.press("Apply to 1 cluster");
    await expect(editor.pane.getByRole("link", { name: "Watch till" })).toBeVisible();
    await navigate(page, "Subscriptions");
    await expect(row(page, "till")).toContainText("Ready");
    await expect(row(page, "storefront")).toBeHidden();

    await page.getByRole("link", { name: "New Subscription" }).click();
    await expect(page.getByLabel("Hub namespace")).toHaveValue(team);
    await page.getByRole("checkbox", { name: `Deployment ${team}/${app.name}` }).check();
    await expect(page.getByText("It would run on 1 of 1 cluster.")).toBeVisible();

    await page.getByRole("button", { name: "Account: oidc:ada@example.com" }).click();
    await page.getByRole("menuitem", { name: "Sign out" }).click();
    await expect(page.getByRole("link", { name: /^sign out of/ })).toBeVisible();
    await page.getByRole("button", { name: "Sign in" }).click();
    await expect(page.getByRole("heading", { name: "Sign in to Berth" })).toBeVisible();
  } finally {
    await server.stop();
    provider.close();
    await fleet.cleanUp();
    await fleet.kubectl("hub", "delete", "--wait=false", "-f", setUp);
  }
});
