import { once } from "node:events";
import { mkdir, writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { join } from "node:path";

/** Gets a chart's rendered YAML before helm acts on it, and gives the YAML to act on. */
export type Amend = (manifest: string) => Promise<string>;

export interface PostRenderer {
  flags: string[];
  env: Record<string, string>;
  /** What `amend` threw. */
  failure(): unknown;
  close(): void;
}

/** Helm expands variables in a plugin's arguments, so this must hold no dollar sign. */
const RELAY = 'process.stdin.pipe(require("net").connect("amend.sock")).pipe(process.stdout)';

/** Helm 4 takes a post-renderer only as a plugin. This one hands the text to us, over a socket in `home`. */
export async function startPostRenderer(home: string, amend: Amend): Promise<PostRenderer> {
  const plugins = join(home, "plugins");
  const plugin = {
    apiVersion: "v1",
    type: "postrenderer/v1",
    name: "berth",
    version: "1.0.0",
    runtime: "subprocess",
    runtimeConfig: { platformCommand: [{ command: process.execPath, args: ["-e", RELAY] }] },
  };
  await mkdir(join(plugins, "berth"), { recursive: true });
  await writeFile(join(plugins, "berth", "plugin.yaml"), JSON.stringify(plugin));

  let failure: unknown;
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    let manifest = "";
    socket.setEncoding("utf8").on("data", (chunk: string) => (manifest += chunk));
    socket.on("error", () => undefined);
    socket.on("end", () => {
      amend(manifest).then(
        (amended) => socket.end(amended),
        // Helm refuses an empty answer, so nothing is applied.
        (error: unknown) => ((failure = error), socket.end()),
      );
    });
  });
  await once(server.listen(join(home, "amend.sock")), "listening");
  return {
    flags: ["--post-renderer=berth"],
    env: { HELM_PLUGINS: plugins },
    failure: () => failure,
    close: () => void server.close(),
  };
}
