import { createHash, randomBytes } from "node:crypto";
import type { Login } from "@/lib/model/chart";
import { remember } from "@/lib/model/collections";
import { type Handler, isLogin, type Reply } from "./loopback";

export interface Descriptor {
  mediaType: string;
  digest: string;
  size: number;
}

interface Repository {
  tags: Map<string, string>;
  /** Manifests and blobs, by digest. */
  contents: Map<string, { mediaType: string; bytes: Buffer }>;
}

const ROUTE = /^\/v2\/(?<name>.+)\/(?:(?<part>manifests|blobs)\/(?<reference>[^/]+)|tags\/list)$/;
const TAGS_PER_PAGE = 100;

function json(status: number, body: unknown, headers: Record<string, string> = {}): Reply {
  const type = { "content-type": "application/json" };
  return { status, headers: { ...type, ...headers }, body: JSON.stringify(body) };
}

function refusal(status: number, code: string, headers?: Record<string, string>): Reply {
  return json(status, { errors: [{ code }] }, headers);
}

/** The pulling half of an OCI registry, in memory. With a login, it hands out tokens for it. */
export class Registry {
  private readonly repositories = new Map<string, Repository>();
  private readonly token = randomBytes(16).toString("hex");

  constructor(private readonly login?: Login) {}

  addBlob(name: string, mediaType: string, bytes: Buffer): Descriptor {
    const digest = `sha256:${createHash("sha256").update(bytes).digest("hex")}`;
    this.repository(name).contents.set(digest, { mediaType, bytes });
    return { mediaType, digest, size: bytes.length };
  }

  /** A manifest or an index. */
  addManifest(
    name: string,
    manifest: { mediaType: string } & Record<string, unknown>,
    tag?: string,
  ): Descriptor {
    const bytes = Buffer.from(JSON.stringify({ schemaVersion: 2, ...manifest }));
    const descriptor = this.addBlob(name, manifest.mediaType, bytes);
    if (tag) this.repository(name).tags.set(tag, descriptor.digest);
    return descriptor;
  }

  readonly handle: Handler = (url, authorization) => {
    if (url.pathname === "/token") {
      const isKnown = !this.login || isLogin(authorization, this.login);
      return isKnown ? json(200, { token: this.token }) : refusal(401, "UNAUTHORIZED");
    }
    if (this.login && authorization !== `Bearer ${this.token}`) {
      const challenge = `Bearer realm="${url.origin}/token",service="${url.host}"`;
      return refusal(401, "UNAUTHORIZED", { "www-authenticate": challenge });
    }
    if (url.pathname === "/v2/") return json(200, {});

    const { name = "", part, reference = "" } = ROUTE.exec(url.pathname)?.groups ?? {};
    const repository = this.repositories.get(name);
    if (!repository) return refusal(404, "NAME_UNKNOWN");
    if (!part) return tagsOf(name, repository, url);
    const digest = (part === "manifests" && repository.tags.get(reference)) || reference;
    const content = repository.contents.get(digest);
    if (!content) return refusal(404, part === "blobs" ? "BLOB_UNKNOWN" : "MANIFEST_UNKNOWN");
    const headers = { "content-type": content.mediaType, "docker-content-digest": digest };
    return { status: 200, headers, body: content.bytes };
  };

  private repository(name: string): Repository {
    return remember(this.repositories, name, () => ({ tags: new Map(), contents: new Map() }));
  }
}

function tagsOf(name: string, { tags }: Repository, url: URL): Reply {
  const rest = [...tags.keys()].sort().filter((tag) => tag > (url.searchParams.get("last") ?? ""));
  const page = rest.slice(0, TAGS_PER_PAGE);
  const link = `<${url.pathname}?last=${page.at(-1)}>; rel="next"`;
  return json(200, { name, tags: page }, rest.length > page.length ? { link } : {});
}
