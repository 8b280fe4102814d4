import { parse } from "yaml";
import type { ChartSource, Login } from "@/lib/model/chart";
import { dig, isRecord } from "@/lib/model/object";
import { itemsOf } from "@/lib/model/workload";
import { basic, download } from "../registry/download";
import { bodyOf, checked, NoSuchChart, type Shelf } from "./download";

/** A chart in an HTTP repository, which lists its charts in `index.yaml`. */
export function indexShelf({ repo, chart }: ChartSource, login: Login | undefined): Shelf {
  const base = new URL(repo);
  base.pathname = base.pathname.replace(/\/*$/, "/");
  const address = (path: string): URL => {
    const url = new URL(path, base);
    if (url.origin === base.origin) url.search ||= base.search;
    return url;
  };
  // An index may point anywhere for an archive, and the login is for the repository alone.
  const get = async (url: URL): Promise<Buffer> =>
    bodyOf(await download(url, url.origin === base.origin ? basic(login) : {}), url);

  let listing: Promise<Record<string, unknown>[]> | undefined;
  const entries = (): NonNullable<typeof listing> =>
    (listing ??= get(address("index.yaml")).then((index) => entriesIn(index.toString(), chart)));

  return {
    versions: async () => (await entries()).map(({ version }) => String(version)),
    async archive(version) {
      const entry = (await entries()).find((each) => each.version === version);
      const [path] = Array.isArray(entry?.urls) ? entry.urls : [];
      if (!entry || !path) throw new NoSuchChart(`${repo} has no version ${version} of ${chart}`);
      return checked(await get(address(String(path))), entry.digest as string | undefined);
    },
  };
}

/** A chart's name and the lines under it, in an index as Helm writes it. */
const CHART_BLOCK = /^ {2}([\w.-]+):\r?\n(?= {2}- )(?:(?: {2}[ -].*)?\r?\n)*/gm;

export function entriesIn(index: string, chart: string): Record<string, unknown>[] {
  // A public index has tens of megabytes, which would take the parser many seconds.
  const narrowed = index.replace(CHART_BLOCK, (block, name: string) =>
    name === chart ? block : `  ${name}: []\n`,
  );
  let entries: unknown;
  try {
    // With this schema, the version 1.10 stays text.
    entries = dig(parse(narrowed, { schema: "failsafe", logLevel: "error" }), "entries");
  } catch {
    // The parser's message would quote the text.
  }
  if (!isRecord(entries)) throw new Error("its index.yaml is not a chart index");
  return itemsOf(dig(entries, chart));
}
