import { X } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { useUrlState } from "@/lib/client/url-state";
import type { Shading } from "@/lib/contract/fleet-map";
import { lookOf } from "./looks";

/** On the list of clusters: the count of the map that led here. */
export function ShadeFilter({ colour, app, shade }: Shading): ReactNode {
  const url = useUrlState();
  if (!shade) return null;
  const about = colour === "load" ? "Load" : app;
  return (
    <Button
      className="max-w-full"
      onClick={() => url.push({ shade: "", colour: "", app: "", page: "" })}
    >
      <span className="truncate">
        {about && <span className="font-normal text-muted">{about}: </span>}
        {lookOf(shade).word}
      </span>
      <X aria-label="Remove this filter" />
    </Button>
  );
}
