import { keepPreviousData, queryOptions, type UseQueryOptions } from "@tanstack/react-query";
import type { Named } from "@/lib/contract/common";
import { type PolicyPreview, previewPolicy } from "@/lib/contract/node-groups";
import { type ArgumentsOf, call } from "./call";

export function groupUrl({ namespace, name }: Named, group: string): string {
  return `/nodes/groups/${[namespace, name, group].map(encodeURIComponent).join("/")}`;
}

/** Under no topic, since it asks the member for a dry run. */
export function policyPreviewQuery(
  input: ArgumentsOf<typeof previewPolicy>,
): UseQueryOptions<PolicyPreview> {
  return queryOptions({
    queryKey: ["policy previews", input] as readonly unknown[],
    queryFn: ({ signal }) => call(previewPolicy, input, signal),
    placeholderData: keepPreviousData,
    retry: false,
    gcTime: 0,
  });
}
