import { useQuery } from "@tanstack/react-query";
import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { NoClusters } from "@/components/clusters/no-clusters";
import { Link } from "@/components/ui/link";
import { Loaded } from "@/components/ui/loaded";
import { Section } from "@/components/ui/page";
import { Rows } from "@/components/ui/rows";
import { RowsSkeleton } from "@/components/ui/skeleton";
import { queries } from "@/lib/client/queries";
import { urls } from "@/lib/client/urls";
import type { ClusterRow } from "@/lib/contract/clusters";
import type { Supposition } from "@/lib/contract/placement";
import { REGION, TAINT } from "@/lib/model/labels";

const MOST_REGIONS = 4;

/** Questions that are worth asking of this fleet, about its busiest clusters. */
export function Starters(): ReactNode {
  const query = useQuery(queries.clusters({ sort: "apps", order: "desc" }));
  return (
    <Section title="Or start from a question" hint="See what would move, and what would not fit.">
      <Loaded query={query} what="the clusters" skeleton={<RowsSkeleton />}>
        {({ items: [busiest, ...others] }) =>
          busiest ? (
            <Rows>
              {questionsAbout(busiest, others).map(([question, suppositions]) => (
                <li key={question}>
                  <Link
                    href={urls.suppose(suppositions)}
                    className="flex min-h-9 items-center justify-between gap-3 px-3 py-1.5 -outline-offset-2 hover:bg-subtle hover:text-accent"
                  >
                    {question}
                    <ChevronRight className="size-4 shrink-0 text-muted" />
                  </Link>
                </li>
              ))}
            </Rows>
          ) : (
            <NoClusters />
          )
        }
      </Loaded>
    </Section>
  );
}

function questionsAbout(busiest: ClusterRow, others: ClusterRow[]): [string, Supposition[]][] {
  const { name } = busiest;
  const regions = [...new Set([busiest, ...others].flatMap(({ region }) => region ?? []))];
  return [
    ...regions
      .slice(0, MOST_REGIONS)
      .map((region): [string, Supposition[]] => [
        `What if the region ${region} is lost?`,
        [{ type: "remove", clusters: `${REGION}=${region}` }],
      ]),
    [
      `What if ${name} is drained?`,
      [{ type: "taint", clusters: name, taint: { key: TAINT.draining, effect: "NoExecute" } }],
    ],
    [
      `What if a twin of ${name} joins, and takes its share?`,
      [{ type: "add", like: name, name: "twin" }, { type: "rebalance" }],
    ],
    ["What if everything is rebalanced?", [{ type: "rebalance" }]],
  ];
}
