import { isLoopback } from "./address";
import type { Registries } from "./kinds/architectures";

export const DOCKER_HUB = "docker.io";

/** Where an image's manifest is read. */
export interface ImageLocation {
  /** With its port. */
  host: string;
  /** A mirror's. Without one, HTTPS, and on loopback plain HTTP after it. */
  protocol?: string;
  repository: string;
  /** A tag or a digest. */
  reference: string;
}

/** What a registry says that an image runs on, each as `os/architecture`. */
export type Platforms = string[];

export type Inspection = { platforms: Platforms } | { error: string };

const NAME =
  /^(?<name>[^@]+?)(?::(?<tag>\w[\w.-]{0,127}))?(?:@(?<digest>sha256:[\da-f]{64}|sha512:[\da-f]{128}))?$/;
const HOST = /^([a-z\d]([a-z\d.-]*[a-z\d])?|\[[\da-f:]+\])(:\d+)?$/i;
const PATH_PART = /^[a-z\d]+(([._]|__|-+)[a-z\d]+)*$/;
const LONGEST_NAME = 600;

/** As container runtimes read a name: a short one is Docker Hub's, and a digest wins over a tag. */
export function parseImage(image: string): ImageLocation | undefined {
  if (image.length > LONGEST_NAME) return undefined;
  const { name = "", tag = "latest", digest } = NAME.exec(image)?.groups ?? {};
  const [first = "", ...rest] = name.split("/");
  const hasHost = rest.length > 0 && /[.:A-Z]|^localhost$/.test(first);
  const host = hasHost ? canonicalHost(first) : DOCKER_HUB;
  const path = hasHost ? rest : [first, ...rest];
  if (!HOST.test(host) || !URL.canParse(`https://${host}`)) return undefined;
  if (!path.every((part) => PATH_PART.test(part))) return undefined;
  if (host === DOCKER_HUB && path.length === 1) path.unshift("library");
  return { host, repository: path.join("/"), reference: digest ?? tag };
}

export function canonicalHost(host: string): string {
  const lower = host.toLowerCase();
  return /^(index|registry-1)\.docker\.io$/.test(lower) ? DOCKER_HUB : lower;
}

export function isOnLoopback({ host }: ImageLocation): boolean {
  return isLoopback(new URL(`https://${host}`).hostname);
}

/** `skipped`: the cluster's settings say not to ask, so nothing has gone wrong. */
export type Route = { location: ImageLocation } | { error: string; skipped?: true };

export function routeTo(image: string, { mirrors = {}, onlyMirrors }: Registries = {}): Route {
  const location = parseImage(image);
  if (!location) return { error: "it is not a valid image name" };
  const mirror = Object.hasOwn(mirrors, location.host) ? mirrors[location.host] : undefined;
  if (mirror === undefined) {
    if (!onlyMirrors || isOnLoopback(location)) return { location };
    return {
      error: `this cluster asks only mirrors, and ${location.host} has none`,
      skipped: true,
    };
  }
  if (!/^https?:\/\//.test(mirror) || !URL.canParse(mirror))
    return { error: `the mirror of ${location.host} is not an HTTP address` };
  const { host, protocol, pathname } = new URL(mirror);
  const repository = [...pathname.split("/").filter(Boolean), location.repository].join("/");
  return { location: { ...location, host, protocol, repository } };
}

/** On each member. */
export const REGISTRIES_CONFIG_MAP = { namespace: "kube-system", name: "berth-registries" };
const MOST_MIRRORS = 50;

/** From that ConfigMap's data. Its `mirrors` has one `host=address` on each line. */
export function registriesIn(data: Record<string, unknown>): Registries {
  const mirrors = [...String(data.mirrors ?? "").matchAll(/^\s*([^\s#=]+)\s*=\s*(\S{1,300})/gm)]
    .slice(0, MOST_MIRRORS)
    // This goes to the hub, so a login in an address is left behind.
    .map(([, host = "", to = ""]) => [canonicalHost(host), to.replace(/\/\/.*@/, "//")]);
  return {
    mirrors:
      mirrors.length > 0 ? (Object.fromEntries(mirrors) as Registries["mirrors"]) : undefined,
    onlyMirrors: String(data.onlyMirrors).trim() === "true" || undefined,
  };
}
