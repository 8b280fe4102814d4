import type { ReactNode } from "react";
import { FilterChip } from "@/components/ui/filter";
import type { Shading } from "@/lib/contract/fleet-map";
import { lookOf } from "./looks";

/** On the list of clusters: the count of the map that led here. */
export function ShadeFilter({ colour, app, shade }: Shading): ReactNode {
  if (!shade) return null;
  const about = colour === "load" ? "Load" : app;
  return (
    <FilterChip params={["shade", "colour", "app"]}>
      {about && <span className="font-normal text-muted">{about}: </span>}
      {lookOf(shade).word}
    </FilterChip>
  );
}
