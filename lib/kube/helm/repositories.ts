import semver from "semver";
import type { ChartSource, Login } from "@/lib/model/chart";
import { digest } from "@/lib/model/digest";
import { dig } from "@/lib/model/object";
import { fileReferenceIn, metadataOf } from "./archive";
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
    const archive = shelf.archive(source.version).then(selfContained);
    const forget = (): void => void this.archives.delete(key);
    this.archives.set(key, archive);
    archive.then(() => setTimeout(forget, KEPT_MS).unref(), forget);
    return archive;
  }
}

async function selfContained(archive: Buffer): Promise<Buffer> {
  const reference = await fileReferenceIn(archive);
  if (!reference) return archive;
  throw new NoSuchChart(
    `${reference}, but a schema may refer only to itself or to an HTTP address`,
  );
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
