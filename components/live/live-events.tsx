import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Filter } from "@/components/ui/filter";
import { NoneListed } from "@/components/ui/list-section";
import { Notice } from "@/components/ui/notice";
import { Pager } from "@/components/ui/pager";
import { SegmentedFilter } from "@/components/ui/tabs";
import { liveQueries } from "@/lib/client/live";
import { useUrlQuery } from "@/lib/client/url-state";
import type { Named } from "@/lib/contract/common";
import { listLiveEvents } from "@/lib/contract/live";
import { ClusterEvents } from "./event-table";
import { NamespaceSelect } from "./namespace-select";
import { isReached, Reached } from "./reached";

const FILTERS = listLiveEvents.input.omit({ namespace: true, name: true, size: true });
const TYPES = [
  { value: "", label: "All" },
  { value: "Warning", label: "Warnings" },
];

export function LiveEvents({ cluster }: { cluster: Named }): ReactNode {
  const input = useUrlQuery(FILTERS);
  const query = useQuery(liveQueries.events({ ...cluster, ...input }));
  const { data } = query;
  return (
    <div className="space-y-3">
      {(!data || isReached(data)) && (
        <div className="flex flex-wrap items-end gap-3">
          <NamespaceSelect cluster={cluster} />
          <SegmentedFilter label="Type" param="type" options={TYPES} />
          <Filter label="Filter events" value={input.q} wordsOnly />
          <div className="ml-auto">{data && <Pager of={data.events} />}</div>
        </div>
      )}
      <Reached query={query} what={`the events of ${cluster.name}`}>
        {({ events, partial }) => (
          <>
            {partial && (
              <Notice tone="warn" title="There are too many events to read them all">
                The latest may be missing. Choose a namespace, or only warnings.
              </Notice>
            )}
            {events.total === 0 ? (
              <NoneListed of={{ noun: "event", input }}>
                No events. A cluster keeps them for about an hour.
              </NoneListed>
            ) : (
              <ClusterEvents of={events.items} cluster={cluster} sorting={input} />
            )}
          </>
        )}
      </Reached>
    </div>
  );
}
