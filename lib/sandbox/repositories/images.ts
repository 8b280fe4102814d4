import type { Descriptor, Registry } from "./registry";

const OCI = "application/vnd.oci.image";

/** One image without layers. `platform` is `os/architecture`. */
export function pushManifest(
  registry: Registry,
  name: string,
  platform: string,
  { tag, labels }: { tag?: string; labels?: Record<string, string> } = {},
): Descriptor & { platform: object } {
  const [os, architecture] = platform.split("/");
  const bytes = Buffer.from(JSON.stringify({ os, architecture, config: { Labels: labels } }));
  const config = registry.addBlob(name, `${OCI}.config.v1+json`, bytes);
  const manifest = { mediaType: `${OCI}.manifest.v1+json`, config, layers: [] };
  return { ...registry.addManifest(name, manifest, tag), platform: { os, architecture } };
}

export function pushIndex(
  registry: Registry,
  name: string,
  tag: string,
  manifests: object[],
): Descriptor {
  return registry.addManifest(name, { mediaType: `${OCI}.index.v1+json`, manifests }, tag);
}

/** As a build would push it: an index for several architectures, and a plain manifest for one. */
export function pushImage(
  registry: Registry,
  name: string,
  tag: string,
  architectures: string[],
): Descriptor {
  const platforms = architectures.map((architecture) => `linux/${architecture}`);
  const [only] = platforms;
  if (only && platforms.length === 1) return pushManifest(registry, name, only, { tag });
  const manifests = platforms.map((platform) => pushManifest(registry, name, platform));
  return pushIndex(registry, name, tag, manifests);
}
