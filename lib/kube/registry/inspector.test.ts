import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { parseImage } from "@/lib/model/image";
import { pushImage, pushIndex, pushManifest } from "@/lib/sandbox/repositories/images";
import { serveImages } from "@/test/support/image-server";
import { ImageInspector } from "./inspector";
import { mayUseRealm } from "./session";

const LOGIN = { username: "robot", password: "correct-horse-battery" };
const WRONG = { username: "robot", password: "wrong" };
const ARM = { platforms: ["linux/arm64"] };

async function serve(login?: typeof LOGIN) {
  const server = await serveImages(login);
  onTestFinished(server.close);
  return server;
}
const request = (image: string, logins: (typeof LOGIN)[] = [], pulledAlways = false) => ({
  location: parseImage(image)!,
  logins,
  pulledAlways,
});
const inspect = (...asked: Parameters<typeof request>) =>
  new ImageInspector().inspect(request(...asked));

afterEach(() => vi.useRealTimers());

test("an index counts its images, but no attestation and no entry without a platform", async () => {
  const { registry, host } = await serve();
  const entry = (platform: string) => pushManifest(registry, "app", platform);
  pushIndex(registry, "app", "latest", [
    { ...entry("linux/s390x"), platform: undefined },
    { ...entry("linux/ppc64le"), annotations: { "vnd.docker.reference.type": "attestation" } },
    ...["unknown/unknown", "windows/arm64", "linux/amd64", "linux/amd64"].map(entry),
  ]);
  expect(await inspect(`${host}/app`)).toEqual({ platforms: ["linux/amd64", "windows/arm64"] });
});

test("a digest wins over a tag, and what is sent for it must match", async () => {
  const server = await serve();
  const tagged = server.push("app", "amd64");
  const { digest } = pushImage(server.registry, "app", "other", ["arm64"]);
  expect(await inspect(`${tagged}@${digest}`)).toEqual(ARM);
  server.intercept = () => ({ status: 200, body: "{}" });
  expect(await inspect(`${tagged}@${digest}`)).toEqual({
    error: `what ${server.host} sent does not match its digest`,
  });
});

test("an operator bundle runs anywhere, alone or in an index", async () => {
  const { registry, host } = await serve();
  const labels = { "operators.operatorframework.io.bundle.mediatype.v1": "registry+v1" };
  const bundle = pushManifest(registry, "bundle", "linux/amd64", { tag: "1", labels });
  pushIndex(registry, "bundle", "2", [bundle]);
  for (const tag of [1, 2])
    expect(await inspect(`${host}/bundle:${tag}`)).toEqual({
      platforms: ["linux/amd64", "linux/arm64", "linux/ppc64le", "linux/s390x"],
    });
});

test("logins are tried in turn, and one's result serves no other", async () => {
  const server = await serve(LOGIN);
  const image = server.push("app", "arm64");
  const inspector = new ImageInspector();
  expect(await inspector.inspect(request(image, [WRONG, LOGIN]))).toEqual(ARM);
  for (const logins of [[], [WRONG]])
    expect(await inspector.inspect(request(image, logins))).toEqual({
      error: `${server.host} refuses access (HTTP 401), so check imagePullSecrets`,
    });
});

test("a redirect takes no credentials along, and its target may not ask for any", async () => {
  const [server, store] = [await serve(LOGIN), await serve()];
  const image = server.push("app", "arm64");
  store.push("app", "arm64");
  server.intercept = ({ pathname }) =>
    pathname.includes("/blobs/") && {
      status: 307,
      headers: { location: `http://${store.host}${pathname}` },
    };
  expect(await inspect(image, [LOGIN])).toEqual(ARM);

  const challenge = `Bearer realm="http://${store.host}/token"`;
  store.intercept = () => ({ status: 401, headers: { "www-authenticate": challenge } });
  expect(await inspect(image, [LOGIN])).toHaveProperty("error");
  expect(store.requests.map(({ authorization }) => authorization)).toEqual([undefined, undefined]);
});

test.each([
  ["https://registry.example", "https://auth.example", true],
  ["https://registry.example", "http://auth.example", false],
  ["https://registry.example", "http://127.0.0.1", false],
  ["http://127.0.0.1:5000", "http://localhost:5001", true],
  ["http://127.0.0.1:5000", "http://auth.example", false],
])("%s may send its login to %s: %s", (registry, realm, allowed) => {
  expect(mayUseRealm(new URL(registry), new URL(realm))).toBe(allowed);
});

test("an answer may not be huge, endless or late", async () => {
  const server = await serve();
  const image = server.push("app", "arm64");
  const errorOf = async (inspector = new ImageInspector()) =>
    ((await inspector.inspect(request(image))) as { error: string }).error;
  server.intercept = () => ({ status: 200, body: Buffer.alloc(5 * 2 ** 20) });
  expect(await errorOf()).toContain("more than 4 MiB");
  server.intercept = ({ pathname }) => ({ status: 302, headers: { location: pathname } });
  expect(await errorOf()).toContain("redirects too often");
  server.mode = "hanging";
  expect(await errorOf(new ImageInspector(50))).toContain("took too long");
});

test("many who ask cause one look-up; a tag that is always pulled is asked again after a minute", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  const server = await serve();
  const image = server.push("app", "arm64");
  const inspector = new ImageInspector();
  const ask = (always: boolean) => inspector.inspect(request(image, [], always));
  await Promise.all(Array.from({ length: 200 }, (_, index) => ask(index % 2 === 0)));
  server.push("app", "amd64");
  expect([await ask(true), server.lookUpsOf("app")]).toEqual([ARM, 1]);
  vi.advanceTimersByTime(61_000);
  expect(await ask(false)).toEqual(ARM);
  expect([await ask(true), server.lookUpsOf("app")]).toEqual([{ platforms: ["linux/amd64"] }, 2]);
});
