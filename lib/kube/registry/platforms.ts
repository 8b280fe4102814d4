import { createHash } from "node:crypto";
import { isPrivateChannel } from "@/lib/model/address";
import type { Login } from "@/lib/model/chart";
import { type ImageLocation, isOnLoopback, type Platforms } from "@/lib/model/image";
import { ARCHITECTURES } from "@/lib/model/kinds/pod-placement";
import { dig } from "@/lib/model/object";
import { fieldsOf, itemsOf } from "@/lib/model/workload";
import { parseJson } from "./download";
import { RegistrySession } from "./session";

const MANIFESTS = [
  "application/vnd.oci.image.index.v1+json",
  "application/vnd.docker.distribution.manifest.list.v2+json",
  "application/vnd.oci.image.manifest.v1+json",
  "application/vnd.docker.distribution.manifest.v2+json",
].join(", ");
/** What registries themselves allow a manifest. */
const LARGEST_BYTES = 4 * 1024 * 1024;
const MOST_PLATFORMS = 64;
const DIGEST = /^(sha256|sha512):([\da-f]{64,128})$/;
const ATTESTATION = ["vnd.docker.reference.type", "vnd.docker.reference.digest"];
/** A bundle holds only files, so it runs anywhere. */
const BUNDLE_LABEL = "operators.operatorframework.io.bundle.";
const ANYWHERE = ARCHITECTURES.map((architecture) => `linux/${architecture}`);

type Fields = Record<string, unknown>;

class Refused extends Error {}

/** Asks a registry what an image runs on. Each login is tried in turn, until one is not refused. */
export async function readPlatforms(
  location: ImageLocation,
  logins: Login[],
  signal: AbortSignal,
): Promise<Platforms> {
  const read = async (protocol: string, [login, ...others]: Login[]): Promise<Platforms> => {
    const limits = { largestBytes: LARGEST_BYTES, signal };
    const session = new RegistrySession({ ...location, protocol }, login, limits);
    try {
      return await platformsOf(session, location.reference);
    } catch (error) {
      if (error instanceof Refused && others.length > 0) return read(protocol, others);
      throw error;
    }
  };
  const { protocol = "https:", host } = location;
  try {
    return await read(protocol, isPrivateChannel(new URL(`${protocol}//${host}`)) ? logins : []);
  } catch (error) {
    // As with container runtimes, a registry on loopback need not have TLS.
    const lacksTls = /^ERR_SSL_/.test(String(dig(error, "cause", "code")));
    if (lacksTls && !location.protocol && isOnLoopback(location)) return read("http:", logins);
    throw error;
  }
}

async function platformsOf(session: RegistrySession, reference: string): Promise<Platforms> {
  const manifest = await readJson(session, "manifests", reference);
  if (!Array.isArray(manifest.manifests)) {
    const config = await configOf(session, manifest);
    return isBundle(config) ? ANYWHERE : listed([config]);
  }
  const entries = itemsOf(manifest.manifests).filter(
    ({ platform, annotations }) =>
      nameOf(fieldsOf(platform)) && !ATTESTATION.some((key) => key in fieldsOf(annotations)),
  );
  const platforms = listed(entries.map(({ platform }) => fieldsOf(platform)));
  // A mirror may hold only some of an index's images, so this one need not be there.
  const config = await readJson(session, "manifests", digestOf(entries[0]))
    .then((first) => configOf(session, first))
    .catch(() => ({}));
  return isBundle(config) ? ANYWHERE : platforms;
}

function configOf(session: RegistrySession, manifest: Fields): Promise<Fields> {
  return readJson(session, "blobs", digestOf(manifest.config));
}

function digestOf(descriptor: unknown): string {
  const digest = String(dig(descriptor, "digest"));
  if (DIGEST.test(digest)) return digest;
  throw new Error("its manifest is not that of a container image");
}

function isBundle(config: Fields): boolean {
  const labels = Object.keys(fieldsOf(dig(config, "config", "Labels")));
  return labels.some((label) => label.startsWith(BUNDLE_LABEL));
}

/** The words go into labels and affinity, so only plain ones count. */
function nameOf({ os, architecture }: Fields): string | undefined {
  const words = [os || "linux", architecture];
  const isPlain = (word: unknown): boolean =>
    typeof word === "string" && word !== "unknown" && /^[a-z\d]{1,20}$/.test(word);
  return words.every(isPlain) ? words.join("/") : undefined;
}

function listed(platforms: Fields[]): Platforms {
  const names = [...new Set(platforms.flatMap((platform) => nameOf(platform) ?? []))];
  if (names.length === 0) throw new Error("its manifest names no platform");
  return names.sort().slice(0, MOST_PLATFORMS);
}

async function readJson(
  session: RegistrySession,
  part: "manifests" | "blobs",
  reference: string,
): Promise<Fields> {
  const url = new URL(`${part}/${reference}`, session.base);
  const { status, body } = await session.get(url, part === "manifests" ? MANIFESTS : undefined);
  if (status === 401 || status === 403)
    throw new Refused(`${url.host} refuses access (HTTP ${status}), so check imagePullSecrets`);
  // Some registries hide what a login may not read.
  if (status === 404) throw new Refused(`${url.host} has no such image`);
  if (status !== 200) throw new Error(`${url.host} answered with HTTP ${status}`);
  const [, algorithm, expected] = DIGEST.exec(reference) ?? [];
  if (algorithm && createHash(algorithm).update(body).digest("hex") !== expected)
    throw new Error(`what ${url.host} sent does not match its digest`);
  return fieldsOf(parseJson(body, url));
}
