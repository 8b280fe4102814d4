import { once } from "node:events";
import { createServer as createPlainServer } from "node:http";
import { createServer } from "node:https";
import { ProxyAgent, request } from "undici";
import { expect, onTestFinished, test, vi } from "vitest";
import { objectsIn } from "@/lib/engine/helm/manifest";
import { startOutlet } from "@/lib/kube/helm/outlet";
import { runHelm } from "@/lib/kube/helm/run";
import { createServingIdentity } from "@/lib/sandbox/certificates";
import { chartOf } from "./support/chart-server";
import { fleet, helm } from "./support/fleet";

const { archive } = chartOf("app", "1.0.0");

test("helm sees none of the user's settings", async () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const name of ["HELM_NAMESPACE", "HELM_PLUGINS", "XDG_CONFIG_HOME", "HOME"])
    vi.stubEnv(name, "/users-own");
  const settings = await runHelm(fleet.programs.helm, {
    flags: ["env"],
    operands: [],
    patienceMs: 60_000,
  });
  expect(settings).toContain('HELM_NAMESPACE="default"');
  expect(settings).not.toContain("users-own");
});

test("names and values are data", async () => {
  const message = "$(id) `id` '\"; --set=a=b\n---\nno: \u0085\u007f é 🙂";
  const content = { archive, values: [{ message }] };
  const [settings] = objectsIn(
    await helm.template({ name: "shop", namespace: "--help" }, content, {}),
  );
  expect(settings.data.message).toBe(message);
  await expect(helm.template({ name: "--help", namespace: "a" }, content, {})).rejects.toThrow(
    "invalid release name",
  );
});

test("helm signs in with a connection's client certificate", async () => {
  const { ca, certificate: cert, key } = await createServingIdentity();
  const shown = [];
  const server = createServer(
    { cert, key, requestCert: true, rejectUnauthorized: false },
    (request, response) => {
      shown.push(request.socket.getPeerX509Certificate()?.toString().trim());
      response.writeHead(403).end();
    },
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const tls = { ca: Buffer.from(ca), cert: Buffer.from(cert), key: Buffer.from(key) };
  const cluster = {
    server: `https://127.0.0.1:${server.address().port}`,
    credentials: async () => ({ headers: {}, tls }),
  };
  const action = {
    name: "shop",
    namespace: "a",
    cluster,
    timeoutSeconds: 5,
    signal: new AbortController().signal,
  };
  await expect(helm.uninstall(action)).rejects.toThrow();
  expect(shown[0]).toBe(cert.trim());
});

test("what a chart's schema refers to is fetched by Berth, which checks the address", async () => {
  const asked = [];
  const server = createPlainServer((request, response) => {
    asked.push(request.headers["user-agent"] ?? "no browser or helm");
    response.end(JSON.stringify({ required: ["size"] }));
  });
  await once(server.listen(0, "localhost"), "listening");
  onTestFinished(() => void server.close());
  // Helm goes straight to loopback, unless its name is in capitals.
  const schema = { $ref: `http://LOCALHOST:${server.address().port}/values.json` };
  const chart = chartOf("app", "1.0.0", { "values.schema.json": JSON.stringify(schema) });
  const content = { archive: chart.archive, values: [] };
  await expect(helm.template({ name: "a", namespace: "a" }, content, {})).rejects.toThrow("size");
  expect(asked).toEqual(["no browser or helm"]);
});

test("helm's way out carries TLS from end to end", async () => {
  const { ca, certificate: cert, key } = await createServingIdentity();
  const server = createServer({ cert, key }, (_, response) => response.end("through"));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const outlet = await startOutlet();
  const dispatcher = new ProxyAgent({ uri: outlet.env.HTTPS_PROXY, requestTls: { ca } });
  onTestFinished(() => dispatcher.destroy().then(() => (outlet.close(), void server.close())));
  const { body } = await request(`https://127.0.0.1:${server.address().port}`, { dispatcher });
  expect(await body.text()).toBe("through");
});
