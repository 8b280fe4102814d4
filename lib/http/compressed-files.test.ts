import { once } from "node:events";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { compressedFiles, compressFiles } from "./compressed-files";

test("a built script goes out in Brotli, to those who take it", async () => {
  const root = await mkdtemp(join(tmpdir(), "berth-files-"));
  onTestFinished(() => rm(root, { recursive: true }));
  const folder = join(root, ".next", "static", "[name]");
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, "page.js"), "run();");
  await compressFiles(root);
  const send = await compressedFiles(root);
  const server = createServer(
    (request, response) => send(request, response) || response.end("Next"),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());

  const base = `http://127.0.0.1:${(server.address() as AddressInfo).port}/_next/static`;
  const get = async (name: string, encodings: string) =>
    (
      await fetch(`${base}/%5Bname%5D/${name}`, { headers: { "accept-encoding": encodings } })
    ).text();
  expect(await get("page.js", "gzip, br")).toBe("run();");
  expect(await get("page.js", "br;q=0.5")).toBe("run();");
  expect(await get("page.js", "gzip")).toBe("Next");
  expect(await get("page.js", "br;q=0, gzip")).toBe("Next");
  expect(await get("other.js", "br")).toBe("Next");
});
