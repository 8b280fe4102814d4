import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { isEndpoint, type Operation, openApiOf } from "@/lib/contract/openapi";

const ROOT = join(import.meta.dirname, "..");
export const OPENAPI_FOLDER = "public/docs";

export async function operations(): Promise<Operation[]> {
  const folder = join(ROOT, "lib", "contract");
  const files = (await readdir(folder)).filter((file) => !file.endsWith(".test.ts")).sort();
  const found: Operation[] = [];
  for (const file of files) {
    const exported = (await import(join(folder, file))) as Record<string, unknown>;
    const source = await readFile(join(folder, file), "utf8");
    for (const [name, endpoint] of Object.entries(exported)) {
      if (!isEndpoint(endpoint)) continue;
      found.push({
        name,
        tag: file.replace(/\.ts$/, ""),
        endpoint,
        about: commentOn(name, source),
      });
    }
  }
  return found;
}

function commentOn(name: string, source: string): string | undefined {
  const pattern = new RegExp(`/\\*\\*((?:(?!\\*/)[^])*)\\*/\\s*export const ${name} =`);
  return pattern
    .exec(source)?.[1]
    ?.replace(/\s*\n\s*\*?\s*/g, " ")
    .trim();
}

export async function buildOpenApi(): Promise<void> {
  const { version } = JSON.parse(await readFile(join(ROOT, "package.json"), "utf8")) as {
    version: string;
  };
  const document = openApiOf(await operations(), version);
  await mkdir(join(ROOT, OPENAPI_FOLDER), { recursive: true });
  await writeFile(join(ROOT, OPENAPI_FOLDER, "openapi.json"), JSON.stringify(document, null, 1));
}
