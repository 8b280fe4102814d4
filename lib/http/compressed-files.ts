import { existsSync } from "node:fs";
import { readdir, readFile, writeFile } from "node:fs/promises";
import type { IncomingMessage, ServerResponse } from "node:http";
import { extname, join } from "node:path";
import { promisify } from "node:util";
import { brotliCompress } from "node:zlib";

const TYPES = new Map([
  [".js", "application/javascript; charset=UTF-8"],
  [".css", "text/css; charset=UTF-8"],
]);
const ADDRESS = "/_next/static/";
const SUFFIX = ".br";
/** Only Monaco is larger. It would add much to each build, and is on no page's first screen. */
const LARGEST = 400_000;

async function filesUnder(root: string): Promise<{ folder: string; names: string[] }> {
  const folder = join(root, ".next", "static");
  return { folder, names: existsSync(folder) ? await readdir(folder, { recursive: true }) : [] };
}

/** Writes a Brotli copy beside each built script and style sheet. Next itself has only gzip, which is a sixth larger. */
export async function compressFiles(root: string): Promise<void> {
  const { folder, names } = await filesUnder(root);
  const paths = names.filter((name) => TYPES.has(extname(name))).map((name) => join(folder, name));
  await Promise.all(
    paths.map(async (path) => {
      const bytes = await readFile(path);
      if (bytes.length <= LARGEST)
        await writeFile(path + SUFFIX, await promisify(brotliCompress)(bytes));
    }),
  );
}

type Sender = (request: IncomingMessage, response: ServerResponse) => boolean;

/** Gives a function that answers with such a copy, or returns false. They are read once, so no address is ever taken for a path. */
export async function compressedFiles(root: string): Promise<Sender> {
  const { folder, names } = await filesUnder(root);
  const copies = new Map<string, Buffer>();
  for (const name of names.filter((each) => each.endsWith(SUFFIX))) {
    const address = ADDRESS + encodeURI(name.slice(0, -SUFFIX.length));
    copies.set(address, await readFile(join(folder, name)));
  }
  return ({ method, url = "", headers }, response) => {
    const copy = copies.get(url);
    const isTaken = /\bbr\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))/.test(String(headers["accept-encoding"]));
    if (!copy || method !== "GET" || !isTaken) return false;
    response.writeHead(200, {
      "content-type": TYPES.get(extname(url)),
      "content-encoding": "br",
      "content-length": copy.length,
      // A file's name holds a hash of its content.
      "cache-control": "public, max-age=31536000, immutable",
      vary: "accept-encoding",
    });
    response.end(copy);
    return true;
  };
}
