import { expect, test } from "vitest";
import { barTo, barToResolved, isPrivateChannel } from "./address";
import { parseImage, registriesIn, routeTo } from "./image";
import { readInput } from "./input";
import { loginsFor } from "./pull-secret";

const DIGEST = `sha256:${"a".repeat(64)}`;

test.each([
  ["nginx", "docker.io library/nginx latest"],
  ["team/web:1.2", "docker.io team/web 1.2"],
  ["index.docker.io/nginx:1", "docker.io library/nginx 1"],
  ["localhost/web", "localhost web latest"],
  ["registry:5000/a/b", "registry:5000 a/b latest"],
  ["[::1]:5000/web:v1", "[::1]:5000 web v1"],
  [`Quay.example/web:1@${DIGEST}`, `quay.example web ${DIGEST}`],
])("%s is read as %s", (image, parts) => {
  expect(Object.values(parseImage(image)!).join(" ")).toBe(parts);
});

test.each([
  "",
  "Web",
  "a.example/../b",
  "a.example/b?c",
  "u:p@a.example/b",
  "web:",
  "web@sha256:1",
])("%j is no image", (image) => expect(parseImage(image)).toBeUndefined());

test("a mirror stands in for its registry, and onlyMirrors spares all others but loopback", () => {
  const mirrors = "# ours\r\ndocker.io = https://u:p@mirror.example/hub\r\n";
  const registries = registriesIn({ mirrors, onlyMirrors: "true" });
  expect(registries.mirrors).toEqual({ "docker.io": "https://mirror.example/hub" });
  expect(routeTo("nginx", registries)).toMatchObject({
    location: { host: "mirror.example", repository: "hub/library/nginx" },
  });
  expect(routeTo("quay.example/web", registries)).toMatchObject({ skipped: true });
  expect(routeTo("127.0.0.1:5000/web", registries)).toHaveProperty("location");
});

test("a link-local address is barred however it is written", () => {
  const hosts = ["169.254.0.7", "0xa9fe0007", "2851995655", "[fe80::1]", "[::ffff:169.254.0.7]"];
  for (const host of hosts) expect(barTo(new URL(`https://${host}/`))).toContain("link-local");
  for (const address of ["169.254.0.7", "fe80::1%eth0", "::ffff:169.254.0.7"])
    expect(barToResolved(address)).toContain("link-local");
  for (const host of ["10.0.0.1", "169.254.example", "[fe8::1]", "127.0.0.1"])
    expect(barTo(new URL(`https://${host}/`))).toBeUndefined();
  expect(barTo(new URL("file:///etc/hosts"))).toBeDefined();
});

test("plain HTTP is private only on loopback", () => {
  const urls = ["https://a.example", "http://[::1]", "http://127.0.0.1.example", "http://10.0.0.1"];
  expect(urls.map((url) => isPrivateChannel(new URL(url)))).toEqual([true, true, false, false]);
});

const secretOf = (auths: object) => ({
  type: "kubernetes.io/dockerconfigjson",
  data: { ".dockerconfigjson": btoa(JSON.stringify({ auths })) },
});

test.each([
  ["a.example", "a.example/web", true],
  ["https://index.docker.io/v1/", "nginx", true],
  ["*.example", "a.example/web", true],
  ["*.example", "a.b.example/web", false],
  ["a.example", "a.example:5000/web", false],
  ["a.example", "a.example.other/web", false],
  ["a.example", "a-example.x/web", false],
  ["a.example/team", "a.example/team/web", true],
  ["a.example/team", "a.example/teammate/web", false],
])("a login for %s serves %s: %s", (key, image, serves) => {
  const secret = secretOf({ [key]: { username: "u", password: "p" } });
  expect(loginsFor(parseImage(image)!, [secret])).toHaveLength(Number(serves));
});

test("both forms of pull secret count, the last first, and a broken one is passed over", () => {
  const entries = JSON.stringify({ "a.example": { auth: btoa("old:p:q") } });
  const older = { type: "kubernetes.io/dockercfg", data: { ".dockercfg": btoa(entries) } };
  const broken = { type: older.type, data: { ".dockercfg": btoa("{") } };
  const newer = secretOf({ "a.example": { username: "new", password: "p" } });
  expect(loginsFor(parseImage("a.example/web")!, [older, broken, newer])).toEqual([
    { username: "new", password: "p" },
    { username: "old", password: "p:q" },
  ]);
});

test.each([
  ["v1beta1", "other", "{}", /metadata.name .* must be cluster/],
  ["v1alpha1", "other", "{}", /metadata.name .* must be cluster/],
  ["v1beta1", "cluster", "{plugins: {execFormatErrorMonitor: {}}}", /execFormatErrorMonitor/],
])("a %s config named %s with %s is refused", (version, name, spec, message) => {
  const text = `apiVersion: multiarch.openshift.io/${version}\nkind: ClusterPodPlacementConfig\nmetadata: {name: ${name}}\nspec: ${spec}`;
  expect(() => readInput([{ name: "config.yaml", text }], "default")).toThrow(message);
});
