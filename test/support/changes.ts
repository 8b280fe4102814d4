import type { Change } from "@/lib/contract/changes";
import { feedOf } from "@/lib/model/feed";
import { APPS } from "@/lib/model/kinds/define";
import type { KubeObject } from "@/lib/model/object";
import { toYaml } from "@/lib/model/yaml-write";

/* What a user submits to the editor or to `berth apply`. */

export function change(objects: (object | string)[], action: Change["action"] = "apply"): Change {
  const text = objects
    .map((each) => (typeof each === "string" ? each : toYaml(each)))
    .join("---\n");
  return { action, files: [{ name: "app.yaml", text }], objects: [], namespace: "default" };
}

export function subscription(
  namespace: string,
  name: string,
  feeds: KubeObject[],
  spec: object = {},
) {
  return {
    apiVersion: APPS,
    kind: "Subscription",
    metadata: { namespace, name },
    spec: { subscribers: [{ clusterAffinity: {} }], feeds: feeds.map(feedOf), ...spec },
  };
}

/** A list is a JSONPatch and an object a MergePatch. With a namespace, it is a Localization. */
export function overrideOf(
  name: string,
  target: KubeObject,
  patch: object,
  { namespace, ...spec }: Record<string, unknown> = {},
) {
  const type = Array.isArray(patch) ? "JSONPatch" : "MergePatch";
  return {
    apiVersion: APPS,
    kind: namespace ? "Localization" : "Globalization",
    metadata: { name, namespace },
    spec: { feed: feedOf(target), overrides: [{ type, value: JSON.stringify(patch) }], ...spec },
  };
}

export function changesIn(preview) {
  return preview.impact.subscriptions.items.flatMap(({ changes }) => changes.items);
}
