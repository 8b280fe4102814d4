import { ImageInspector } from "@/lib/kube/registry/inspector";
import { parseImage } from "@/lib/model/image";
import { pushImage } from "@/lib/sandbox/repositories/images";
import { listenOnLoopback } from "@/lib/sandbox/repositories/loopback";
import { Registry } from "@/lib/sandbox/repositories/registry";
import { rounded, timed } from "./figures";

const IMAGES = 20;

/** Asks about each pod's image as the agent does, all at once, and counts what reaches the registry. */
export async function benchImages(): Promise<void> {
  const registry = new Registry();
  for (let index = 0; index < IMAGES; index++)
    pushImage(registry, `app-${index}`, "latest", ["amd64", "arm64"]);
  let paths: string[] = [];
  const server = await listenOnLoopback((url, authorization) => {
    paths.push(url.pathname);
    return registry.handle(url, authorization);
  });

  const rows: Record<string, object> = {};
  for (const pods of [IMAGES, 1000, 50_000]) {
    paths = [];
    const inspector = new ImageInspector();
    const inspect = async (_: unknown, pod: number): Promise<void> => {
      const location = parseImage(`127.0.0.1:${server.port}/app-${pod % IMAGES}`);
      const result =
        location && (await inspector.inspect({ location, logins: [], pulledAlways: true }));
      if (!result || "error" in result) throw new Error(`No inspection: ${result?.error}`);
    };
    const { ms } = await timed(() => Promise.all(Array.from({ length: pods }, inspect)));
    rows[`${pods} pods, ${IMAGES} images`] = {
      "look-ups per image": paths.filter((path) => path.endsWith("/latest")).length / IMAGES,
      "requests per image": paths.length / IMAGES,
      ms: rounded(ms),
    };
  }
  await server.close();
  console.table(rows);
}
