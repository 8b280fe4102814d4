import type { UseQueryOptions } from "@tanstack/react-query";
import type { Feed, Named } from "@/lib/contract/common";
import type { Endpoint, OutputOf } from "@/lib/contract/endpoint";
import { getForeignObject, listForeignKinds, listForeignObjects } from "@/lib/contract/foreign";
import { getLiveObject, listLiveEvents, listLiveKinds, listLiveObjects } from "@/lib/contract/live";
import { getPodTrail } from "@/lib/contract/pod-rules";
import { type ArgumentsOf, call } from "./call";
import { urls, withParams } from "./urls";

/** The hub has no news of these, so they are polled. Under a topic, a slow member would hold up its other reads. */
function polled<E extends Endpoint>(
  endpoint: E,
  refetchInterval: number,
): (input: ArgumentsOf<E>) => UseQueryOptions<OutputOf<E>> {
  return (input) => ({
    queryKey: ["live", endpoint.path, input],
    queryFn: ({ signal }) => call(endpoint, input, signal),
    // To sort, the server reads far more than one page.
    refetchInterval: refetchInterval * ((input as { sort?: string }).sort ? 3 : 1),
    staleTime: 0,
    retry: false,
  });
}

export const liveQueries = {
  kinds: polled(listLiveKinds, 60_000),
  objects: polled(listLiveObjects, 5000),
  object: polled(getLiveObject, 5000),
  trail: polled(getPodTrail, 5000),
  events: polled(listLiveEvents, 5000),
};

export const foreignQueries = {
  kinds: polled(listForeignKinds, 60_000),
  objects: polled(listForeignObjects, 5000),
  object: polled(getForeignObject, 5000),
};

/** A member's live object, over the list of its kind and namespace. */
export function liveUrl(cluster: Named, { apiVersion, kind, namespace, name }: Feed): string {
  const list = { tab: "objects", kind: `${apiVersion}/${kind}`, in: namespace };
  return withParams(urls.cluster(cluster), {
    ...list,
    open: namespace ? `${namespace}/${name}` : name,
  });
}
