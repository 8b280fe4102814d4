import { existsSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { KubeClient } from "@/lib/kube/client";
import { helmCharts } from "@/lib/model/resources";
import type { Folder } from "../folder";
import { writePrivateFile } from "../private-file";
import { ChartRepository, packFolder } from "./charts";
import { type Listening, listenOnLoopback } from "./loopback";

/**
 * Serves each folder in `charts` as a chart, at the address of the sandbox's last start. If that port
 * has been taken since, the HelmCharts that name it move to the new one.
 */
export async function serveOwnCharts(
  folder: Folder,
  charts: string,
  hub: KubeClient,
): Promise<Listening> {
  const repository = new ChartRepository();
  for (const name of await readdir(charts)) repository.add(await packFolder(join(charts, name)));

  const file = join(folder.state, "charts-url");
  const last = existsSync(file) ? await readFile(file, "utf8") : undefined;
  const port = last ? Number(new URL(last).port) : 0;
  const server = await listenOnLoopback(repository.handle, { port }).catch(() =>
    listenOnLoopback(repository.handle),
  );
  if (server.url === last) return server;

  for (const { metadata, spec } of (await hub.list(helmCharts)).items)
    if (spec.repo === last)
      await hub.mergePatch(helmCharts, metadata, { spec: { repo: server.url } });
  await writePrivateFile(file, server.url);
  return server;
}
