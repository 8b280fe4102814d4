import type { ReactNode } from "react";
import { Few } from "@/components/objects/links";
import { Replicas, TallyCounts } from "@/components/status/counts";
import { None } from "@/components/ui/empty";
import { ParamLink } from "@/components/ui/link";
import { LocalTable } from "@/components/ui/local-table";
import { Section } from "@/components/ui/page";
import type { Column } from "@/components/ui/table";
import { shortImage } from "@/lib/client/wording";
import type { SubscriptionDetail, Version } from "@/lib/contract/subscriptions";

const COLUMNS: Column<Version>[] = [
  {
    title: "Images",
    rank: ({ images }) => images.join(),
    type: "prose",
    cell: ({ images }) =>
      images.length === 0 ? (
        <None />
      ) : (
        <code title={images.join("\n")} className="text-xs">
          {images.map(shortImage).join(", ")}
        </code>
      ),
  },
  {
    title: "Revision",
    rank: ({ revision = 0 }) => revision,
    type: "number",
    cell: ({ revision }) => revision ?? <None />,
  },
  {
    title: "Where",
    rank: ({ where }) => where.items.map(({ name }) => name).join(),
    type: "prose",
    cell: ({ id, where }) => (
      <ParamLink
        params={{ version: id, page: "" }}
        className="text-accent underline-offset-3 hover:underline"
      >
        <Few of={where} limit={3}>
          {({ name }) => name}
        </Few>
      </ParamLink>
    ),
  },
  {
    title: "Clusters",
    rank: ({ where }) => -where.total,
    cell: ({ clusters }) => <TallyCounts tally={clusters} />,
  },
  {
    title: "Replicas ready",
    rank: ({ replicas }) => replicas?.ready ?? -1,
    type: "number",
    cell: (row) => <Replicas count={row.replicas} />,
  },
];

/** Which version runs where, for an app on more clusters than its matrix shows at a glance. */
export function Versions({ of }: { of: SubscriptionDetail["versions"] }): ReactNode {
  return (
    <Section title="Versions">
      <LocalTable
        label="Versions"
        noun="version"
        scope="versions"
        columns={COLUMNS}
        of={of}
        keyOf={({ id }) => id}
      />
    </Section>
  );
}
