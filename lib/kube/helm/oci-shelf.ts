import type { ChartSource, Login } from "@/lib/model/chart";
import { dig } from "@/lib/model/object";
import { itemsOf } from "@/lib/model/workload";
import { type Answer, basic, bodyOf, checked, download, NoSuchChart, type Shelf } from "./download";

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
  const registry = host === "docker.io" ? "registry-1.docker.io" : host;
  const base = new URL(`${plainHTTP ? "http" : "https"}://${registry}/v2/${name}/`);
  let authorization: Record<string, string> = {};

  async function get(url: URL, accept = "*/*"): Promise<Answer> {
    const first = await download(url, { accept, ...authorization });
    if (first.status !== 401) return first;
    authorization = await answerTo(String(first.headers["www-authenticate"]), base, name, login);
    return download(url, { accept, ...authorization });
  }

  return {
    async versions() {
      const tags: string[] = [];
      let url: URL | undefined = new URL("tags/list", base);
      for (let page = 0; url?.origin === base.origin && page < MOST_TAG_PAGES; page++) {
        const answer: Answer = await get(url);
        const listed = dig(jsonOf(answer, url), "tags");
        if (Array.isArray(listed)) tags.push(...listed.map(String));
        const next = /<(.+?)>;\s*rel="?next/.exec(String(answer.headers.link))?.[1];
        url = next ? new URL(next, base) : undefined;
      }
      return tags.map((tag) => tag.replaceAll("_", "+"));
    },
    async archive(version) {
      const url = new URL(`manifests/${encodeURIComponent(version.replaceAll("+", "_"))}`, base);
      const layers = itemsOf(dig(jsonOf(await get(url, MANIFEST), url), "layers"));
      const layer = layers.find(({ mediaType }) => CHART_LAYERS.includes(String(mediaType)));
      const digest = /^sha256:[\da-f]{64}$/.exec(String(layer?.digest))?.[0];
      if (!digest) throw new NoSuchChart(`${host}/${name}:${version} is not a Helm chart`);
      const blob = new URL(`blobs/${digest}`, base);
      return checked(bodyOf(await get(blob), blob), digest);
    },
  };
}

function jsonOf(answer: Answer, url: URL): unknown {
  const text = bodyOf(answer, url).toString();
  try {
    return JSON.parse(text);
  } catch {
    throw new Error(`${url.origin}${url.pathname} did not answer with JSON`);
  }
}

/** A registry asks for the login itself, or for a token from a service that it names. */
async function answerTo(
  challenge: string,
  registry: URL,
  name: string,
  login: Login | undefined,
): Promise<Record<string, string>> {
  const field = (key: string): string | undefined =>
    new RegExp(`\\b${key}="([^"]*)"`).exec(challenge)?.[1];
  const realm = /^bearer /i.test(challenge) && field("realm");
  if (!realm) return basic(login);

  const url = new URL(realm);
  if (url.protocol !== "https:" && registry.protocol === "https:")
    throw new Error(`${registry.origin} asks for a login without TLS`);
  url.searchParams.set("service", field("service") ?? registry.host);
  url.searchParams.set("scope", `repository:${name}:pull`);
  const answer = await download(url, basic(login));
  if (answer.status === 404) throw new Error(`${url.origin} gives no tokens`);
  const grant = jsonOf(answer, url);
  return { authorization: `Bearer ${String(dig(grant, "token") ?? dig(grant, "access_token"))}` };
}
