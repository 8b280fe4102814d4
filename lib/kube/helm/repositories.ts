import semver from "semver";
import { Parser, type ReadEntry } from "tar";
import { parse } from "yaml";
import type { ChartSource, Login } from "@/lib/model/chart";
import { digest } from "@/lib/model/digest";
import { dig } from "@/lib/model/object";
import { NoSuchChart, type Shelf } from "./download";
import { indexShelf } from "./index-shelf";
import { ociShelf } from "./oci-shelf";

/** Long enough for all the clusters of one change to share a download. */
const KEPT_MS = 60_000;

/** Finds and downloads charts. A failure is a `NoSuchChart` only if the repository says so. */
export class Repositories {
  private readonly archives = new Map<string, Promise<Buffer>>();

  /** The version that `source.version` stands for now, once it is known to be installable. */
  async resolve(source: ChartSource, login?: Login): Promise<string> {
    const { repo, chart, version: asked } = source;
    const shelf = shelfOf(source, login);
    // Not every registry lets its tags be listed.
    const isTag = repo.startsWith("oci:") && semver.valid(asked) !== null;
    const versions = isTag ? [asked] : await shelf.versions();
    if (versions.length === 0) throw new NoSuchChart(`${repo} has no chart ${chart}`);
    const version = pickVersion(versions, asked);
    if (!version)
      throw new NoSuchChart(
        `${repo} has no ${asked ? `version ${asked}` : "released version"} of ${chart}`,
      );
    const archive = await this.archive({ ...source, version }, login, shelf);
    if (dig(await metadataOf(archive), "type") === "library")
      throw new NoSuchChart(`${chart} ${version} is a library chart, which cannot be installed`);
    return version;
  }

  /** `source.version` is exact. */
  archive(source: ChartSource, login?: Login, shelf = shelfOf(source, login)): Promise<Buffer> {
    const key = digest([source, login], 64);
    const known = this.archives.get(key);
    if (known) return known;
    const archive = shelf.archive(source.version);
    const forget = (): void => void this.archives.delete(key);
    this.archives.set(key, archive);
    archive.then(() => setTimeout(forget, KEPT_MS).unref(), forget);
    return archive;
  }
}

function shelfOf(source: ChartSource, login: Login | undefined): Shelf {
  return (source.repo.startsWith("oci:") ? ociShelf : indexShelf)(source, login);
}

/** As Helm picks: the very text if it is there, else the highest in the range. Helm's ranges have commas and `!=` too. */
export function pickVersion(versions: string[], asked: string): string | undefined {
  if (versions.includes(asked)) return asked;
  const barred = [...asked.matchAll(/!=\s*([^\s,|]+)/g)].map(([, version = ""]) => version);
  const range = asked.replace(/!=\s*[^\s,|]+|,/g, " ");
  const allowed = versions.filter((each) => !barred.some((one) => semver.satisfies(each, one)));
  return semver.maxSatisfying(allowed, range.trim() || "*") ?? undefined;
}

/** The chart's own Chart.yaml. */
function metadataOf(archive: Buffer): Promise<unknown> {
  return new Promise<string>((resolve, reject) => {
    const onReadEntry = (entry: ReadEntry): void => {
      entry.concat().then((bytes) => resolve(bytes.toString()), reject);
    };
    const filter = (path: string): boolean => /^[^/]+\/Chart\.yaml$/.test(path);
    new Parser({ filter, onReadEntry, strict: true })
      .on("error", reject)
      .on("end", () => setImmediate(reject))
      .end(archive);
  })
    .then((text) => parse(text, { schema: "failsafe", logLevel: "error" }) as unknown)
    .catch(() => {
      throw new Error("what the repository gave is not a chart's archive");
    });
}
