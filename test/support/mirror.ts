import { createHash } from "node:crypto";
import { once } from "node:events";
import { createReadStream } from "node:fs";
import { mkdir, stat, symlink } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { create } from "tar";
import { catalog, programNames, type Programs } from "@/lib/sandbox/programs/catalog";
import { releaseArchitecture } from "@/lib/sandbox/programs/releases";

export type Fault = "none" | "wrong checksum" | "stall" | "cut";

/** Serves real programs on loopback, packed and listed as their makers do. */
export async function startMirror(programs: Programs, scratch: string) {
  const files = new Map<string, string>();
  const checksums = new Map<string, string>();
  for (const name of programNames) {
    const { url, checksumUrl, entry } = catalog[name].release(releaseArchitecture);
    const file = entry ? await pack(programs[name], entry, join(scratch, name)) : programs[name];
    const sum = await sha256(file);
    const listing = `${"f".repeat(64)}  another.zip\n${sum}  ${basename(url)}\n`;
    files.set(url.slice("https:/".length), file);
    checksums.set(checksumUrl.slice("https:/".length), entry ? listing : sum);
  }

  const mirror = { url: "", fault: "none" as Fault, downloads: [] as string[], close };
  const server = createServer(async ({ url }, response) => {
    const checksum = checksums.get(url);
    if (checksum) {
      const wrong = checksum.replace(/[\da-f]{64}/g, "0".repeat(64));
      return response.end(mirror.fault === "wrong checksum" ? wrong : checksum);
    }
    // The makers redirect to their storage.
    if (files.has(url)) return response.writeHead(302, { location: `/storage${url}` }).end();
    const file = files.get(url.replace("/storage", ""));
    if (!file) return response.writeHead(404).end();

    mirror.downloads.push(basename(url));
    response.writeHead(200, { "content-length": (await stat(file)).size });
    if (mirror.fault === "stall") return response.write("half");
    if (mirror.fault === "cut") return response.write("half", () => response.destroy());
    await pipeline(createReadStream(file), response).catch(() => undefined);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  mirror.url = `http://127.0.0.1:${server.address().port}`;

  function close() {
    server.close().closeAllConnections();
  }
  return mirror;
}

async function pack(program: string, entry: string, cwd: string) {
  await mkdir(join(cwd, dirname(entry)), { recursive: true });
  await symlink(program, join(cwd, entry));
  const file = join(cwd, "release.tar.gz");
  await create({ file, cwd, follow: true, gzip: { level: 0 } }, [dirname(entry)]);
  return file;
}

async function sha256(file: string) {
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(file)) hash.update(chunk);
  return hash.digest("hex");
}
