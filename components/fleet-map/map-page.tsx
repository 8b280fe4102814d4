"use client";

import { useQuery } from "@tanstack/react-query";
import { List } from "lucide-react";
import type { ReactNode } from "react";
import { NoClusters } from "@/components/clusters/no-clusters";
import { PAGES } from "@/components/shell/pages";
import { Button, ButtonLink } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";
import { Select } from "@/components/ui/field";
import { Filter } from "@/components/ui/filter";
import { Loaded } from "@/components/ui/loaded";
import { Page } from "@/components/ui/page";
import { RowsSkeleton } from "@/components/ui/skeleton";
import { SegmentedFilter } from "@/components/ui/tabs";
import { queries } from "@/lib/client/queries";
import { useUrlQuery, useUrlState } from "@/lib/client/url-state";
import { urls, withParams } from "@/lib/client/urls";
import { getFleetMap, UNGROUPED } from "@/lib/contract/fleet-map";
import { MapView } from "./map-view";

const COLOURS = [
  { value: "", label: "Health" },
  { value: "load", label: "Load" },
  { value: "revision", label: "Revision" },
];

/** The whole fleet on one screen: where is it failing, full or behind? */
export function MapPage(): ReactNode {
  const url = useUrlState();
  const input = useUrlQuery(getFleetMap.input);
  const query = useQuery(queries.fleetMap(input));
  const { q, colour } = input;
  const map = query.data;

  const bar = (
    <div className="flex shrink-0 flex-wrap items-center gap-x-4 gap-y-2 border-b gutter py-2">
      <Filter label="Filter clusters" value={q} />
      <Picker label="Group by" param="by" value={input.by ?? map?.by} options={map?.keys}>
        <option value={UNGROUPED}>Nothing</option>
      </Picker>
      <SegmentedFilter label="Colour by" param="colour" options={COLOURS} />
      {colour !== "load" && (
        <Picker
          label="Of"
          param="app"
          value={input.app ?? (colour === "revision" ? map?.app : "")}
          options={map?.apps}
        >
          {colour !== "revision" && <option value="">The clusters</option>}
        </Picker>
      )}
    </div>
  );
  const actions = (
    <ButtonLink href={withParams(urls.clusters, { q })}>
      <List /> List
    </ButtonLink>
  );
  const noMatches = (
    <Empty
      title="No matches"
      action={<Button onClick={() => url.push({ q: "" })}>Clear filters</Button>}
    >
      No cluster fits this filter.
    </Empty>
  );
  return (
    <Page title="Map" parent={PAGES.clusters} {...{ bar, actions }} flush>
      <Loaded query={query} what="the map" skeleton={<RowsSkeleton rows={8} flush />} banner>
        {(map) =>
          map.groups.total > 0 ? (
            <MapView {...{ map, q, colour }} />
          ) : q ? (
            noMatches
          ) : (
            <NoClusters />
          )
        }
      </Loaded>
    </Page>
  );
}

interface PickerProps {
  label: string;
  param: string;
  value?: string;
  options?: string[];
  /** The option that stands for none. */
  children: ReactNode;
}

function Picker({ label, param, value = "", options = [], children }: PickerProps): ReactNode {
  const url = useUrlState();
  // A link may name one that is not among the most used.
  const all = new Set([...options, value].filter((each) => each && each !== UNGROUPED));
  return (
    <label className="flex min-w-0 items-center gap-2 whitespace-nowrap text-muted">
      {label}
      <Select
        className="max-w-64 text-ink"
        value={value}
        onChange={({ target }) => url.push({ [param]: target.value, page: "" })}
      >
        {children}
        {[...all].map((option) => (
          <option key={option}>{option}</option>
        ))}
      </Select>
    </label>
  );
}
