import type { KubeClient } from "@/lib/kube/client";
import { configMaps, namespaces } from "@/lib/model/core-resources";
import { parseImage, REGISTRIES_CONFIG_MAP } from "@/lib/model/image";
import { createMissing } from "@/lib/kube/create-missing";
import { pushImage } from "./images";
import { type Listening, listenOnLoopback } from "./loopback";
import { Registry } from "./registry";

const HOST = "registry.example";
const BOTH = ["amd64", "arm64"];

/** An image that an earlier demo had must stay on both: old sandboxes run it on any node. */
const IMAGES = new Map([
  ["media/api:1.4.0", BOTH],
  ["media/encoder:7.1.0", ["amd64"]],
  ["media/thumbnailer:2.0.1", ["arm64"]],
  ["payments/checkout:1.12.0", BOTH],
  ["platform/cache:7.4.1", BOTH],
  ["platform/log-shipper:0.9.7", [...BOTH, "ppc64le", "s390x"]],
  ["platform/status-page:2.3.0", BOTH],
  ["recommendations/ranker:3.2.0", BOTH],
  ["reports/renderer:1.4.0", BOTH],
  ["search/index:5.0.3", BOTH],
  ["search/loader:5.0.3", BOTH],
  ["shop/storefront:2.4.1", BOTH],
  ["shop/storefront:2.5.0", BOTH],
]);

/** What an image's manifest in the sandbox's registry lists. Undefined for an image that is not there. */
export function ownArchitectures(image: string): string[] | undefined {
  const { host, repository, reference } = parseImage(image) ?? {};
  return host === HOST ? IMAGES.get(`${repository}:${reference}`) : undefined;
}

/** On the port of the last start, if that is free. */
export function serveOwnImages(port: number | undefined): Promise<Listening> {
  const registry = new Registry();
  for (const [image, architectures] of IMAGES) {
    const [name = "", tag = ""] = image.split(":");
    pushImage(registry, name, tag, architectures);
  }
  return listenOnLoopback(registry.handle, { port }).catch(() => listenOnLoopback(registry.handle));
}

/** Makes that registry a member's mirror of the demo's host, and keeps Berth from asking any remote one. */
export async function mirrorOwnImages(member: KubeClient, url: string): Promise<void> {
  const { apiVersion, kind } = configMaps;
  const data = { mirrors: `${HOST}=${url}\n`, onlyMirrors: "true" };
  await createMissing(member, namespaces, { metadata: { name: REGISTRIES_CONFIG_MAP.namespace } });
  const object = { apiVersion, kind, metadata: REGISTRIES_CONFIG_MAP, data };
  await member.apply(configMaps, object, { manager: "berth-sandbox" });
}
