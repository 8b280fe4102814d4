import { gunzipSync, gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { createServingIdentity } from "@/lib/sandbox/certificates";
import { listenOnLoopback } from "@/lib/sandbox/repositories/loopback";
import { chartOf, serveCharts } from "@/test/support/chart-server";
import { metadataOf } from "./archive";
import { entriesIn } from "./index-shelf";
import { pickVersion, Repositories } from "./repositories";

const LOGIN = { username: "robot", password: "secret" };
const resolve = (source, login?) =>
  new Repositories().resolve({ chart: "app", version: "", ...source }, login);

async function listen(...args: Parameters<typeof listenOnLoopback>) {
  const server = await listenOnLoopback(...args);
  onTestFinished(server.close);
  return server;
}

test.each([
  ["", "2.0.0"],
  ["1.9", "1.9.0"],
  [">=1.0, <2", "1.10.0"],
  ["^1 != 1.10.0", "1.9.0"],
  [">2.0.0-0", "2.0.0"],
  ["3.0.0-rc.1", "3.0.0-rc.1"],
  ["--devel", undefined],
])("the version %j stands for %s", (asked, expected) => {
  expect(pickVersion(["1.9.0", "2.0.0", "1.10.0", "3.0.0-rc.1", "latest"], asked)).toBe(expected);
});

test.each(["http", "oci"])(
  "an %s repository tells a missing chart from one that it will not show",
  async (kind) => {
    const charts = await serveCharts(LOGIN);
    onTestFinished(charts.close);
    for (let minor = 0; minor < 120; minor++) charts.publish("app", `9.${minor}.0+build`);
    charts.publish("parts", "1.0.0", {}, { type: "library" });
    const failure = (fields, login = LOGIN) =>
      resolve({ ...charts[kind], ...fields }, login).catch(
        ({ name, message }) => `${name}: ${message}`,
      );

    expect(await resolve({ ...charts[kind], version: "<9.100" }, LOGIN)).toBe("9.99.0+build");
    expect(await failure({ chart: "other" })).toMatch(/^NoSuchChart/);
    expect(await failure({ version: "1.0.0" })).toMatch(/^NoSuchChart/);
    expect(await failure({ chart: "parts" })).toMatch(/^NoSuchChart.*library chart/);
    expect(await failure({}, { ...LOGIN, password: "wrong" })).toMatch(/^Error.*HTTP 401/);
  },
);

test("a chart whose schema refers to a file is refused by name, also in a subchart", async () => {
  const charts = await serveCharts();
  onTestFinished(charts.close);
  const outcome = (files: object) => {
    charts.publish("app", "1.0.0", files);
    return resolve(charts.http).catch(({ name, message }) => `${name}: ${message}`);
  };
  const schema = (size: object, more = {}) =>
    JSON.stringify({ ...more, properties: { size }, $defs: { size: { $id: "size.json" } } });
  const withSchema = (...args: Parameters<typeof schema>) => ({
    "values.schema.json": schema(...args),
  });

  for (const $ref of ["file:///schemas/size.json", "parts/size.json#/size", "/size"])
    expect(await outcome(withSchema({ $ref }))).toContain(
      `NoSuchChart: app/values.schema.json refers to the file ${$ref},`,
    );
  for (const keyword of ["$schema", "$dynamicRef", "$recursiveRef"])
    expect(await outcome(withSchema({ [keyword]: "file:///meta.json" }))).toContain(
      "refers to the file file:///meta.json",
    );
  const bad = withSchema({ allOf: [{ $ref: "file://size.json" }] });
  const packed = { "charts/db-1.0.0.tgz": chartOf("db", "1.0.0", bad).archive };
  expect(await outcome(packed)).toContain("db/values.schema.json refers to the file");
  expect(await outcome({ "charts/db/values.schema.json": bad["values.schema.json"] })).toContain(
    "app/charts/db/values.schema.json refers to the file",
  );

  for (const $ref of [
    "#/$defs/size",
    "size.json",
    "values.schema.json#/$defs/size",
    "https://schemas.example/size.json",
  ])
    expect(await outcome(withSchema({ $ref }))).toBe("1.0.0");
  const $id = "https://schemas.example/app.json";
  expect(await outcome(withSchema({ $ref: "parts/size.json" }, { $id }))).toBe("1.0.0");
  expect(await outcome({ "files/values.schema.json": bad["values.schema.json"] })).toBe("1.0.0");
});

test("what is not a chart's archive is refused, wherever it breaks off", async () => {
  const { archive } = chartOf("app", "1.0.0");
  for (const bytes of [
    Buffer.alloc(0),
    Buffer.from("<html>"),
    archive.subarray(0, -40),
    gzipSync(gunzipSync(archive).subarray(0, 530)),
  ])
    await expect(metadataOf(bytes)).rejects.toThrow("not a chart's archive");
});

test("a login follows neither an index nor a redirect to another server, and a wrong checksum is refused", async () => {
  const seen = [];
  const store = await listen(
    (_, authorization) => (
      seen.push(authorization),
      { status: 200, body: chartOf("app", "1.0.0").archive }
    ),
  );
  const entries = {
    app: [
      { version: "1.0.0", urls: [`${store.url}/app.tgz`] },
      { version: "2.0.0", urls: ["moved.tgz"] },
      { version: "3.0.0", urls: ["moved.tgz"], digest: "0".repeat(64) },
    ],
  };
  const { url } = await listen(({ pathname }, authorization) => {
    if (!authorization) return { status: 401 };
    return pathname === "/in/index.yaml"
      ? { status: 200, body: JSON.stringify({ entries }) }
      : { status: 302, headers: { location: store.url } };
  });
  for (const version of ["1.0.0", "2.0.0"]) await resolve({ repo: `${url}/in`, version }, LOGIN);
  expect(seen).toEqual([undefined, undefined]);
  await expect(resolve({ repo: `${url}/in` }, LOGIN)).rejects.toThrow("checksum");
});

test("a certificate that nobody vouches for is refused", async () => {
  const { key, certificate: cert } = await createServingIdentity();
  const { url } = await listen(() => ({ status: 404 }), { tls: { key, cert } });
  for (const repo of [url, url.replace("https", "oci")])
    await expect(resolve({ repo })).rejects.toMatchObject({
      name: "Error",
      message: expect.stringMatching(/certificate/),
    });
});

test("an index gives one chart's entries, with versions as text", () => {
  const index =
    "entries:\r\n  a:\r\n  - version: 1.0.0\r\n\r\n    urls:\r\n    - a.tgz\r\n  b:\r\n  - version: 1.10\r\n  c:\r\n  - version: 3.0.0\r\ngenerated: now\r\n";
  expect(entriesIn(index, "b")).toEqual([{ version: "1.10" }]);
  expect(entriesIn(index, "a")).toEqual([{ version: "1.0.0", urls: ["a.tgz"] }]);
  expect(entriesIn(index, "constructor")).toEqual([]);
  expect(() => entriesIn("<html>", "a")).toThrow("not a chart index");
});
