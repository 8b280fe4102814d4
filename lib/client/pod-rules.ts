import type { Named } from "@/lib/contract/common";
import { keyOf } from "@/lib/model/object";
import { urls, withParams } from "./urls";

/** One cluster's rules, or those of them that `q` finds. */
export function rulesUrl(cluster: Named, q?: string): string {
  return withParams(urls.nodeRules, { cluster: keyOf(cluster), q });
}

/** The tester starts from a pod in the namespace `in` that has these `key=value` labels. */
export function testerUrl(start: { cluster?: Named; in?: string; labels?: string[] } = {}): string {
  const { cluster, labels } = start;
  return withParams(`${urls.nodeRules}/test`, {
    cluster: cluster && keyOf(cluster),
    in: start.in,
    labels: labels?.join(","),
  });
}
