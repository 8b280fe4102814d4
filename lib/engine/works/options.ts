import type { Feed } from "@/lib/model/feed";
import { pluralOf, splitApiVersion } from "@/lib/model/object";
import {
  type FeedbackRule,
  type Identifier,
  type ManifestConfig,
  type ManifestWork,
  WORK_MANAGER,
} from "@/lib/model/resources";
import { type Strategy, UPDATE } from "../delivery/strategy";

/** How a work's options name an object. Without the member's word, the plural follows English. */
export function identifierOf(feed: Feed, resource = pluralOf(feed.kind)): Identifier {
  const { group } = splitApiVersion(feed.apiVersion);
  return { group, resource, namespace: feed.namespace, name: feed.name };
}

function isOfKind(rule: Identifier, object: Identifier): boolean {
  return (rule.group ?? "") === (object.group ?? "") && rule.resource === object.resource;
}

/** `*` stands for any run of characters. */
function fitsPattern(pattern = "", text = ""): boolean {
  const [first = "", ...parts] = pattern.split("*");
  const last = parts.pop();
  if (last === undefined) return pattern === text;
  let at = first.length;
  for (const part of parts) {
    const found = text.indexOf(part, at);
    if (found < 0) return false;
    at = found + part.length;
  }
  return text.startsWith(first) && text.slice(at).endsWith(last);
}

function configsFor({ spec }: ManifestWork, object: Identifier): ManifestConfig[] {
  return (spec.manifestConfigs ?? []).filter(
    ({ resourceIdentifier: rule }) =>
      isOfKind(rule, object) &&
      fitsPattern(rule.name, object.name) &&
      fitsPattern(rule.namespace, object.namespace),
  );
}

/** Each option comes from the first matching entry that sets it. */
export function strategyFor(work: ManifestWork, object: Identifier): Strategy {
  const written = configsFor(work, object).find((each) => each.updateStrategy)?.updateStrategy;
  const { type = "Update", serverSideApply } = written ?? {};
  if (type !== "ServerSideApply") return { ...UPDATE, type };
  const { force = false, fieldManager = WORK_MANAGER, ignoreFields = [] } = serverSideApply ?? {};
  return { type, force, manager: fieldManager, ignored: ignoreFields };
}

export function feedbackRulesFor(work: ManifestWork, object: Identifier): FeedbackRule[] {
  return configsFor(work, object).find((each) => each.feedbackRules?.length)?.feedbackRules ?? [];
}

/** Whether the object is to stay when it leaves the work, or the work ends. */
export function isOrphaned(work: ManifestWork, object: Identifier): boolean {
  if (strategyFor(work, object).type === "ReadOnly") return true;
  const { propagationPolicy, selectivelyOrphans } = work.spec.deleteOption ?? {};
  if (propagationPolicy !== "SelectivelyOrphan") return propagationPolicy === "Orphan";
  return (selectivelyOrphans?.orphaningRules ?? []).some(
    (rule) =>
      isOfKind(rule, object) &&
      rule.name === object.name &&
      (rule.namespace ?? "") === (object.namespace ?? ""),
  );
}
