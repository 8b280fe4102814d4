import { createHash } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { gzipSync } from "node:zlib";
import { Header } from "tar";
import { parse, stringify } from "yaml";
import type { Login } from "@/lib/model/chart";
import { groupBy } from "@/lib/model/collections";
import { type Handler, isLogin } from "./loopback";
import type { Registry } from "./registry";

const BLOCK = 512;

export interface PackedChart {
  /** Its Chart.yaml. */
  metadata: { name: string; version: string };
  archive: Buffer;
}

/** `files` go by their path in the chart. The same files give the same bytes. */
export function packChart(files: Record<string, string>): PackedChart {
  const metadata = parse(files["Chart.yaml"] ?? "") as PackedChart["metadata"];
  const entries = Object.keys(files)
    .sort()
    .flatMap((path) => {
      const bytes = Buffer.from(files[path] ?? "");
      const header = Buffer.alloc(BLOCK);
      const facts = { type: "File", size: bytes.length, mode: 0o644, mtime: new Date(0) } as const;
      new Header({ ...facts, path: `${metadata.name}/${path}` }).encode(header);
      return [header, bytes, Buffer.alloc((BLOCK - (bytes.length % BLOCK)) % BLOCK)];
    });
  return { metadata, archive: gzipSync(Buffer.concat([...entries, Buffer.alloc(2 * BLOCK)])) };
}

export async function packFolder(folder: string): Promise<PackedChart> {
  const files: Record<string, string> = {};
  for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    if (entry.isFile()) files[relative(folder, path)] = await readFile(path, "utf8");
  }
  return packChart(files);
}

/** An HTTP chart repository, in memory. */
export class ChartRepository {
  private readonly charts = new Map<string, PackedChart>();

  constructor(private readonly login?: Login) {}

  add(chart: PackedChart): void {
    this.charts.set(`${chart.metadata.name}-${chart.metadata.version}.tgz`, chart);
  }

  readonly handle: Handler = ({ pathname }, authorization) => {
    if (this.login && !isLogin(authorization, this.login))
      return { status: 401, headers: { "www-authenticate": 'Basic realm="charts"' } };
    if (pathname === "/index.yaml") return { status: 200, body: this.index() };
    const body = this.charts.get(pathname.slice(1))?.archive;
    return { status: body ? 200 : 404, body };
  };

  private index(): string {
    const entries = [...this.charts].map(([file, { metadata, archive }]) => ({
      ...metadata,
      digest: createHash("sha256").update(archive).digest("hex"),
      urls: [file],
    }));
    const index = { apiVersion: "v1", entries: groupBy(entries, ({ name }) => name) };
    return stringify(index, { indentSeq: false });
  }
}

/** As `helm push` would store it, under `folder`. */
export function pushChart(
  registry: Registry,
  folder: string,
  { metadata, archive }: PackedChart,
): void {
  const name = `${folder}/${metadata.name}`;
  const type = "application/vnd.cncf.helm";
  const manifest = {
    mediaType: "application/vnd.oci.image.manifest.v1+json",
    config: registry.addBlob(name, `${type}.config.v1+json`, Buffer.from(JSON.stringify(metadata))),
    layers: [registry.addBlob(name, `${type}.chart.content.v1.tar+gzip`, archive)],
  };
  registry.addManifest(name, manifest, metadata.version.replaceAll("+", "_"));
}
