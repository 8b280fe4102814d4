import {
  admitByRules,
  bookOf,
  type RuleBook,
  ruledNamespaces,
  ruleOf,
} from "@/lib/engine/nodes/rules";
import type { PodMutator } from "../webhook/pod-webhook";
import type { NodeSite } from "./site";

/** Applies a member's rules as they were last seen: a watch that breaks does not lift them. */
export function rulesMutator({ policies, runtime }: NodeSite): PodMutator {
  const caches = [policies.clusterRules, policies.rules];
  let book: RuleBook | undefined;
  for (const cache of caches) cache.onChange(() => (book = undefined), runtime.signal);
  const current = (): RuleBook =>
    (book ??= bookOf(caches.flatMap((cache) => cache.all().map(ruleOf))));
  return {
    name: "rules",
    namespaces: () =>
      current().size > 0 ? ruledNamespaces(runtime.settings.rulesOptIn) : undefined,
    mutate: (pod) => admitByRules(current(), pod),
  };
}
