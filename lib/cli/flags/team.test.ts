import { Command } from "commander";
import { expect, test } from "vitest";
import { teamSettingsOf, withTeamOptions } from "./team";

function settingsFor(flags: string) {
  const command = withTeamOptions(new Command().exitOverride().configureOutput({ writeErr() {} }));
  return teamSettingsOf(command.parse(flags.split(" "), { from: "user" }).opts());
}

const PROXIED = "--team --listen 0.0.0.0 --behind-proxy";

test.each([
  ["--listen 0.0.0.0", "needs --team"],
  ["--listen ::", "needs --team"],
  ["--behind-proxy", "--behind-proxy needs --team"],
  ["--oidc-issuer https://id.example.com", "--oidc-issuer needs --team"],
  ["--team --listen 0.0.0.0 --public-url https://berth.example.com", "or --behind-proxy"],
  ["--team --public-url https://berth.example.com", "or --behind-proxy"],
  [PROXIED, "Add --public-url"],
  [`${PROXIED} --public-url http://berth.example.com`, "https://"],
  [`${PROXIED} --public-url http://localhost`, "https://"],
  [`${PROXIED} --public-url https://example.com/berth`, "no path"],
  ["--team --tls-cert a.pem", "go together"],
  ["--team --tls-cert missing.pem --tls-key missing.key", "Cannot use missing.pem"],
  ["--team --oidc-issuer http://id.example.com --oidc-client-id berth", "https://"],
  ["--team --oidc-client-id berth", "--oidc-issuer"],
])("%s is refused", (flags, why) => {
  expect(() => settingsFor(flags)).toThrow(why);
});

test("a declared proxy opens the way beyond loopback", () => {
  const oidc = "--oidc-issuer https://id.example.com --oidc-client-id berth";
  expect(settingsFor(`${PROXIED} --public-url https://berth.example.com ${oidc}`)).toMatchObject({
    listening: { host: "0.0.0.0" },
    team: { behindProxy: true, sessionSeconds: 28_800, oidc: { prefix: "oidc:" } },
  });
});
