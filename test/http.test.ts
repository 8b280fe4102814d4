import { readdirSync } from "node:fs";
import { request as send } from "node:http";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { globalizations } from "@/lib/model/resources";
import { ROOT, startServe } from "./support/cli";
import { fleet, uniqueName } from "./support/fleet";

const TOKEN = "a-token-that-the-test-chose";
const bearer = { authorization: `Bearer ${TOKEN}` };

let server;
beforeAll(async () => {
  server = await startServe(fleet.kubeconfig, { BERTH_TOKEN: TOKEN });
});
afterAll(async () => expect((await server.stop()).exitCode).toBe(0));

/** Through node:http, since fetch refuses to send a Host or an Upgrade header. */
function open(path, { method = "GET", headers = {} } = {}) {
  const { hostname, port } = new URL(server.url);
  const request = send({ hostname, port, path, method, headers, agent: false });
  const response = new Promise((resolve, reject) => {
    request.on("response", resolve).on("upgrade", resolve).on("error", reject);
  });
  return { request, response };
}

async function call(path, { body, ...options } = {}) {
  const { request, response } = open(path, options);
  request.end(body);
  const answer = await response;
  return { status: answer.statusCode, headers: answer.headers, text: await text(answer) };
}

const post = (path, body) => call(path, { method: "POST", headers: bearer, body });

/** The address of each such file under app/, so that a new one cannot escape these tests. */
function addressesOf(file) {
  const paths = readdirSync(join(ROOT, "app"), { recursive: true });
  return paths
    .filter((path) => path.split("/").at(-1) === file)
    .map((path) => dirname(`/${path}`).replace(/\[[^/]+\]/g, "any"));
}

describe("without a login", () => {
  test.each(addressesOf("route.ts"))("%s answers 401", async (path) => {
    const wrong = {
      authorization: "Bearer wrong",
      cookie: `berth-${new URL(server.url).port}=wrong`,
    };
    for (const options of [{}, { method: "POST" }, { headers: wrong }]) {
      const answer = await call(`${path}?token=${TOKEN}`, options);
      expect([answer.status, JSON.parse(answer.text).code]).toEqual([401, "Unauthorized"]);
    }
  });

  test("pages and files show only the sign-in page", async () => {
    const [chunk] = /\/_next\/static\/[^"]+\.js/.exec((await call("/", { headers: bearer })).text);
    const files = [chunk, "/monaco/yaml.worker.js"];
    for (const path of files) expect((await call(path, { headers: bearer })).status).toBe(200);
    for (const path of [...addressesOf("page.tsx"), ...files, "/nowhere", "/x/../_next/image"]) {
      const answer = await call(path);
      expect([path, answer.status]).toEqual([path, 401]);
      expect(answer.text).toContain("Sign in to Berth");
    }
  });

  test("an upgrade is refused", async () => {
    const headers = { connection: "upgrade", upgrade: "websocket" };
    expect((await call("/_next/webpack-hmr", { headers })).status).toBe(401);
    expect((await call("/", { headers: { ...headers, ...bearer } })).status).toBe(404);
  });
});

describe("the launch token", () => {
  test("becomes a cookie and leaves the address, until the user signs out", async () => {
    const { status, headers } = await call(`/clusters?q=eu&token=${TOKEN}`);
    expect([status, headers.location]).toEqual([303, "/clusters?q=eu"]);
    const cookie = `berth-${new URL(server.url).port}=${TOKEN}`;
    expect(headers["set-cookie"]).toEqual([`${cookie}; Path=/; HttpOnly; SameSite=Lax`]);

    const session = await call("/api/session", { headers: { cookie } });
    expect(JSON.parse(session.text).user).toBe("admin");
    const out = await call("/api/signout", {
      method: "POST",
      headers: { cookie, origin: server.url },
    });
    expect(out.headers["set-cookie"][0]).toMatch(/^berth-\d+=; Max-Age=0/);
  });

  test("never redirects to another host", async () => {
    for (const path of [
      "//elsewhere.example/",
      "/\\elsewhere.example/",
      "/.//elsewhere.example/",
    ]) {
      expect((await call(`${path}?token=${TOKEN}`)).headers.location).toBe("/elsewhere.example/");
    }
  });

  test("if wrong, is said to be, on a form that keeps the rest of the address", async () => {
    const answer = await call(`/feeds?token=wrong&q=${encodeURIComponent('"><b>')}`);
    expect([answer.status, answer.headers["set-cookie"]]).toEqual([401, undefined]);
    expect(answer.text).toContain("That token is not valid");
    expect(answer.text).toContain('name="q" value="&#34;&#62;&#60;b&#62;"');
  });
});

test.each([
  [{ host: "elsewhere.example" }, 403],
  [{ host: "localhost.elsewhere.example" }, 403],
  [{ origin: "http://elsewhere.example" }, 403],
  [{ origin: "http://127.0.0.1:1" }, 403],
  [{ origin: "null" }, 403],
  [{ "sec-fetch-site": "same-site", "sec-fetch-mode": "no-cors" }, 403],
  [{ "sec-fetch-site": "cross-site", "sec-fetch-mode": "navigate" }, 200],
  [{ host: "localhost:9000", origin: "http://localhost:9000" }, 200],
])("with a login and %j, the answer is %i", async (headers, status) => {
  expect((await call("/api/session", { headers: { ...bearer, ...headers } })).status).toBe(status);
});

test("pages can be neither framed nor fed from other hosts, and run only scripts with their own nonce", async () => {
  const pages = await Promise.all([1, 2].map(() => call("/", { headers: bearer })));
  const [policy, other] = pages.map(({ headers }) => headers["content-security-policy"]);
  expect(policy).toMatch(/^default-src 'none'.*frame-ancestors 'none'$/);
  expect(policy).not.toBe(other);
  const [, nonce] = /script-src 'nonce-([^']+)' 'strict-dynamic';/.exec(policy);
  const { headers, text } = pages[0];
  const scripts = text.match(/<script[^>]*>/g);
  expect(scripts.filter((tag) => !tag.includes(`nonce="${nonce}"`))).toEqual([]);
  expect(headers["x-content-type-options"]).toBe("nosniff");
});

test("bad input is answered with its cause, and without the body", async () => {
  const files = [{ name: "app.yaml", text: "kind: Pod\n" }];
  const answers = await Promise.all([
    call("/api/clusters?size=9999", { headers: bearer }),
    call("/api/clusters/no/such", { headers: bearer }),
    post("/api/previews", '{"password": hunter2}'),
    post("/api/previews", JSON.stringify({ action: "apply", files })),
  ]);
  expect(answers.map(({ status, text }) => [status, JSON.parse(text)])).toMatchObject([
    [400, { message: expect.stringContaining("size") }],
    [404, { code: "NotFound" }],
    [400, { message: expect.not.stringContaining("hunter2") }],
    [422, { issues: [{ file: "app.yaml", line: 1, message: "apiVersion is required." }] }],
  ]);
});

test("a body over 32 MiB is refused, whether or not it declares its length", async () => {
  const size = 32 * 2 ** 20 + 1;
  for (const [headers, body] of [
    [{ "content-length": size }, "{"],
    [{}, Buffer.alloc(size, " ")],
  ]) {
    const { request, response } = open("/api/previews", {
      method: "POST",
      headers: { ...bearer, ...headers },
    });
    request.write(body);
    const answer = await response;
    expect([answer.statusCode, await text(answer)]).toEqual([
      413,
      expect.stringContaining("32 MiB"),
    ]);
    request.destroy();
  }
});

test("clients that leave in the middle do not stop the server", async () => {
  for (const path of ["/api/previews", "/api/session", "/", "/nowhere"]) {
    const headers = { ...bearer, expect: "100-continue", "content-length": 1000 };
    const { request, response } = open(path, { method: "POST", headers });
    request.on("continue", () => request.write("{", () => request.destroy()));
    await response.catch(() => undefined);
  }
  expect((await call("/api/session", { headers: bearer })).status).toBe(200);
});

test("a change on the hub arrives on the event stream", async () => {
  const { request, response } = open("/api/events", { headers: bearer });
  request.end();
  const stream = await response;
  expect(stream.headers["content-type"]).toBe("text/event-stream");
  let received = "";
  stream.on("data", (chunk) => (received += chunk)).on("error", () => undefined);

  const { apiVersion, kind } = globalizations;
  const metadata = { name: uniqueName() };
  await fleet.hub.create(globalizations, { apiVersion, kind, metadata, spec: {} });
  await vi.waitFor(() => expect(received).toMatch(/^data: \{"topics":\[.*"overrides"/m));
  request.destroy();
  await fleet.hub.delete(globalizations, metadata);
});
