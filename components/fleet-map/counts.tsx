import clsx from "clsx";
import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { withParams } from "@/lib/client/urls";
import { decimal } from "@/lib/client/wording";
import type { ShadeCounts } from "@/lib/contract/fleet-map";
import { lookOf, Swatch } from "./looks";

interface CountsProps {
  counts: ShadeCounts;
  latest?: number;
  /** The list of all the clusters that are counted. */
  list: string;
  /** For a group: its name. The words are then left to the legend. */
  within?: string;
}

/** How many clusters have each shade. For the whole map, this is also its legend. */
export function Counts({ counts, latest, list, within }: CountsProps): ReactNode {
  return (
    <ul
      aria-label={within ? undefined : "Legend"}
      className={clsx(
        "flex flex-wrap gap-y-1 tabular-nums",
        within ? "gap-x-2.5 text-xs [--tile:0.875rem]" : "gap-x-5 [--tile:1.125rem]",
      )}
    >
      {counts.map(({ shade, count }) => {
        const look = lookOf(shade, latest);
        const number = decimal(count);
        return (
          <li key={shade}>
            <Link
              href={withParams(list, { shade })}
              aria-label={within && `${number} in ${within}: ${look.word}`}
              title={within && look.word}
              className={clsx(
                "flex min-h-6 items-center hover:text-accent hover:underline",
                within ? "gap-1" : "gap-1.5",
              )}
            >
              <Swatch look={look} />
              {within ? (
                number
              ) : (
                <span>
                  {look.word}
                  {look.number && look.number === latest && " (latest)"}:{" "}
                  <span className="font-strong">{number}</span>
                </span>
              )}
            </Link>
          </li>
        );
      })}
    </ul>
  );
}
