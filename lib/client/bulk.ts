import type { Matching } from "@/lib/contract/changes";
import type { Feed } from "@/lib/contract/common";
import { pickFeed } from "@/lib/model/feed";

/** What a bulk action is about. */
export type Targets = { objects: Feed[] } | { matching: Matching };

const ALL = "all";

/** For the parameter `of`, which repeats. Only a name can have a space, so it goes last. */
export function targetParams(targets: Targets): string[] {
  if ("matching" in targets) return [ALL];
  return targets.objects.map(({ apiVersion, kind, namespace = "", name }) =>
    [apiVersion, kind, namespace, name].join(" "),
  );
}

export function targetsIn(params: string[], matching: Matching): Targets {
  if (params[0] === ALL) return { matching };
  const objects = params.map((param) => {
    const [apiVersion = "", kind = "", namespace, ...name] = param.split(" ");
    return pickFeed({ apiVersion, kind, namespace: namespace || undefined, name: name.join(" ") });
  });
  return { objects };
}
