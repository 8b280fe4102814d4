import { expect, test } from "vitest";
import { stringify } from "yaml";
import { parseValue } from "@/lib/model/yaml-read";
import { agentKubeconfigOf } from "./kubeconfig-text";
import { plainConnection } from "./plain-kubeconfig";

const TOKEN = "hunter2hunter2";
const server = "https://127.0.0.1:1";

function config(user: object = {}, cluster: object = {}) {
  return stringify({
    "current-context": "a",
    contexts: [{ name: "a", context: { cluster: "a", user: "a" } }],
    clusters: [{ name: "a", cluster: { server, ...cluster } }],
    users: [{ name: "a", user: { token: TOKEN, ...user } }],
  });
}

test("an agent's kubeconfig reads back, also with a BOM and CRLF", async () => {
  const text = agentKubeconfigOf({ server, token: TOKEN, ca: "PEM\n" }, "oslo");
  const connection = plainConnection(`\ufeff# note\n${text}`.replaceAll("\n", "\r\n"));
  expect(connection).toMatchObject({ server, namespace: "oslo" });
  expect(await connection.credentials()).toMatchObject({
    headers: { authorization: `Bearer ${TOKEN}` },
    tls: { ca: "PEM\n", rejectUnauthorized: true },
  });
});

test("an agent's kubeconfig keeps a name that kubectl would read as a boolean, and any authority", async () => {
  const ca = "# Főtanúsítvány\nPEM\n";
  const text = agentKubeconfigOf({ server, token: TOKEN, ca }, "no");
  expect(parseValue(text).contexts[0].context.namespace).toBe("no");
  expect((await plainConnection(text).credentials()).tls.ca).toBe(ca);
});

test.each([
  [config({ exec: { command: "true" } }), "may not have exec"],
  [config({ "auth-provider": { name: "oidc" } }), "may not have auth-provider"],
  [config({ tokenFile: "token" }), "may not have tokenFile"],
  [config({ "client-certificate": "a", "client-key": "b" }), "client-certificate, client-key"],
  [config({}, { "certificate-authority": "ca" }), "may not have certificate-authority"],
  [config({}, { "proxy-url": `http://me:${TOKEN}@127.0.0.1:1` }), "may not have proxy-url"],
  [config({ [TOKEN]: null }), "may not have an unknown field"],
  [config({ "client-key-data": `${TOKEN}!` }), "users[0].user"],
  [config({}, { server: `https://me:${TOKEN}@127.0.0.1:1` }), "must be an https address"],
  [config({}, { server: "http://oslo.example" }), "must be an https address"],
  [config({}, { server: "https://169.254.0.7" }), "not link-local"],
  [`users:\n- token: "${TOKEN}\n  x: [`, "is not valid YAML"],
  [`users: *${TOKEN}`, "is not valid YAML"],
  [TOKEN, "not a kubeconfig"],
])("refusal %# names the mistake, and quotes no secret", (text, words) => {
  expect(() => plainConnection(text)).toThrow(words);
  expect(() => plainConnection(text)).not.toThrow(TOKEN);
});
