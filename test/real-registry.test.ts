import { createHash } from "node:crypto";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import which from "which";
import { basic } from "@/lib/kube/registry/download";
import { ImageInspector } from "@/lib/kube/registry/inspector";
import { parseImage } from "@/lib/model/image";
import { listenOnLoopback } from "@/lib/sandbox/repositories/loopback";

const program = which.sync("docker-registry", { nothrow: true });
const LOGIN = { username: "robot", password: "correct-horse-battery" };
/** That password, through bcrypt. */
const HTPASSWD = "robot:$2b$04$abcdefghijklmnopqrstuupOWRSKKNe562z1DsLEArFuJDHVyRIMa";

const FORMATS = {
  oci: ["oci.image.config.v1", "oci.image.manifest.v1", "oci.image.index.v1"],
  docker: [
    "docker.container.image.v1",
    "docker.distribution.manifest.v2",
    "docker.distribution.manifest.list.v2",
  ],
};

async function startRegistry() {
  const folder = await mkdtemp(join(tmpdir(), "berth-registry-"));
  const spare = await listenOnLoopback(() => ({ status: 404 }));
  await spare.close();
  const host = `127.0.0.1:${spare.port}`;
  const config = {
    version: "0.1",
    storage: { inmemory: {} },
    http: { addr: host },
    auth: { htpasswd: { realm: "test", path: join(folder, "htpasswd") } },
  };
  await writeFile(config.auth.htpasswd.path, HTPASSWD);
  await writeFile(join(folder, "config.yaml"), JSON.stringify(config));
  const child = execa(program!, ["serve", join(folder, "config.yaml")], { reject: false });
  onTestFinished(async () => {
    child.kill();
    await child;
    await rm(folder, { recursive: true });
  });
  await expect.poll(async () => (await fetch(`http://${host}/v2/`)).status).toBe(401);
  return host;
}

/** Pushes a blob, or under a tag a manifest. */
async function push(base: string, type: string, content: object, tag?: string) {
  const mediaType = `application/vnd.${type}+json`;
  const body = JSON.stringify(tag ? { schemaVersion: 2, mediaType, ...content } : content);
  const digest = `sha256:${createHash("sha256").update(body).digest("hex")}`;
  const headers = { ...basic(LOGIN), "content-type": mediaType };
  const upload = !tag && (await fetch(`${base}/blobs/uploads/`, { method: "POST", headers }));
  const url = upload
    ? `${upload.headers.get("location")}&digest=${digest}`
    : `${base}/manifests/${tag}`;
  const answer = await fetch(url, { method: "PUT", headers, body });
  expect(answer.status, await answer.text()).toBe(201);
  return { mediaType, digest, size: body.length };
}

test.skipIf(!program)("images are read from docker-registry, with its login", async () => {
  const host = await startRegistry();
  const inspector = new ImageInspector();
  const inspect = (image: string, logins = [LOGIN]) =>
    inspector.inspect({ location: parseImage(`${host}/${image}`)!, logins });

  for (const [name, [configType, manifestType, indexType]] of Object.entries(FORMATS)) {
    const base = `http://${host}/v2/${name}`;
    const manifests = [];
    for (const architecture of ["amd64", "arm64"]) {
      const platform = { os: "linux", architecture };
      const config = await push(base, configType, platform);
      const manifest = await push(base, manifestType, { config, layers: [] }, architecture);
      manifests.push({ ...manifest, platform });
    }
    const { digest } = await push(base, indexType, { manifests }, "latest");

    const both = { platforms: ["linux/amd64", "linux/arm64"] };
    expect(await inspect(name)).toEqual(both);
    expect(await inspect(`${name}:arm64@${digest}`)).toEqual(both);
    expect(await inspect(`${name}:arm64`)).toEqual({ platforms: ["linux/arm64"] });
    expect(await inspect(`${name}:other`)).toEqual({ error: `${host} has no such image` });
    for (const logins of [[], [{ ...LOGIN, password: "wrong" }]])
      expect(await inspect(name, logins)).toEqual({ error: expect.stringContaining("HTTP 401") });
  }
});
