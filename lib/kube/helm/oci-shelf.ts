import type { ChartSource, Login } from "@/lib/model/chart";
import { dig } from "@/lib/model/object";
import { itemsOf } from "@/lib/model/workload";
import { type Answer, parseJson } from "../registry/download";
import { RegistrySession } from "../registry/session";
import { bodyOf, checked, NoSuchChart, type Shelf } from "./download";

const MANIFEST = "application/vnd.oci.image.manifest.v1+json";
const CHART_LAYERS = [
  "application/vnd.cncf.helm.chart.content.v1.tar+gzip",
  "application/tar+gzip",
];
const MOST_TAG_PAGES = 100;

/** A chart in an OCI registry. Its versions are tags, with `_` for `+`. */
export function ociShelf({ repo, chart, plainHTTP }: ChartSource, login: Login | undefined): Shelf {
  const { host, pathname } = new URL(repo);
  const name = [...pathname.split("/").filter(Boolean), chart].join("/");
  const protocol = plainHTTP ? "http:" : "https:";
  const session = new RegistrySession({ protocol, host, repository: name }, login);
  const { base } = session;

  return {
    async versions() {
      const tags: string[] = [];
      let url: URL | undefined = new URL("tags/list", base);
      for (let page = 0; url?.origin === base.origin && page < MOST_TAG_PAGES; page++) {
        const answer: Answer = await session.get(url);
        const listed = dig(jsonOf(answer, url), "tags");
        if (Array.isArray(listed)) tags.push(...listed.map(String));
        const next = /<(.+?)>;\s*rel="?next/.exec(String(answer.headers.link))?.[1];
        url = next ? new URL(next, base) : undefined;
      }
      return tags.map((tag) => tag.replaceAll("_", "+"));
    },
    async archive(version) {
      const url = new URL(`manifests/${encodeURIComponent(version.replaceAll("+", "_"))}`, base);
      const layers = itemsOf(dig(jsonOf(await session.get(url, MANIFEST), url), "layers"));
      const layer = layers.find(({ mediaType }) => CHART_LAYERS.includes(String(mediaType)));
      const digest = /^sha256:[\da-f]{64}$/.exec(String(layer?.digest))?.[0];
      if (!digest) throw new NoSuchChart(`${host}/${name}:${version} is not a Helm chart`);
      const blob = new URL(`blobs/${digest}`, base);
      return checked(bodyOf(await session.get(blob), blob), digest);
    },
  };
}

function jsonOf(answer: Answer, url: URL): unknown {
  return parseJson(bodyOf(answer, url), url);
}
