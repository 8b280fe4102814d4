import { createHash } from "node:crypto";
import { createWriteStream } from "node:fs";
import { chmod, rename } from "node:fs/promises";
import { basename, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { extract } from "tar";
import { type Dispatcher, EnvHttpProxyAgent, interceptors, request } from "undici";
import { messageOf } from "@/lib/model/errors";
import { catalog, type ProgramName } from "./catalog";
import { type Order, withProgressBar } from "./source";

type Get = (url: string) => Promise<Dispatcher.ResponseData>;

const architectures: Record<string, string> = { x64: "amd64", arm64: "arm64" };

/** This machine's architecture as the makers spell it, if all of them build for it. */
export const releaseArchitecture = architectures[process.arch];

export async function fetchReleases(order: Order): Promise<string> {
  const agent = new EnvHttpProxyAgent({ headersTimeout: 30_000, bodyTimeout: 60_000 });
  const dispatcher = agent.compose(interceptors.redirect({ maxRedirections: 5 }));

  const get: Get = async (original) => {
    const url = mirrored(original, order.env.BERTH_DOWNLOAD_MIRROR);
    const response = await request(url, { dispatcher, signal: order.signal }).catch((cause) => {
      throw new Error(`${url} did not answer: ${messageOf(cause)}`, { cause });
    });
    if (response.statusCode === 200) return response;
    await response.body.dump();
    throw new Error(`${url} answered with HTTP ${response.statusCode}`);
  };

  try {
    for (const name of order.names) await fetchRelease(name, order.staging, get);
    return order.staging;
  } finally {
    await agent.destroy();
  }
}

/** A mirror keeps each file under its maker's host name. */
function mirrored(url: string, mirror: string | undefined): string {
  return mirror ? `${mirror.replace(/\/$/, "")}/${url.slice("https://".length)}` : url;
}

async function fetchRelease(name: ProgramName, folder: string, get: Get): Promise<void> {
  const { url, checksumUrl, entry } = catalog[name].release(releaseArchitecture ?? process.arch);
  const expected = checksumOf(basename(url), await (await get(checksumUrl)).body.text());
  if (!expected) throw new Error(`${checksumUrl} holds no checksum for ${basename(url)}`);

  const file = join(folder, `${name}.download`);
  const actual = await save(await get(url), file, name);
  if (actual !== expected) {
    throw new Error(`${basename(url)} has the checksum ${actual}, but should have ${expected}`);
  }

  if (entry) await extract({ file, cwd: folder, strip: 1, preserveOwner: false }, [entry]);
  else await rename(file, join(folder, name));
  await chmod(join(folder, name), 0o755);
}

/** Reads a lone checksum, or a listing as `sha256sum` prints it. */
function checksumOf(file: string, listing: string): string | undefined {
  for (const line of listing.split("\n")) {
    const [, checksum, listed] = /^([\da-f]{64})(?:\s+\*?(\S+))?$/.exec(line.trim()) ?? [];
    if (checksum && basename(listed ?? file) === file) return checksum;
  }
  return undefined;
}

/** Resolves to the SHA-256 of what was written. */
async function save(from: Dispatcher.ResponseData, file: string, label: string): Promise<string> {
  const size = Number(from.headers["content-length"] ?? Infinity);
  const hash = createHash("sha256");
  await withProgressBar(label, (report) =>
    pipeline(
      from.body,
      async function* (chunks: AsyncIterable<Buffer>) {
        let received = 0;
        for await (const chunk of chunks) {
          hash.update(chunk);
          received += chunk.length;
          report(received / size);
          yield chunk;
        }
      },
      createWriteStream(file),
    ),
  );
  return hash.digest("hex");
}
