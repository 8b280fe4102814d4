import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { compressedFiles } from "./compressed-files";
import { type Pages, refuseUpgrade } from "./server";

export interface NextOptions {
  /** The package's folder. */
  root: string;
  port: number;
  dev: boolean;
}

/** Loads the pages and routes under app/. */
export async function startNext({ root, port, dev }: NextOptions): Promise<Pages> {
  if (!dev && !existsSync(join(root, ".next", "BUILD_ID"))) {
    throw new Error(`The console is not built. Run "npm run build" in ${root}.`);
  }
  process.env.NEXT_TELEMETRY_DISABLED = "1";
  Object.assign(process.env, { NODE_ENV: dev ? "development" : "production" });
  const { default: next } = await import("next");

  // Unless it is given a server, Next listens for upgrades on the real one, past the gate.
  const upgrades = createServer();
  const hostname = "127.0.0.1";
  const app = next({ dir: root, dev, hostname, port, webpack: true, httpServer: upgrades });
  await app.prepare();
  const handle = app.getRequestHandler();
  const sendCompressed = dev ? undefined : await compressedFiles(root);
  return {
    async handle(request, response) {
      if (!sendCompressed?.(request, response)) await handle(request, response);
    },
    upgrade(request, socket, head) {
      // Only the development mode's reloading uses a WebSocket.
      if (!dev || !upgrades.emit("upgrade", request, socket, head)) refuseUpgrade(socket, 404);
    },
  };
}
