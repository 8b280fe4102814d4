import { once } from "node:events";
import { createServer } from "node:https";
import { expect, onTestFinished, test, vi } from "vitest";
import { objectsIn } from "@/lib/engine/helm/manifest";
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
